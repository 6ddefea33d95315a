import { type Expression, type Kysely, type SqlBool, sql } from 'kysely';
import { digest } from '../text/digest.js';
import { inBatches, walk } from './batches.js';
import { bulkInsert } from './bulk-insert.js';
import { IdSet } from './id-set.js';
import type { Db, Versioned, VersionedTables, View } from './schema.js';

export type VersionedTable = keyof VersionedTables;

/** Their closed rows are history, and are kept as long as the runs that saw them. */
const HISTORIC: VersionedTable[] = [
  'source',
  'scope',
  'inventory',
  'edge',
  'alias',
  'duplicate_group',
  'schema_pair',
];

/** They change with every job that runs. Versions serve only to hide and undo an uncommitted run. */
const FAST_MOVING: VersionedTable[] = [
  'observation',
  'edge_activity',
  'table_activity',
  'usage',
  'watermark',
];

const IDS_PER_PAGE = 20_000;

/** Some rows of one table, among which a key is unique. */
export interface Partition<Table extends VersionedTable = VersionedTable> {
  table: Table;
  source?: string;
  kind?: string;
  scope?: string;
  origin?: string;
  /** Only the object with this key, and what is inside it. */
  under?: string;
  keysFrom?: string;
  keysBefore?: string;
}

export type NewVersion<Table extends VersionedTable> = Omit<
  VersionedTables[Table],
  keyof Versioned
> & { key: string; content: unknown };

/** True for the rows that a run left standing. */
export function visibleAt(run: number, table?: string): Expression<SqlBool> {
  const column = (name: string): Expression<unknown> => sql.ref(table ? `${table}.${name}` : name);

  return sql`(${column('opened_run')} <= ${run} and coalesce(${column('closed_run')}, ${run + 1}) > ${run})`;
}

/**
 * Makes each row the current version of its key. An unchanged row is not written again: only its
 * id is noted, which is how `closeUnseen` later knows it from one that has gone.
 */
export async function putVersions<Table extends VersionedTable>(
  { db, run }: View,
  partition: Partition<Table>,
  rows: NewVersion<Table>[],
): Promise<void> {
  const fresh = new Map(rows.map((row) => [row.key, serialise(row)]));

  const current = await inBatches(fresh.keys(), (keys) =>
    generic(db)
      .selectFrom(partition.table as VersionedTable)
      .select(['id', 'key', 'hash', 'opened_run'])
      .where('key', 'in', keys)
      .where(within({ ...partition, scope: undefined }))
      .where('closed_run', 'is', null)
      .execute(),
  );

  const outdated: number[] = [];

  for (const { id, key, hash } of current) {
    if (fresh.get(key)?.hash === hash) fresh.delete(key);
    else outdated.push(id);
  }

  await closeVersions({ db, run }, partition.table, outdated);
  await openVersions({ db, run }, partition.table, [...fresh.values()]);

  const earlier = current.filter((row) => row.opened_run < run).map((row) => row.id);

  await markSeen({ db, run }, partition, earlier);
}

/** Leaves some rows exactly as they were before this run, even if `closeUnseen` follows. */
export async function keepAsBefore(view: View, partition: Partition): Promise<void> {
  await undo(view, partition);

  for await (const ids of earlierIds(view, partition)) await markSeen(view, partition, ids);
}

/** A row that this same run opened was never visible, so it goes without trace. */
export async function closeVersions(
  { db, run }: View,
  table: VersionedTable,
  ids: number[],
): Promise<void> {
  await inBatches(ids, async (batch) => {
    await generic(db)
      .deleteFrom(table)
      .where('id', 'in', batch)
      .where('opened_run', '=', run)
      .execute();

    return generic(db)
      .updateTable(table)
      .set({ closed_run: run })
      .where('id', 'in', batch)
      .execute();
  });
}

/** Puts back rows that this run has closed, in place of the versions that it has opened for their keys. */
export async function reopenVersions(
  { db, run }: View,
  table: VersionedTable,
  rows: { id: number; key: string }[],
): Promise<void> {
  await inBatches(rows, async (batch) => {
    await generic(db)
      .deleteFrom(table)
      .where(
        'key',
        'in',
        batch.map(({ key }) => key),
      )
      .where('opened_run', '=', run)
      .execute();

    return generic(db)
      .updateTable(table)
      .set({ closed_run: null })
      .where(
        'id',
        'in',
        batch.map(({ id }) => id),
      )
      .execute();
  });
}

/** The ids of earlier rows that this run has put again, changed or not. */
export async function seenIds({ db, run }: View, partition: Partition): Promise<IdSet> {
  const pages = await db
    .selectFrom('seen')
    .select('ids')
    .where('run', '=', run)
    .where('list', '=', listName(partition))
    .execute();

  return IdSet.of(pages);
}

