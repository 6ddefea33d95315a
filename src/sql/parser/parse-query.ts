// Parses a query into the small tree of `tree.ts`. This is the only module that imports the parser.
// Test any upgrade of the parser against the SQL corpus.
import { Dialect, parse } from '@polyglot-sql/sdk';
import { truncate } from '../../text/phrases.js';
import { type SqlDialect, SqlError } from '../lineage.js';
import type { Join, Query, Select, SetOperation } from '../tree.js';
import { toExpression, toSelectItem } from './expressions.js';
import { type AstNode, isQueryKind, lower, type NodeBody, unwrap } from './nodes.js';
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
  const [node, another] = parsed.success ? (parsed.ast as unknown as AstNode[]) : [];

  if (node === undefined) throw toSqlError(parsed.error ?? 'It is empty');

  const [kind] = unwrap(node);
  if (another || !(isQueryKind(kind) || kind === 'values'))
    throw new SqlError('syntax', 'It is not one query.');

  return toQuery(node);
}

/** Drops the message's position, which refers to the rewritten text and would mislead. */
function toSqlError(message: string): SqlError {
  if (/E_GUARD|call stack|unreachable|out of bounds/i.test(message)) {
    return new SqlError('too_complex', 'It nests or chains more than the parser can follow.');
  }

  return new SqlError('syntax', `${truncate(message.replace(/^.*?column \d+: /, ''), 200)}.`);
}

function toQuery(node: AstNode | undefined): Query {
  const [kind, body] = unwrap(node);

  const ctes = (body.with?.ctes ?? []).map((cte) => ({
    name: lower(cte.alias),
    columns: cte.columns.map(lower),
    query: toQuery(cte.this),
  }));
  const prefix = { ctes, isRecursive: body.with?.recursive ?? false };

  if (kind === 'select') return { ...prefix, ...toSelect(body) };
  if (kind === 'subquery' && (body.order_by || body.limit || body.offset))
    return { ...prefix, ...toSelect(selectAllOf(body)) };
  if (kind === 'subquery' && !body.alias && !body.column_aliases?.length) return toQuery(body.this);
  if (kind !== 'subquery' && isQueryKind(kind)) return { ...prefix, ...toSetOperation(body) };

  return { ...prefix, kind: 'relation', relation: toRelation(node, toQuery) };
}

/** `(query) LIMIT 5` means `SELECT * FROM (query) LIMIT 5`. */
function selectAllOf({ order_by, limit, offset, ...subquery }: NodeBody): NodeBody {
  const from = { expressions: [{ subquery }] };

  return { expressions: [{ star: {} }], from, order_by, limit, offset };
}

function toSetOperation({ left, right, by_name = false, order_by, limit }: NodeBody): SetOperation {
  return {
    kind: 'set',
    left: toQuery(left),
    right: toQuery(right),
    isByName: by_name,
    ordering: toExpression([order_by, limit], toQuery),
  };
}

function toSelect(body: NodeBody): Select {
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
  const { distinct, distinct_on, top, fetch, sample } = body;

  return {
    kind: 'select',
    items: body.expressions.map((item) => toSelectItem(item, toQuery)),
    from: [...toJoins(body.from?.expressions ?? [], body.joins ?? [], toQuery), ...lateralViews],
    windows: new Map(
      (body.windows ?? []).map(({ name, spec }) => [lower(name), toExpression(spec, toQuery)]),
    ),
    filter: toExpression(where_clause, toQuery),
    grouping: toExpression([group_by, having, qualify, distinct_on], toQuery),
    ordering: toExpression([order_by, limit, offset], toQuery),
    isDistinct: Boolean(distinct),
    isGrouped: Boolean(group_by || having),
    isFiltered: [where_clause, qualify, limit, offset, top, fetch, sample].some(Boolean),
  };
}
