import { splitName } from '../../model/names.js';
import { SqlError } from '../lineage.js';
import { toReference } from '../names.js';
import type { Expression, Join, Relation, RelationBody } from '../tree.js';
import { refuseVariables } from '../variable-names.js';
import {
  functionName,
  generatedNames,
  nameOf,
  type QueryReader,
  toExpression,
} from './expressions.js';
import {
  type AstNode,
  isQueryKind,
  type JoinBody,
  lower,
  type NodeBody,
  pathOf,
  spelling,
  stringOf,
  unwrap,
} from './nodes.js';
import { namesInSchema } from './structs.js';

const FILE_FUNCTIONS = ['read_files', 'cloud_files'];

export function toJoins(first: AstNode[], joins: JoinBody[], toQuery: QueryReader): Join[] {
  return [
    ...first.map((node) => ({ relation: toRelation(node, toQuery) })),
    ...joins.map(({ this: node, kind, on, using = [] }) => ({
      relation: toRelation(node, toQuery),
      on: on ? toExpression(on, toQuery) : undefined,
      using: kind.startsWith('Natural') ? ('natural' as const) : using.map(lower),
      onlyFilters: /Semi|Anti/.test(kind),
    })),
  ];
}

export function toRelation(node: AstNode | undefined, toQuery: QueryReader): Relation {
  const [kind, body] = unwrap(node);

  const alias = lower(body.alias) || undefined;
  const columns = (body.column_aliases ?? []).map(lower);

  if (kind !== 'alias' && kind !== 'lateral') return { ...bodyOf(node, toQuery), alias, columns };

  const inner = toRelation(body.this, toQuery);
  const isLateral = kind === 'lateral' && inner.kind === 'query';

  return {
    ...inner,
    ...(isLateral && { isLateral }),
    alias: alias ?? inner.alias,
    columns: columns.length > 0 ? columns : inner.columns,
  };
}

export function functionBody(call: AstNode | undefined, toQuery: QueryReader): RelationBody {
  const [kind, body] = unwrap(call);

  // UNNEST gives a column for each of its arrays.
  const inputs = kind === 'unnest' ? [body.this, ...(body.expressions ?? [])] : [body];

  return {
    kind: 'function',
    names: generatedNames(call),
    inputs: inputs.map((input) => toExpression(input, toQuery)),
    isPositional: inputs.length > 1,
  };
}

function bodyOf(node: AstNode | undefined, toQuery: QueryReader): RelationBody {
  const [kind, body] = unwrap(node);

  switch (kind) {
    case 'table': {
      const parts = [body.catalog, body.schema, body.name].map(spelling).filter(Boolean);

      refuseVariables(...parts);
      if (body.identifier_func) throw nameInVariable();

      return { kind: 'table', table: toReference(parts) };
    }
    case 'subquery':
      return { kind: 'query', query: toQuery(body.this), isLateral: body.lateral ?? false };
    case 'joined_table':
      return {
        kind: 'joins',
        joins: toJoins(body.left ? [body.left] : [], body.joins ?? [], toQuery),
      };
    case 'values':
      return {
        kind: 'values',
        rows: (body.expressions ?? []).map((row) =>
          ((row as NodeBody).expressions ?? []).map((cell) => toExpression(cell, toQuery)),
        ),
      };
    case 'pivot':
      return pivotBody(body, toQuery);
    case 'unpivot':
      return unpivotBody(body, toQuery);
    case 'command':
    case 'raw':
      throw new SqlError('syntax', 'The parser left part of it unread.');
    default:
      if (isQueryKind(kind)) return { kind: 'query', query: toQuery(node), isLateral: false };

      return tableBehind(node) ?? functionBody(node, toQuery);
  }
}

/** The table or location that a function such as `table_changes` or `read_files` names. */
function tableBehind(call: AstNode | undefined): RelationBody | undefined {
  const name = functionName(call);
  if (name !== 'table_changes' && name !== 'identifier' && !FILE_FUNCTIONS.includes(name))
    return undefined;

  const { args = [] } = unwrap(call)[1];
  const [first] = args;
  const argument = stringOf(first) ?? namedArgument(args, 'path');

  if (pathOf(first)) refuseVariables(spelling(first));

  if (argument === undefined) throw nameInVariable();

  if (FILE_FUNCTIONS.includes(name)) {
    const declared = namesInSchema(namedArgument(args, 'schema'));

    return { kind: 'table', table: { path: argument }, isDerived: true, declared };
  }

  refuseVariables(argument);

  return {
    kind: 'table',
    table: toReference(splitName(argument) ?? [argument]),
    isDerived: name !== 'identifier',
  };
}

function namedArgument(args: AstNode[], name: string): string | undefined {
  const named = args
    .map(unwrap)
    .find(([kind, body]) => kind === 'named_argument' && lower(body.name) === name);

  return stringOf(named?.[1].value as AstNode | undefined);
}

function nameInVariable(): SqlError {
  return new SqlError('variable_name', "A table's name is in a variable.");
}

function pivotBody(body: NodeBody, toQuery: QueryReader): RelationBody {
  const aggregates = body.expressions ?? [];
  const [, { this: keys, expressions: values = [] }] = unwrap(body.fields?.[0]);

  const made = values.flatMap((value) =>
    aggregates.map((aggregate) => ({
      name: [labelOf(value), ...(aggregates.length > 1 ? [labelOf(aggregate)] : [])].join('_'),
      value: toExpression([aggregate, keys], toQuery),
    })),
  );

  return {
    kind: 'reshaped',
    input: toRelation(body.this, toQuery),
    consumed: toExpression([aggregates, keys], toQuery),
    made,
  };
}

function unpivotBody(body: NodeBody, toQuery: QueryReader): RelationBody {
  const sets = (body.columns ?? []).map((node) => {
    const [kind, aliased] = unwrap(node);
    const set = kind === 'pivot_alias' || kind === 'alias' ? aliased.this : node;
    const [setKind, { expressions = [] }] = unwrap(set);

    return setKind === 'tuple' ? expressions : [set];
  });

  const valueAt = (index: number): Expression =>
    toExpression(
      sets.map((set) => set[index]),
      toQuery,
    );
  const values = [body.value_column, ...(body.extra_value_columns ?? [])];

  return {
    kind: 'reshaped',
    input: toRelation(body.this, toQuery),
    consumed: toExpression(sets, toQuery),
    made: [
      { name: lower(body.name_column), value: toExpression([], toQuery) },
      ...values.map((name, index) => ({ name: lower(name), value: valueAt(index) })),
    ],
  };
}

function labelOf(node: AstNode): string {
  const [kind, body] = unwrap(node);

  if (kind === 'alias' || kind === 'pivot_alias') return lower(body.alias);

  return kind === 'literal' || kind === 'boolean' ? String(body.value).toLowerCase() : nameOf(node);
}
