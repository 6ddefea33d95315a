import { groupBy } from '../../../model/collections.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { isMadeAfter } from './differences.js';
import { includesNameOf, isInSandbox } from './name-hints.js';

/** Fewer columns than this can be the same by chance. */
export const FEWEST_TELLING_COLUMNS = 5;

const MOST_CANDIDATES = 20;

/**
 * The scorer keeps tables apart whose names differ, since those are mostly siblings. But a table that
 * nothing feeds, with exactly the columns of another, may be a copy or a leftover. This maps it to the other.
 */
export function findLikelyOriginals(
  tables: IndexedTable[],
  groupOf: (table: IndexedTable) => number,
): Map<IndexedTable, IndexedTable> {
  const originals = new Map<IndexedTable, IndexedTable>();
  const shared = tables.filter(({ columnSet }) => columnSet.classes.length > 1);

  for (const [{ terms }, alike] of groupBy(shared, ({ columnSet }) => columnSet)) {
    const hosts = alike
      .filter((each) => !isInSandbox(each))
      .sort((a, b) => a.name.length - b.name.length);
    const hostsBySchema = groupBy(hosts, ({ parsed }) => parsed.schema);

    const fed = terms.length < FEWEST_TELLING_COLUMNS ? [] : hosts.filter(isFed);
    const groupsWithFeed = new Set(fed.map(groupOf));

    for (const member of alike.filter((each) => !isFed(each))) {
      // Such as `orders_kim` beside `orders`.
      const namesake = hostsBySchema
        .get(member.parsed.schema)
        ?.slice(0, MOST_CANDIDATES)
        .findLast(
          (host) =>
            host.name.length < member.name.length &&
            includesNameOf(member, host) &&
            isMadeAfter(member.table, host.table),
        );

      const original = namesake ?? (groupsWithFeed.has(groupOf(member)) ? undefined : fed[0]);
      if (original) originals.set(member, original);
    }
  }

  return originals;
}

function isFed({ table }: IndexedTable): boolean {
  return table.history.writing === 'regular';
}
