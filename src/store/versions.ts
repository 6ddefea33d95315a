import type { Selectable } from 'kysely';
import { digest } from '../text/digest.js';
import { inBatches, pagesOf, whereIn } from './batches.js';
import { bulkInsert } from './bulk-insert.js';
import type { IdSet } from './id-set.js';
import { type Partition, seenListOf, within } from './partitions.js';
import {
  type Tables,
  tablesWith,
  VERSIONED_TABLES,
  type Versioned,
  type VersionedTable,
  type View,
  withColumns,
} from './schema.js';
import { markSeen, readSeen } from './seen.js';

// How a run writes versioned rows, and how its writes are undone.

const IDS_PER_PAGE = 20_000;

export type NewVersion<Table extends VersionedTable> = Omit<Tables[Table], keyof Versioned> & {
  key: string;
  content: unknown;
};

/** What must be known of a row in order to replace it. */
export type CurrentVersion = Pick<Selectable<Versioned>, 'id' | 'key' | 'hash' | 'opened_run'>;

const versioned = withColumns<Versioned>;

/**
 * Makes each row the current version of its key. An unchanged row is not written again. It is only
 * marked as seen, which is how `closeUnseen` later tells it from a row that has gone.
 */
export async function putVersions<Table extends VersionedTable>(
  view: View,
  partition: Partition<Table>,
  rows: NewVersion<Table>[],
): Promise<void> {
  const current = await currentVersions(view, partition, new Set(rows.map(({ key }) => key)));

  await replaceVersions(view, partition, current, rows);
}

/** Like `putVersions`, for a caller that has read the current rows. One with no successor is closed. */
export async function replaceVersions<Table extends VersionedTable>(
  view: View,
  partition: Partition<Table>,
  current: CurrentVersion[],
  rows: NewVersion<Table>[],
): Promise<void> {
  const fresh = new Map(rows.map((row) => [row.key, serialise(row, view.run)]));
  const outdated: number[] = [];

  for (const { id, key, hash } of current) {
    if (fresh.get(key)?.hash === hash) fresh.delete(key);
    else outdated.push(id);
  }

  await closeVersions(view, partition.table, outdated);
  await bulkInsert(view.db, partition.table, [...fresh.values()]);
  await markAsSeen(view, partition, current);
}

/** Leaves the rows with these keys as they are, also when `closeUnseen` is called. */
export async function keepVersions(
  view: View,
  partition: Partition,
  keys: string[],
): Promise<void> {
  await markAsSeen(view, partition, await currentVersions(view, partition, keys));
}

/** A row that this same run opened was never visible, so it is deleted rather than closed. */
export async function closeVersions(
  { db, run }: View,
  table: VersionedTable,
  ids: number[],
): Promise<void> {
  const deletion = versioned(db).deleteFrom(table).where('opened_run', '=', run);
  const closing = versioned(db).updateTable(table).set({ closed_run: run });

  await inBatches(ids, (batch) => deletion.where('id', 'in', batch).execute());
  await inBatches(ids, (batch) => closing.where('id', 'in', batch).execute());
}

/** Reopens rows that this run has closed, and deletes the versions that it opened for their keys. */
export async function reopenVersions(
  { db, run }: View,
  table: VersionedTable,
  rows: { id: number; key: string }[],
): Promise<void> {
  const keys = rows.map(({ key }) => key);
  const ids = rows.map(({ id }) => id);

  const deletion = versioned(db).deleteFrom(table).where('opened_run', '=', run);
  const reopening = versioned(db).updateTable(table).set({ closed_run: null });

  await inBatches(keys, (batch) => deletion.where('key', 'in', batch).execute());
  await inBatches(ids, (batch) => reopening.where('id', 'in', batch).execute());
}

/** The ids of the earlier rows that this run has put again, changed or not. */
export function seenIds({ db, run }: View, partition: Partition): Promise<IdSet> {
  return readSeen(db, seenListOf(run, partition));
}

/**
 * Closes the earlier rows that this run has not put again. The partition must have been read whole.
 * `putAs` is the partition that was given to `putVersions`, if that was a wider one.
 */
export async function closeUnseen(
  view: View,
  partition: Partition,
  putAs = partition,
): Promise<void> {
  const seen = await seenIds(view, putAs);

  for await (const ids of earlierIds(view, partition)) {
    const unseen = ids.filter((id) => !seen.has(id));

    await closeVersions(view, partition.table, unseen);
  }
}

export async function closeAll(view: View, partition: Partition): Promise<void> {
  await undo(view, partition);

  await versioned(view.db)
    .updateTable(partition.table)
    .set({ closed_run: view.run })
    .where(within(partition))
    .where('closed_run', 'is', null)
    .execute();
}

/** Closes every row that belongs to a source. */
export async function closeAllOf(view: View, source: string): Promise<void> {
  const owned = [...tablesWith({ ofSource: 'facts' }), ...tablesWith({ ofSource: 'status' })];

  for (const table of owned as VersionedTable[]) await closeAll(view, { table, source });
}

/** Puts a partition back as it was before this run. */
export async function undo({ db, run }: View, partition: Partition): Promise<void> {
  await versioned(db)
    .deleteFrom(partition.table)
    .where(within(partition))
    .where('opened_run', '=', run)
    .execute();

  await versioned(db)
    .updateTable(partition.table)
    .set({ closed_run: null })
    .where(within(partition))
    .where('closed_run', '=', run)
    .execute();
}

/** Like `undo`, but a later `closeUnseen` also leaves these rows alone. */
export async function keepAsBefore(view: View, partition: Partition): Promise<void> {
  await undo(view, partition);

  for await (const ids of earlierIds(view, partition))
    await markSeen(view.db, seenListOf(view.run, partition), ids);
}

export async function undoRun(view: View): Promise<void> {
  for (const table of VERSIONED_TABLES) await undo(view, { table });
}

async function* earlierIds({ db, run }: View, partition: Partition): AsyncGenerator<number[]> {
  const earlier = versioned(db)
    .selectFrom(partition.table)
    .select('id')
    .where(within(partition))
    .where('opened_run', '<', run)
    .where('closed_run', 'is', null);

  // Inventory is closed a catalog at a time, and paging by id would not use the catalog's index.
  if (partition.table === 'inventory') return yield (await earlier.execute()).map(({ id }) => id);

  for await (const { rows } of pagesOf(earlier, { id: 0 }, IDS_PER_PAGE))
    yield rows.map(({ id }) => id);
}

function currentVersions(
  { db }: View,
  partition: Partition,
  keys: Iterable<string>,
): Promise<CurrentVersion[]> {
  const open = versioned(db)
    .selectFrom(partition.table)
    .select(['id', 'key', 'hash', 'opened_run'])
    .where(within({ ...partition, scope: undefined }))
    .where('closed_run', 'is', null);

  return whereIn(open, 'key', keys);
}

function markAsSeen(
  { db, run }: View,
  partition: Partition,
  rows: CurrentVersion[],
): Promise<void> {
  const earlier = rows.filter((row) => row.opened_run < run).map((row) => row.id);

  return markSeen(db, seenListOf(run, partition), earlier);
}

function serialise(
  { content, ...columns }: { content: unknown },
  run: number,
): Pick<Versioned, 'opened_run' | 'hash' | 'body'> {
  const body = JSON.stringify(content);

  return Object.assign(columns, { opened_run: run, hash: digest(body), body });
}
