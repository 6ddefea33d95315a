import { largest } from '../../../model/collections.js';
import { ANONYMOUS, type Role, type Use, useAt } from '../../../model/consumers.js';
import {
  type ColumnPair,
  type EdgeObservation,
  edgeObservation,
  type Neighbour,
  type Observation,
  type ReportedEnd,
  type TableColumn,
  type TableNeighbours,
  tableKeyOf,
} from '../../../model/lineage.js';
import { keyOf, type TableName } from '../../../model/names.js';
import { latestPlausibleTime } from '../../../model/time.js';

/** What the lineage API has said of one table. */
export interface TableLineage extends TableNeighbours {
  table: TableName;
  /** Each of its columns that was asked about, with the columns that feed it. */
  mappings: { column: string; from: TableColumn[] }[];
}

/** The API remembers for years, so this drops what is older than the window. */
export function within(
  { upstreams, downstreams }: TableNeighbours,
  start: number,
): TableNeighbours {
  const isWanted = (neighbour: Neighbour): boolean =>
    (neighbour.lastSeen ?? start) >= start && !isInFuture(neighbour);

  return { upstreams: upstreams.filter(isWanted), downstreams: downstreams.filter(isWanted) };
}

/** A time in the future would never expire, and would be taken for the last read or write. */
export function isInFuture({ lastSeen, entities }: Neighbour): boolean {
  const newest = largest([lastSeen, ...entities.map((entity) => entity.lastSeen)]);

  return newest !== null && newest > latestPlausibleTime();
}

/** Only another table can give a column its lineage. */
export function canHaveMappings(table: TableName, { upstreams }: TableNeighbours): boolean {
  return upstreams.some(({ end }) => end && 'table' in end && keyOf(end.table) !== keyOf(table));
}

/**
 * An edge is in the replies about both of its ends. It is taken from the reply about its target,
 * which has the mappings, unless `isAsked` says that the target is never asked about.
 */
export function toObservations(
  lineage: TableLineage,
  { undated, isAsked }: { undated: number; isAsked(table: TableName): boolean },
): Observation[] {
  const self = { table: lineage.table, type: null };
  const timeOf = ({ lastSeen }: Pick<Neighbour, 'lastSeen'>): number => lastSeen ?? undated;

  const edge = (
    source: ReportedEnd,
    target: ReportedEnd,
    neighbour: Neighbour,
    columns?: ColumnPair[],
  ): EdgeObservation => ({
    ...edgeObservation(source, target, timeOf(neighbour), columns),
    entityTypes: neighbour.entityTypes.map((name) => ({ name, lastSeen: timeOf(neighbour) })),
    writers: usesBy(neighbour, 'feed'),
  });

  const incoming = lineage.upstreams.flatMap((neighbour) => {
    const { end } = neighbour;

    return end ? edge(end, self, neighbour, mappingsFrom(end, lineage)) : [];
  });

  const outgoing = lineage.downstreams.flatMap((neighbour) => {
    const { end } = neighbour;

    return end && !('table' in end && isAsked(end.table)) ? edge(self, end, neighbour) : [];
  });

  // MERGE and UPDATE show a table downstream of itself, which is no sign that anyone uses it.
  const readers = lineage.downstreams.filter(({ end }) => tableKeyOf(end) !== keyOf(lineage.table));

  const uses = [
    ...readers.flatMap((neighbour) => usesBy(neighbour, neighbour.end ? 'feed' : 'read')),
    ...lineage.upstreams.flatMap((neighbour) => usesBy(neighbour, 'write')),
  ];
  const activity: Observation[] = uses.length > 0 ? [{ kind: 'activity', target: self, uses }] : [];

  return [...incoming, ...outgoing, ...activity];
}

/** An edge needs some date to expire by, but a guess must not pass for a last read or write. */
function usesBy({ entities, lastSeen }: Neighbour, role: Role): Use[] {
  if (lastSeen === null) return [];

  const named = entities.map((entity) => useAt(entity.lastSeen ?? lastSeen, entity, role));

  return named.some((use) => use.lastSeen === lastSeen)
    ? named
    : [...named, useAt(lastSeen, ANONYMOUS, role)];
}

function mappingsFrom(end: ReportedEnd, { mappings }: TableLineage): ColumnPair[] {
  const key = tableKeyOf(end);

  return mappings.flatMap(({ column: target, from }) =>
    from.flatMap(({ table, column: source }) => (keyOf(table) === key ? { source, target } : [])),
  );
}
