import { groupBy } from '../../../model/collections.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { isMadeAfter } from './differences.js';
import { includesNameOf, isInSandbox } from './name-hints.js';

/** Fewer columns than this can be the same by chance. */
export const FEWEST_TELLING_COLUMNS = 5;

const MOST_CANDIDATES = 20;

/**
 * The scorer keeps `orders_kim` apart from `orders`, since names that differ mostly mean siblings.
 * But a later table that is never written, with exactly the columns of another, may be its copy: if it
 * has the other's name and more in the same schema, or if it is in a sandbox. This maps it to the other.
 */
export function findLikelyOriginals(tables: IndexedTable[]): Map<IndexedTable, IndexedTable> {
  const originals = new Map<IndexedTable, IndexedTable>();
  const shared = tables.filter(({ columnSet }) => columnSet.classes.length > 1);

  for (const alike of groupBy(shared, ({ columnSet }) => columnSet).values()) {
    const hosts = alike
      .filter((each) => !isInSandbox(each))
      .sort((a, b) => a.name.length - b.name.length);
    const hostsBySchema = groupBy(hosts, ({ parsed }) => parsed.schema);

    for (const member of alike.filter(({ table }) => table.history.writing === 'none')) {
      const isAnywhere =
        isInSandbox(member) && member.columnSet.terms.length >= FEWEST_TELLING_COLUMNS;
      const candidates = isAnywhere ? hosts : (hostsBySchema.get(member.parsed.schema) ?? []);

      const older = candidates
        .slice(0, MOST_CANDIDATES)
        .filter((host) => isMadeAfter(member.table, host.table));
      const original =
        older.findLast((host) => includesNameOf(member, host)) ??
        (isAnywhere ? older[0] : undefined);

      if (original && original.name !== member.name) originals.set(member, original);
    }
  }

  return originals;
}
