import { pick } from 'es-toolkit/object';
import { type Selectable, sql } from 'kysely';
import { groupBy } from '../model/collections.js';
import { LakemapError } from '../model/errors.js';
import type { Cursor, Slice } from '../model/reads.js';
import type { StepName } from '../model/run.js';
import { bulkInsert } from '../store/bulk-insert.js';
import type { Tables, View } from '../store/schema.js';
import { digest } from '../text/digest.js';

/** Where a piece of work belongs. A step that has no sources or no shards leaves them empty. */
export interface Shard {
  step: StepName;
  source: string;
  shard: string;
}

export interface Task<Kind extends string = string> {
  kind: Kind;
  slice: Slice;
  /** How many times a wider read was split to give this one. */
  depth?: number;
}

/** One resumable pass over some rows, and how far it has come. */
export interface Checkpoint<Kind extends string = string> extends Shard {
  id: string;
  position: number;
  task: Task<Kind>;
  state: Tables['checkpoint']['state'];
  page: number;
  cursor: Cursor | undefined;
  problem: string | null;
}

export interface PlannedTask extends Shard {
  /** A shard works through its tasks in this order. */
  position: number;
  task: Task;
  cursor?: Cursor | undefined;
}

/** Planning twice is harmless: a task that exists keeps its progress. */
export async function planTasks({ db, run }: View, tasks: PlannedTask[]): Promise<void> {
  const rows = tasks.map((task) => toRow(run, startOf(task)));

  await bulkInsert(db, 'checkpoint', rows, 'do nothing');
}

/** How far a task has come. It need not have been planned, since its first move stores it. */
export async function checkpointOf({ db, run }: View, task: PlannedTask): Promise<Checkpoint> {
  const start = startOf(task);

  const row = await db
    .selectFrom('checkpoint')
    .selectAll()
    .where((each) => each.and({ run, id: start.id }))
    .executeTakeFirst();

  return row ? toCheckpoint(row) : start;
}

export async function listCheckpoints<Kind extends string>(
  { db, run }: View,
  { step, source, shard }: Shard,
): Promise<Checkpoint<Kind>[]> {
  const rows = await db
    .selectFrom('checkpoint')
    .selectAll()
    .where((row) => row.and({ run, step, source, shard }))
    .orderBy('position')
    .orderBy('id')
    .execute();

  return rows.map((row) => toCheckpoint<Kind>(row));
}

/** The checkpoints of a shard and of its pieces, which are shards named `shard/piece`. */
export async function listWithPieces(
  { db, run }: View,
  { step, source, shard }: Shard,
): Promise<Checkpoint[]> {
  const rows = await db
    .selectFrom('checkpoint')
    .selectAll()
    .where((row) => row.and({ run, step, source }))
    .where((row) => row.between('shard', shard, `${shard}0`))
    .execute();

  return rows
    .filter((row) => row.shard === shard || row.shard.startsWith(`${shard}/`))
    .map(toCheckpoint);
}

export async function pendingShards(
  { db, run }: View,
  step: StepName,
  source: string,
): Promise<string[]> {
  const rows = await db
    .selectFrom('checkpoint')
    .select('shard')
    .distinct()
    .where((row) => row.and({ run, step, source, state: 'pending' }))
    .orderBy('shard')
    .execute();

  return rows.map((row) => row.shard);
}

/**
 * Compare-and-set. A timed-out attempt may still be writing, so a checkpoint moves only from the
 * page that this attempt read; losing aborts the transaction, and the page's rows with it.
 */
export async function moveCheckpoint<Kind extends string>(
  { db, run }: View,
  from: Checkpoint<Kind>,
  change: Partial<Pick<Checkpoint, 'cursor' | 'state' | 'problem'>>,
): Promise<Checkpoint<Kind>> {
  const moved = { ...from, ...change, page: from.page + 1 };
  const row = toRow(run, moved);

  const result = await db
    .insertInto('checkpoint')
    .values(row)
    .onConflict((conflict) =>
      conflict
        .columns(['run', 'id'])
        .doUpdateSet(pick(row, ['state', 'page', 'problem', 'cursor']))
        .where('checkpoint.page', '=', from.page),
    )
    .executeTakeFirst();

  if (result.numInsertedOrUpdatedRows === 1n) return moved;

  throw new LakemapError('transient', 'Another attempt at this step has moved its checkpoint.');
}

/** How many named shards each step has, and how many of them are finished. */
export async function tallyShards(
  view: View,
): Promise<{ step: StepName; done: number; total: number }[]> {
  return [...groupBy(await listShards(view), ({ step }) => step)].map(([step, shards]) => ({
    step,
    done: shards.filter(({ pending }) => pending === 0).length,
    total: shards.length,
  }));
}

/** The catalogs that a run is reading, in order, and whether each is done. */
export async function tallyCatalogs(view: View): Promise<Map<string, boolean>> {
  const catalogs = new Map<string, boolean>();

  for (const { step, shard, pending } of await listShards(view)) {
    // A piece of a Glue catalog has the name of its first database after a slash.
    const [catalog = shard] = shard.split('/');

    if (step === 'readInventory')
      catalogs.set(catalog, pending === 0 && (catalogs.get(catalog) ?? true));
  }

  return catalogs;
}

/** Every named shard, with the number of its tasks that are pending. */
function listShards({ db, run }: View): Promise<(Shard & { pending: number })[]> {
  const pending = sql<number>`count(*) filter (where state = 'pending')`;

  return db
    .selectFrom('checkpoint')
    .select(['step', 'source', 'shard', pending.as('pending')])
    .where('run', '=', run)
    .where('shard', '!=', '')
    .groupBy(['step', 'source', 'shard'])
    .orderBy('shard')
    .execute();
}

function startOf({ step, source, shard, position, task, cursor }: PlannedTask): Checkpoint {
  const id = digest(JSON.stringify([step, source, shard, task]));

  return {
    id,
    step,
    source,
    shard,
    position,
    task,
    state: 'pending',
    page: 0,
    cursor,
    problem: null,
  };
}

function toRow(run: number, { task, cursor, ...columns }: Checkpoint): Tables['checkpoint'] {
  return {
    ...columns,
    run,
    task: JSON.stringify(task),
    cursor: cursor ? JSON.stringify(cursor) : null,
  };
}

function toCheckpoint<Kind extends string>(
  row: Selectable<Tables['checkpoint']>,
): Checkpoint<Kind> {
  return {
    ...row,
    task: JSON.parse(row.task) as Task<Kind>,
    cursor: row.cursor === null ? undefined : (JSON.parse(row.cursor) as Cursor),
  };
}
