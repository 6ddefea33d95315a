import { sql } from 'kysely';
import { STEPS, type StepName } from '../model/run.js';
import type { View } from '../store/schema.js';
import type { UnreportedWork } from './progress.js';

export interface StepRecord {
  name: StepName;
  seconds: number;
  rows: number;
  requests: number;
  /** Why the step is not advancing, if it is not. */
  waiting: string | null;
}

export interface StepWork extends UnreportedWork {
  rows: number;
  waiting: string | null;
}

/**
 * Adds to a step's totals. Its time is the time during which any of its shards was at work, so
 * overlaps count once and outages do not count.
 */
export async function recordWork({ db, run }: View, name: StepName, work: StepWork): Promise<void> {
  const { since, rows, requests, waiting } = work;
  const now = Date.now();
  const elapsed = Math.max(0, now - since);

  await db
    .insertInto('step')
    .values({ run, name, elapsed_ms: elapsed, touched_at: now, rows, requests, waiting })
    .onConflict((conflict) =>
      conflict.columns(['run', 'name']).doUpdateSet({
        elapsed_ms: sql`step.elapsed_ms + case
          when step.touched_at <= ${since} then excluded.elapsed_ms
          when step.touched_at < excluded.touched_at then excluded.touched_at - step.touched_at
          else 0 end`,
        touched_at: now,
        rows: sql`step."rows" + ${rows}`,
        requests: sql`step.requests + ${requests}`,
        waiting,
      }),
    )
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
