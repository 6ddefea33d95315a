import { UNNAMED } from '../lineage.js';
import type { Expression, Query, SelectItem, Star } from '../tree.js';
import {
  type Body,
  type Identifier,
  isQueryKind,
  lower,
  type Node,
  open,
  pathOf,
  stringOf,
} from './nodes.js';

export type QueryReader = (node: Node | undefined) => Query;

/** Their first argument of three is a unit, which the parser takes for a column. */
const UNIT_FUNCTIONS = /^(date|time|timestamp)_?(add|diff)$/;

/** Values that are written like columns. */
const KEYWORD_VALUES =
  /^(current_(date|time|timestamp|user|catalog|schema|database)|session_user|all|default)$/;

const GENERATED_NAMES = new Map([
  ['explode', ['col']],
  ['explode_outer', ['col']],
  ['posexplode', ['pos', 'col']],
  ['posexplode_outer', ['pos', 'col']],
  ['variant_explode', ['pos', 'key', 'value']],
  ['variant_explode_outer', ['pos', 'key', 'value']],
  ['range', ['id']],
]);

export function functionName(node: Node | undefined): string {
  const [kind, body] = open(node);

  return kind === 'function' ? lower(body.name) : kind;
}

export function generatedNames(call: Node | undefined): string[] | undefined {
  return GENERATED_NAMES.get(functionName(call));
}

/** Gathers what any part of the tree mentions. Only a few of its hundreds of kinds of node matter. */
export function toExpression(tree: unknown, toQuery: QueryReader): Expression {
  const found: Expression = {
    references: [],
    stars: [],
    subqueries: [],
    tests: [],
    windows: [],
    measures: [],
  };

  const visit = (value: unknown, bound: string[]): void => {
    if (typeof value !== 'object' || value === null) return;

    for (const key in value) {
      const member: unknown = value[key as keyof object];

      if (typeof member !== 'object' || member === null || key === 'span') continue;
      if (!takes(key, member as Body, value as Node, bound)) visit(member, bound);
    }
  };

  const takes = (kind: string, body: Body, node: Node, bound: string[]): boolean => {
    switch (kind) {
      case 'column':
      case 'dot': {
        const path = pathOf(node);
        const isKeyword =
          path?.length === 1 &&
          KEYWORD_VALUES.test(path[0] ?? '') &&
          !(body.name as Identifier).quoted;

        if (path && !isKeyword && !bound.includes(path[0] ?? '')) found.references.push(path);

        return path !== undefined;
      }
      case 'star':
        found.stars.push(toStar(body));
        return true;
      case 'lambda':
        visit(body.body, [...bound, ...(body.parameters ?? []).map(lower)]);
        return true;
      case 'exists':
        if (!isQueryKind(open(body.this)[0])) return false;

        found.tests.push(toQuery(body.this));
        return true;
      case 'window_name':
        found.windows.push(lower(body.name));
        return true;
      case 'function':
      case 'aggregate_function': {
        const name = lower(body.name);

        if (name === 'measure') found.measures.push(pathOf(body.args?.[0])?.at(-1) ?? '');
        if (!UNIT_FUNCTIONS.test(name) || body.args?.length !== 3) return false;

        visit(body.args.slice(1), bound);
        return true;
      }
      default:
        // A star's own `except` is a list, and a member called `subquery` holds a node.
        if (!isQueryKind(kind) || Array.isArray(body) || Object.keys(node).length > 1) return false;

        found.subqueries.push(toQuery(node));
        return true;
    }
  };

  visit(tree, []);

  return found;
}

export function toSelectItem(node: Node, toQuery: QueryReader): SelectItem {
  const [kind, body] = open(node);

  if (kind === 'star') {
    const replaced = (body.replace ?? []).map(
      (each) => [lower(each.alias), toExpression(each.this, toQuery)] as const,
    );

    return { star: toStar(body), replaced: new Map(replaced) };
  }

  const value = toExpression(node, toQuery);

  if (kind === 'alias') {
    const listed = (body.column_aliases ?? []).map(lower);

    return { names: listed.length > 0 ? listed : [lower(body.alias)], value, isAliased: true };
  }

  return {
    names: scriptOutputs(kind, body) ?? generatedNames(node) ?? [nameOf(node)],
    value,
    isAliased: false,
  };
}

/** A field keeps its name through a cast, a subscript's string key and a JSON path, as in Databricks. */
export function nameOf(node: Node | undefined): string {
  const [kind, body] = open(node);

  switch (kind) {
    case 'column':
      return lower(body.name);
    case 'dot':
      return lower(body.field);
    case 'cast':
    case 'try_cast':
      return nameOf(body.this);
    case 'j_s_o_n_extract':
      return body.variant_extract ? lastKeyOf(body.expression as Node) : UNNAMED;
    default:
      return UNNAMED;
  }
}

/** `TRANSFORM (…) USING 'script' AS (a, b)`. */
function scriptOutputs(kind: string, body: Body): string[] | undefined {
  if (kind !== 'query_transform') return undefined;

  const [, schema] = open((body.schema ?? undefined) as Node | undefined);

  return schema.expressions?.map((column) => lower(open(column)[1].name)) ?? ['key', 'value'];
}

/** Leaving out a struct's field leaves its column in. */
function toStar({ table, except }: Body): Star {
  const qualifier = table?.quoted ? [lower(table)] : lower(table).split('.').filter(Boolean);

  return { qualifier, except: (except ?? []).map(lower) };
}

function lastKeyOf(jsonPath: Node): string {
  return /\w+$/.exec(stringOf(jsonPath) ?? '')?.[0].toLowerCase() ?? UNNAMED;
}
