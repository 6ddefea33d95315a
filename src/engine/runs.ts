import type { Selectable, Updateable } from 'kysely';
import type { GivenSettings } from '../config/report-settings.js';
import { LakemapError } from '../model/errors.js';
import type { Holder, RunCounts, RunStatus } from '../model/run.js';
import { readMeta, writeMeta } from '../store/meta.js';
import { discardProgress, purgeRuns, purgeStatements, purgeVersions } from '../store/purge.js';
import type { Db, Tables, View } from '../store/schema.js';
import { undoRun } from '../store/versions.js';

/** What a run set out to do. It outlives the workflow that began it. */
export interface RunPlan {
  sources: string[];
  /** Read only the scopes that the last run missed. */
  onlyMissed: boolean;
  acceptRemovals: boolean;
  /** Read the whole windows of lineage and usage, whatever is stored. */
  isFresh?: boolean;
  /** What its reports go by, unless they are asked for with a config that says otherwise. */
  settings?: GivenSettings;
  /** The threshold that duplicates are scored with. */
  threshold?: number;
  /** It is in the plan, since every worker and every resume must cut the same shards. */
  tablesPerShard?: number;
  /** It reads nothing, and only scores duplicates again. */
  onlyDetects?: boolean;
}

export type RunKind = 'harvest' | 'detect' | 'forget';

export interface Run {
  id: number;
  status: RunStatus;
  readsHash: string;
  plan: RunPlan;
  /** The workflow that worked on it last. */
  holder: Holder;
  startedAt: number;
  finishedAt: number | null;
  resumes: number;
  error: string | null;
  counts: RunCounts | null;
}

const LAST_COMPLETE = 'last_complete_harvest';

const COMMITTED: RunStatus[] = ['complete', 'partial'];
const UNCOMMITTED: RunStatus[] = ['running', 'failed'];

export function isCommitted(run: Run): boolean {
  return COMMITTED.includes(run.status);
}

export function kindOf({ plan }: Run): RunKind {
  if (plan.onlyDetects) return 'detect';

  return plan.sources.length > 0 ? 'harvest' : 'forget';
}

/** Newest first. */
export async function listRuns(db: Db): Promise<Run[]> {
  const rows = await db.selectFrom('run').selectAll().orderBy('id', 'desc').execute();

  return rows.map(toRun);
}

export function requireRun(known: Run[], id: number): Run {
  const run = known.find((candidate) => candidate.id === id);
  if (run) return run;

  throw new LakemapError(
    'usage',
    `There is no run ${id}. \`lakemap runs\` lists those that are kept.`,
  );
}

export async function getRun({ db, run }: View): Promise<Run> {
  return toRun(
    await db.selectFrom('run').selectAll().where('id', '=', run).executeTakeFirstOrThrow(),
  );
}

export function lastCommittedRun(db: Db): Promise<Run | undefined> {
  return newestWith(db, COMMITTED);
}

/** A store has at most one. */
export function uncommittedRun(db: Db): Promise<Run | undefined> {
  return newestWith(db, UNCOMMITTED);
}

/** The run that a workflow has opened or picked up, if it is among the newest. */
export async function runOfWorkflow(db: Db, workflowId: string): Promise<Run | undefined> {
  const rows = await db.selectFrom('run').selectAll().orderBy('id', 'desc').limit(3).execute();

  return rows.map(toRun).find((run) => run.holder.workflowId === workflowId);
}

/** What readers see: the last committed run, which is empty when there has been none. */
export async function committedView(db: Db): Promise<View> {
  return { db, run: (await lastCommittedRun(db))?.id ?? 0 };
}

/** The store as it was before an uncommitted run. A rolled-back run has no rows, so any earlier id works. */
export function before({ db, run }: View): View {
  return { db, run: run - 1 };
}

export async function createRun(
  db: Db,
  start: Pick<Run, 'readsHash' | 'plan' | 'holder'>,
): Promise<number> {
  const newest = await db.selectFrom('run').select('id').orderBy('id', 'desc').limit(1).execute();
  const id = (newest[0]?.id ?? 0) + 1;

  await db
    .insertInto('run')
    .values({
      id,
      status: 'running',
      reads_hash: start.readsHash,
      plan: JSON.stringify(start.plan),
      holder: JSON.stringify(start.holder),
      started_at: Date.now(),
      resumes: 0,
    })
    .execute();

  return id;
}

