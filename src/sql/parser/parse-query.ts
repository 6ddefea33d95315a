// The only module that knows the parser. The SQL corpus is the test of any upgrade to it.
import { Dialect, parse } from '@polyglot-sql/sdk';
import { truncate } from '../../text/phrases.js';
import { type SqlDialect, SqlError } from '../lineage.js';
import type { Join, Query, Select, SetOperation } from '../tree.js';
import { toExpression, toSelectItem } from './expressions.js';
import { type Body, isQueryKind, lower, type Node, open } from './nodes.js';
import { functionBody, toJoins, toRelation } from './relations.js';

const PARSER_DIALECTS: Record<SqlDialect, Dialect> = {
  databricks: Dialect.Databricks,
  spark: Dialect.Databricks,
  trino: Dialect.Trino,
  redshift: Dialect.Redshift,
  postgres: Dialect.PostgreSQL,
  mysql: Dialect.MySQL,
  mssql: Dialect.TSQL,
  oracle: Dialect.Oracle,
  snowflake: Dialect.Snowflake,
};

export function parseQuery(text: string, dialect: SqlDialect): Query {
  const parsed = parse(text, PARSER_DIALECTS[dialect]);
  const [node, another] = parsed.success ? (parsed.ast as unknown as Node[]) : [];

  if (node === undefined) throw toSqlError(parsed.error ?? 'It is empty');

  const [kind] = open(node);
  if (another || !(isQueryKind(kind) || kind === 'values'))
    throw new SqlError('syntax', 'It is not one query.');

  return toQuery(node);
}

/** Its positions are in the text as we rewrote it, and would mislead. */
function toSqlError(message: string): SqlError {
  if (/E_GUARD|call stack|unreachable|out of bounds/i.test(message)) {
    return new SqlError('too_complex', 'It nests or chains more than the parser can follow.');
  }

  return new SqlError('syntax', `${truncate(message.replace(/^.*?column \d+: /, ''), 200)}.`);
}

function toQuery(node: Node | undefined): Query {
  const [kind, body] = open(node);

  const ctes = (body.with?.ctes ?? []).map((cte) => ({
    name: lower(cte.alias),
    columns: cte.columns.map(lower),
    query: toQuery(cte.this),
  }));
  const prefix = { ctes, isRecursive: body.with?.recursive ?? false };

  if (kind === 'select') return { ...prefix, ...toSelect(body) };
  if (kind === 'subquery' && !body.alias && !body.column_aliases?.length) return toQuery(body.this);
  if (kind !== 'subquery' && isQueryKind(kind)) return { ...prefix, ...toSetOperation(body) };

  return { ...prefix, kind: 'relation', relation: toRelation(node, toQuery) };
}

function toSetOperation({ left, right, by_name = false, order_by, limit }: Body): SetOperation {
  return {
    kind: 'set',
    left: toQuery(left),
    right: toQuery(right),
    isByName: by_name,
    ordering: toExpression([order_by, limit], toQuery),
  };
}

function toSelect(body: Body): Select {
  if (!body.expressions?.length) throw new SqlError('syntax', 'A SELECT selects nothing.');

  const lateralViews = (body.lateral_views ?? []).map(
    (view): Join => ({
      relation: {
        ...functionBody(view.this, toQuery),
        alias: lower(view.table_alias) || undefined,
        columns: (view.column_aliases ?? []).map(lower),
      },
    }),
  );

  const { where_clause, group_by, having, qualify, order_by, limit, offset } = body;

  return {
    kind: 'select',
    items: body.expressions.map((item) => toSelectItem(item, toQuery)),
    from: [...toJoins(body.from?.expressions ?? [], body.joins ?? [], toQuery), ...lateralViews],
    windows: new Map(
      (body.windows ?? []).map(({ name, spec }) => [lower(name), toExpression(spec, toQuery)]),
    ),
    filter: toExpression(where_clause, toQuery),
    ordering: toExpression([group_by, having, qualify, order_by, limit, offset], toQuery),
  };
}
