import { inSequence, type Treatment } from '../../model/treatments.js';
import { UNNAMED } from '../lineage.js';
import { treatmentBy } from '../treating-functions.js';
import type { Expression, Query, SelectItem, Star } from '../tree.js';
import { variableIn } from '../variable-names.js';
import {
  type AstNode,
  type Identifier,
  isQueryKind,
  lower,
  type NodeBody,
  pathOf,
  stringOf,
  unwrap,
} from './nodes.js';
import { structMembers } from './structs.js';

export type QueryReader = (node: AstNode | undefined) => Query;

type Treated = string[] | Star | Query;

/** With three arguments, the first is a unit such as DAY, which the parser mistakes for a column. */
const UNIT_FUNCTIONS = /^(date|time|timestamp)_?(add|diff)$/;

/** Keywords that the parser reports as columns. */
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

export function functionName(node: AstNode | undefined): string {
  const [kind, body] = unwrap(node);

  return kind === 'function' ? lower(body.name) : kind;
}

export function generatedNames(call: AstNode | undefined): string[] | undefined {
  return GENERATED_NAMES.get(functionName(call));
}

/** Collects the columns, stars and subqueries in a subtree, ignoring all other kinds of node. */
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

      const treatment = treatmentOf(key, member as NodeBody);

      if (treatment) visitTreated(member, bound, treatment);
      else if (!collect(key, member as NodeBody, value as AstNode, bound)) visit(member, bound);
    }
  };

  const visitTreated = (value: unknown, bound: string[], treatment: Treatment): void => {
    const lists = [found.references, found.stars, found.subqueries];
    const lengths = lists.map(({ length }) => length);

    visit(value, bound);
    found.treatments ??= new Map();

    for (const inner of lists.flatMap((list, index) => list.slice(lengths[index]) as Treated[]))
      found.treatments.set(inner, inSequence(found.treatments.get(inner), treatment));
  };

  // Returns true if it has dealt with the node, so that its children need no visit.
  const collect = (kind: string, body: NodeBody, node: AstNode, bound: string[]): boolean => {
    switch (kind) {
      case 'column':
      case 'dot': {
        const path = pathOf(node);
        const isKeyword =
          path?.length === 1 &&
          KEYWORD_VALUES.test(path[0] ?? '') &&
          !(body.name as Identifier).quoted;

        const isVariable = variableIn(path?.at(-1) ?? '') !== undefined;

        if (path && !isKeyword && !isVariable && !bound.includes(path[0] ?? ''))
          found.references.push(path);

        return path !== undefined;
      }
      case 'star':
        found.stars.push(toStar(body));
        return true;
      case 'lambda':
        visit(body.body, [...bound, ...(body.parameters ?? []).map(lower)]);
        return true;
      case 'exists':
        if (!isQueryKind(unwrap(body.this)[0])) return false;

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
        // Not queries: the `except` list of a star, and a member of a body that is named `subquery`.
        if (!isQueryKind(kind) || Array.isArray(body) || Object.keys(node).length > 1) return false;

        found.subqueries.push(toQuery(node));
        return true;
    }
  };

  visit(tree, []);

  return found;
}

function treatmentOf(kind: string, body: NodeBody): Treatment {
  if (kind === 'sum') return isCaseOfConstants(body.this) ? 'counted' : undefined;

  return treatmentBy(
    kind === 'function' || kind === 'aggregate_function' ? lower(body.name) : kind,
  );
}

/** As in `sum(CASE WHEN … THEN 1 ELSE 0 END)`, which is a way to count. */
function isCaseOfConstants(node: AstNode | undefined): boolean {
  const [kind, { whens = [], else_ }] = unwrap(node);
  const results = [...whens.map(([, result]) => result), else_ ?? []].flat();

  return kind === 'case' && results.every((result) => unwrap(result)[0] === 'literal');
}

export function toSelectItem(node: AstNode, toQuery: QueryReader): SelectItem {
  const [kind, body] = unwrap(node);

  if (kind === 'star') {
    const replaced = (body.replace ?? []).map(
      (each) => [lower(each.alias), toExpression(each.this, toQuery)] as const,
    );

    return { star: toStar(body), replaced: new Map(replaced) };
  }

  const value = toExpression(node, toQuery);

  const isWrapped = kind === 'alias' || (kind === 'dot' && lower(body.field) === '*');
  const members = structMembers(isWrapped ? body.this : node)?.map((member) => ({
    name: member.name,
    value: toExpression(member.node, toQuery),
  }));

  if (kind === 'alias') {
    const listed = (body.column_aliases ?? []).map(lower);

    return {
      names: listed.length > 0 ? listed : [lower(body.alias)],
      value,
      members,
      isAliased: true,
      isReference: pathOf(body.this) !== undefined,
    };
  }

  return {
    names: scriptOutputs(kind, body) ?? generatedNames(node) ?? [nameOf(node)],
    value,
    members,
    isAliased: false,
    isReference: pathOf(node) !== undefined,
  };
}

/** As in Databricks, a column keeps its name through a cast, and a JSON path gives its last key. */
export function nameOf(node: AstNode | undefined): string {
  const [kind, body] = unwrap(node);

  switch (kind) {
    case 'column':
      return lower(body.name);
    case 'dot':
      return lower(body.field);
    case 'cast':
    case 'try_cast':
      return nameOf(body.this);
    case 'j_s_o_n_extract':
      return body.variant_extract ? lastKeyOf(body.expression as AstNode) : UNNAMED;
    default:
      return UNNAMED;
  }
}

/** The outputs of `TRANSFORM (…) USING 'script' AS (a, b)`. */
function scriptOutputs(kind: string, body: NodeBody): string[] | undefined {
  if (kind !== 'query_transform') return undefined;

  const [, schema] = unwrap((body.schema ?? undefined) as AstNode | undefined);

  return schema.expressions?.map((column) => lower(unwrap(column)[1].name)) ?? ['key', 'value'];
}

/** Excluding a struct's field does not exclude its column. */
function toStar({ table, except }: NodeBody): Star {
  const qualifier = table?.quoted ? [lower(table)] : lower(table).split('.').filter(Boolean);

  return { qualifier, except: (except ?? []).map(lower) };
}

function lastKeyOf(jsonPath: AstNode): string {
  return /\w+$/.exec(stringOf(jsonPath) ?? '')?.[0].toLowerCase() ?? UNNAMED;
}
