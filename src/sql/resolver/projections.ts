import type { Projection } from '../lineage.js';
import type { Query, Relation, SelectItem } from '../tree.js';

/** Whether each CTE or temporary view in scope is a projection. */
type NamedQueries = ReadonlyMap<string, Projection | null>;

/** Null unless the query gives rows of one table with their values unchanged. */
export function projectionOf(query: Query, inherited: NamedQueries): Projection | null {
  const named = withCtes(query, inherited);

  if (query.kind === 'relation') return projectionOfRelation(query.relation, named);
  if (query.kind === 'set' || query.isDistinct || query.isGrouped) return null;

  const [only, another] = query.from;
  if (!only || another || !query.items.every((item) => isPlain(item, only.relation))) return null;

  const source = projectionOfRelation(only.relation, named);

  return source && query.isFiltered ? 'filtered_projection' : source;
}

function withCtes({ ctes }: Query, inherited: NamedQueries): NamedQueries {
  if (ctes.length === 0) return inherited;

  const named = new Map(inherited);
  for (const { name, query } of ctes) named.set(name, projectionOf(query, named));

  return named;
}

function projectionOfRelation(relation: Relation, named: NamedQueries): Projection | null {
  if (relation.kind === 'query') return projectionOf(relation.query, named);
  if (relation.kind !== 'table' || relation.isDerived) return null;

  const ofQuery = 'parts' in relation.table ? named.get(relation.table.parts.join('.')) : undefined;

  return ofQuery === undefined ? 'projection' : ofQuery;
}

/** A column or a star of the relation. A struct's field is neither. */
function isPlain(item: SelectItem, relation: Relation): boolean {
  if ('star' in item) return item.replaced.size === 0 && qualifies(item.star.qualifier, relation);

  const [path] = item.value.references;

  return item.isReference && path !== undefined && qualifies(path.slice(0, -1), relation);
}

function qualifies(qualifier: string[], relation: Relation): boolean {
  const parts = relation.kind === 'table' && 'parts' in relation.table ? relation.table.parts : [];

  return qualifier.length === 0 || qualifier.at(-1) === (relation.alias ?? parts.at(-1));
}
