import { STEPS, type StepName } from '../model/run.js';
import type { View } from '../store/schema.js';

export interface StepRecord {
  name: StepName;
  seconds: number;
  rows: number;
  requests: number;
  /** Why the step is not advancing, if it is not. */
  waiting: string | null;
}

export interface StepWork {
  /** When the reporting attempt began, or last reported. */
  since: number;
  rows: number;
  requests: number;
  waiting: string | null;
}

/** A step's time is that during which any shard was at work: overlaps count once, outages not at all. */
export async function recordWork({ db, run }: View, name: StepName, work: StepWork): Promise<void> {
  const now = Date.now();

  const earlier = await db
    .selectFrom('step')
    .selectAll()
    .where((row) => row.and({ run, name }))
    .executeTakeFirst();

  const uncounted = now - Math.max(work.since, earlier?.touched_at ?? 0);

  const totals = {
    elapsed_ms: (earlier?.elapsed_ms ?? 0) + Math.max(0, uncounted),
    touched_at: now,
    rows: (earlier?.rows ?? 0) + work.rows,
    requests: (earlier?.requests ?? 0) + work.requests,
    waiting: work.waiting,
  };

  await db
    .insertInto('step')
    .values({ run, name, ...totals })
    .onConflict((conflict) => conflict.columns(['run', 'name']).doUpdateSet(totals))
    .execute();
}

/** The steps that have begun, in the order in which they run. */
export async function listSteps({ db, run }: View): Promise<StepRecord[]> {
  const rows = await db.selectFrom('step').selectAll().where('run', '=', run).execute();

  return rows
    .sort((a, b) => STEPS.indexOf(a.name) - STEPS.indexOf(b.name))
    .map(({ name, elapsed_ms, rows, requests, waiting }) => ({
      name,
      seconds: elapsed_ms / 1000,
      rows,
      requests,
      waiting,
    }));
}