export function reopenRun(db: Db, run: Run, plan: RunPlan, holder: Holder): Promise<void> {
  return updateRun(db, run.id, {
    status: 'running',
    plan: JSON.stringify(plan),
    holder: JSON.stringify(holder),
    resumes: run.resumes + 1,
    finished_at: null,
    error: null,
  });
}

export function markFailed({ db, run }: View, error: string): Promise<void> {
  return updateRun(db, run, { status: 'failed', finished_at: Date.now(), error });
}

export async function rollBackRun(view: View): Promise<void> {
  const { db, run } = view;
  const { finishedAt } = await getRun(view);

  await undoRun(view);
  await discardProgress(view);
  await purgeStatements(db);
  await updateRun(db, run, { status: 'rolled_back', finished_at: finishedAt ?? Date.now() });
}

/** Readers go by the run's status alone, so this one update shows them all of the run at once. */
export async function markCommitted(
  view: View,
  status: 'complete' | 'partial',
  counts: RunCounts,
): Promise<void> {
  const hasSources = (await getRun(view)).plan.sources.length > 0;

  await updateRun(view.db, view.run, {
    status,
    finished_at: Date.now(),
    counts: JSON.stringify(counts),
  });
  await discardProgress(view);

  // The time is stored separately, since many partial runs in a row would get this run pruned.
  if (status === 'complete' && hasSources)
    await writeMeta(view.db, LAST_COMPLETE, String(Date.now()));
}

/** When a harvest last read everything that it was asked to. */
export async function lastCompleteTime(db: Db): Promise<number | undefined> {
  const time = await readMeta(db, LAST_COMPLETE);

  return time === undefined ? undefined : Number(time);
}

/** The store keeps lineage and usage as a run saw them only until two later harvests have committed. */
export function isOvertaken(run: number, runs: Run[]): boolean {
  return runs.filter((each) => each.id > run && isCommittedHarvest(each)).length > 1;
}

/**
 * Keeps the newest harvests, and the same number of runs that read no source. It also keeps the runs
 * in use: a reader may still be in the last run but one, and a publication in an older one.
 */
export async function pruneHistory(db: Db, runsToKeep: number): Promise<void> {
  const runs = await listRuns(db);
  const running = await db
    .selectFrom('publication')
    .select('run')
    .where('status', '=', 'running')
    .execute();
  const publishing = running.map(({ run }) => run).filter((run) => !isOvertaken(run, runs));

  const oldest = runs.filter(isCommittedHarvest)[runsToKeep - 1]?.id ?? 0;
  const lastButOne = runs.filter(isCommitted)[1]?.id ?? 0;
  const inUse = [lastButOne, ...publishing];

  const surplus = runs.filter((run) => kindOf(run) !== 'harvest').slice(runsToKeep);
  const dropped = [...runs.filter(({ id }) => id < oldest), ...surplus]
    .map(({ id }) => id)
    .filter((id) => !inUse.includes(id));

  await purgeRuns(db, dropped);
  await purgeVersions(db, { kept: oldest, inUse: Math.min(...inUse) });
}

function isCommittedHarvest(run: Run): boolean {
  return isCommitted(run) && kindOf(run) === 'harvest';
}

async function updateRun(db: Db, id: number, changes: Updateable<Tables['run']>): Promise<void> {
  await db.updateTable('run').set(changes).where('id', '=', id).execute();
}

async function newestWith(db: Db, statuses: RunStatus[]): Promise<Run | undefined> {
  const newest = db.selectFrom('run').selectAll().orderBy('id', 'desc').limit(1);
  const row = await newest.where('status', 'in', statuses).executeTakeFirst();

  return row && toRun(row);
}

function toRun(row: Selectable<Tables['run']>): Run {
  return {
    id: row.id,
    status: row.status,
    readsHash: row.reads_hash,
    plan: JSON.parse(row.plan) as RunPlan,
    holder: JSON.parse(row.holder) as Holder,
    startedAt: row.started_at,
    finishedAt: row.finished_at,
    resumes: row.resumes,
    error: row.error,
    counts: row.counts === null ? null : (JSON.parse(row.counts) as RunCounts),
  };
}
