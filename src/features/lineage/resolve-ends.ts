import { type LineageNode, type ReportedEnd, tableKeyOf } from '../../model/lineage.js';
import { dataSetFolder, enclosingLocations, normaliseLocation } from '../../model/locations.js';
import { datasetName, fullName, keyOf } from '../../model/names.js';

export interface KnownTable {
  key: string;
  fullName: string;
  type: string;
  /** The filters leave it out of the inventory. */
  excluded?: boolean;
  source?: string;
  /** It only points at another table. */
  isLink?: boolean;
}

/** The part of the inventory that some ends can resolve to. */
export interface TableLookup {
  byKey: ReadonlyMap<string, KnownTable>;
  byLocation: ReadonlyMap<string, KnownTable[]>;
}

export interface ResolvedEnd {
  node: LineageNode;
  /** The keys of every table that the end could mean. Several tables can share one path. */
  meanings: string[];
}

/** What a lookup must hold to resolve these ends. */
export function lookupsFor(ends: ReportedEnd[]): { keys: Set<string>; locations: Set<string> } {
  return {
    keys: new Set(ends.flatMap((end) => tableKeyOf(end) ?? [])),
    locations: new Set(
      ends.flatMap((end) => ('path' in end ? enclosingLocations(normaliseLocation(end.path)) : [])),
    ),
  };
}

/** A path belongs to the table stored in the nearest folder around it. */
export function resolveEnd(
  end: ReportedEnd,
  reporter: string,
  { byKey, byLocation }: TableLookup,
): ResolvedEnd {
  if ('dataset' in end) {
    const name = datasetName(end.dataset);
    const { env } = end.dataset;

    return { node: { name, kind: 'external', type: null, env }, meanings: [name.toLowerCase()] };
  }

  if ('table' in end) {
    const key = keyOf(end.table);
    const table = byKey.get(key);
    const node = table
      ? nodeOf(table)
      : { name: fullName(end.table), kind: 'missing' as const, type: end.type };

    return { node, meanings: [key] };
  }

  const location = normaliseLocation(end.path);

  for (const folder of enclosingLocations(location)) {
    const tables = byLocation.get(folder) ?? [];
    const [chosen] = tables.toSorted((a, b) => remoteness(a, reporter) - remoteness(b, reporter));

    if (chosen) return { node: nodeOf(chosen), meanings: tables.map((table) => table.key) };
  }

  const name = dataSetFolder(location) || end.path;

  return { node: { name, kind: 'location', type: null }, meanings: [name] };
}

/** Ranks the tables on one path. The reporter's own is preferred, to match its reports by name. */
function remoteness(
  { excluded = false, isLink = false, source }: KnownTable,
  reporter: string,
): number {
  return 4 * Number(excluded) + 2 * Number(isLink) + Number(source !== reporter);
}

function nodeOf({ fullName, type, excluded }: KnownTable): LineageNode {
  return { name: fullName, kind: excluded ? 'missing' : 'table', type };
}