/** Closes the earlier rows that this run has not put again. Only for a partition read whole. */
export async function closeUnseen(
  view: View,
  partition: Partition,
  putAs = partition,
): Promise<void> {
  const seen = await seenIds(view, putAs);

  for await (const ids of earlierIds(view, partition)) {
    await closeVersions(
      view,
      partition.table,
      ids.filter((id) => !seen.has(id)),
    );
  }
}

export async function closeAll(view: View, partition: Partition): Promise<void> {
  await undo(view, partition);

  await generic(view.db)
    .updateTable(partition.table)
    .set({ closed_run: view.run })
    .where(within(partition))
    .where('closed_run', 'is', null)
    .execute();
}

/** Puts a partition back as it was before this run. */
export async function undo({ db, run }: View, partition: Partition): Promise<void> {
  await generic(db)
    .deleteFrom(partition.table)
    .where(within(partition))
    .where('opened_run', '=', run)
    .execute();

  await generic(db)
    .updateTable(partition.table)
    .set({ closed_run: null })
    .where(within(partition))
    .where('closed_run', '=', run)
    .execute();
}

export async function undoRun(view: View): Promise<void> {
  for (const table of [...HISTORIC, ...FAST_MOVING]) {
    await undo(view, { table });
  }
}

/** Deletes the versions that no run from the given ones on can see. */
export async function purgeVersions(
  db: Db,
  oldestRuns: { historic: number; fastMoving: number },
): Promise<void> {
  for (const table of [...HISTORIC, ...FAST_MOVING]) {
    const oldest = HISTORIC.includes(table) ? oldestRuns.historic : oldestRuns.fastMoving;

    await generic(db).deleteFrom(table).where('closed_run', '<=', oldest).execute();
  }
}

async function* earlierIds({ db, run }: View, partition: Partition): AsyncGenerator<number[]> {
  const earlier = generic(db)
    .selectFrom(partition.table)
    .select('id')
    .where(within(partition))
    .where('opened_run', '<', run)
    .where('closed_run', 'is', null);

  // Inventory is closed a catalog at a time, through indexes that paging by id would pass over.
  if (partition.table === 'inventory') return yield (await earlier.execute()).map(({ id }) => id);

  const fetchAfter = (id: number): Promise<{ id: number }[]> =>
    earlier.where('id', '>', id).orderBy('id').limit(IDS_PER_PAGE).execute();

  for await (const { rows } of walk(0, fetchAfter, ({ id }) => id)) yield rows.map(({ id }) => id);
}

async function markSeen({ db, run }: View, partition: Partition, ids: number[]): Promise<void> {
  if (ids.length === 0) return;

  await db
    .insertInto('seen')
    .values({ run, list: listName(partition), ids: JSON.stringify(ids) })
    .execute();
}

interface Serialised {
  row: Record<string, unknown>;
  body: string;
  hash: string;
}

function serialise(row: { content: unknown }): Serialised {
  const body = JSON.stringify(row.content);

  return { row, body, hash: digest(body) };
}

function openVersions(
  { db, run }: View,
  table: VersionedTable,
  versions: Serialised[],
): Promise<void> {
  const own = Object.keys(versions[0]?.row ?? {}).filter((column) => column !== 'content');

  return bulkInsert(db, {
    table,
    columns: ['opened_run', 'hash', 'body', ...own],
    rows: versions.map(({ row, hash, body }) => [run, hash, body, ...own.map((name) => row[name])]),
  });
}

/** Sees only the columns that all versioned tables share, so that one query serves them all. */
function generic(db: Db): Kysely<Record<VersionedTable, Versioned>> {
  return db as unknown as Kysely<Record<VersionedTable, Versioned>>;
}

function within({
  source,
  kind,
  scope,
  origin,
  under,
  keysFrom,
  keysBefore,
}: Partition): Expression<SqlBool> {
  // A range of keys is far narrower than a catalog, and SQLite must not prefer the catalog's index.
  const columns = { source, kind, origin, scope: under === undefined ? scope : undefined };

  const conditions = Object.entries(columns)
    .filter(([, value]) => value !== undefined)
    .map(([column, value]) => sql`${sql.ref(column)} = ${value}`);

  if (keysFrom !== undefined) conditions.push(sql`key >= ${keysFrom}`);
  if (keysBefore !== undefined) conditions.push(sql`key < ${keysBefore}`);

  if (under !== undefined) {
    conditions.push(
      sql`key >= ${under} and key < ${`${under}/`} and (key = ${under} or key > ${`${under}.`})`,
    );
  }

  return conditions.length === 0 ? sql`1 = 1` : sql`${sql.join(conditions, sql` and `)}`;
}

function listName({ table, source, kind, scope, origin }: Partition): string {
  return JSON.stringify([table, source, kind, scope, origin]);
}
