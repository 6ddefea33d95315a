import { appendTo, groupBy } from '../model/collections.js';
import type { DuplicatePair } from '../model/duplicates.js';
import { compareText, sortedUnique } from '../model/text.js';

export interface Cluster {
  tables: string[];
  /** Best first. */
  pairs: DuplicatePair[];
  isTruncated: boolean;
}

/** Past this many members a group's pairs would run into the thousands. */
const LARGEST_WHOLE_GROUP = 50;
const LINKS_PER_MEMBER = 3;

/** The connected components of some pairs, in the order of their first members. */
export function clusterPairs(pairs: DuplicatePair[]): Cluster[] {
  const components = componentsOf(pairs);

  return [...groupBy(pairs, (pair) => components.get(pair.table_a)).values()]
    .map(toCluster)
    .sort((a, b) => compareText(a.tables[0] ?? '', b.tables[0] ?? ''));
}

/** Maps each table to the one from which its component was first reached. */
function componentsOf(pairs: DuplicatePair[]): Map<string, string> {
  const neighbours = new Map<string, string[]>();

  for (const { table_a, table_b } of pairs) {
    appendTo(neighbours, table_a, table_b);
    appendTo(neighbours, table_b, table_a);
  }

  const components = new Map<string, string>();

  for (const start of neighbours.keys()) {
    const reached = [start];

    for (const table of reached) {
      if (components.has(table)) continue;

      components.set(table, start);
      for (const next of neighbours.get(table) ?? []) if (!components.has(next)) reached.push(next);
    }
  }

  return components;
}

function toCluster(unsorted: DuplicatePair[]): Cluster {
  const tables = sortedUnique(unsorted.flatMap((pair) => [pair.table_a, pair.table_b]));

  const pairs = unsorted.toSorted(
    (a, b) =>
      b.composite_score - a.composite_score ||
      compareText(a.table_a, b.table_a) ||
      compareText(a.table_b, b.table_b),
  );

  const isTruncated = tables.length > LARGEST_WHOLE_GROUP;

  return { tables, pairs: isTruncated ? bestLinks(pairs) : pairs, isTruncated };
}

function bestLinks(bestFirst: DuplicatePair[]): DuplicatePair[] {
  const links = new Map<string, number>();

  const isAmongBestOf = (table: string): boolean => {
    const rank = (links.get(table) ?? 0) + 1;
    links.set(table, rank);

    return rank <= LINKS_PER_MEMBER;
  };

  return bestFirst.filter((pair) => [pair.table_a, pair.table_b].map(isAmongBestOf).includes(true));
}
