import { comparableTables } from '../changes/comparable.js';
import type { RunPair } from '../changes/run-pair.js';
import { readStalledFeeds } from '../changes/stalled-feeds.js';
import { readTables } from '../inventory/store/tables.js';
import type { StalledAlert } from './alert.js';

/** Tables that nothing writes any more and that are still read, unless the last run knew of both. */
export async function findNewStalls(runs: RunPair): Promise<StalledAlert[]> {
  const [earlier, later = []] = [
    await readStalledFeeds(runs.from),
    await readStalledFeeds(runs.to),
  ].map((feeds) => feeds?.filter((feed) => feed.is_still_read && !feed.has_other_writers));
  if (earlier === undefined) return [];

  const known = new Set(earlier.map(({ table, last_written }) => `${table}\0${last_written}`));
  const added = later.filter(({ table, last_written }) => !known.has(`${table}\0${last_written}`));

  const isComparable = await comparableTables(runs, ['tables', 'table_lineage', 'usage']);
  const tables = await readTables(
    runs.to,
    added.map(({ table }) => table.toLowerCase()),
  );

  return added.flatMap((feed) => {
    const table = tables.get(feed.table.toLowerCase());

    return table && isComparable(table) ? { on: 'stalled' as const, ...feed } : [];
  });
}
