import { z } from 'zod';
import { tallyShards } from '../../engine/checkpoints.js';
import { isCommitted, type Run } from '../../engine/runs.js';
import { listSteps } from '../../engine/step-records.js';
import { STEPS, type StepName } from '../../model/run.js';
import { formatSeconds } from '../../model/time.js';
import { listPublications } from '../../publish/ledger/publications.js';
import { describePublishing, reportPublication } from '../../publish/publish-report.js';
import type { Db } from '../../store/schema.js';
import { counted } from '../../text/phrases.js';

export const StepProgress = z.object({
  name: z.enum(STEPS),
  title: z.string(),
  state: z.enum(['ahead', 'active', 'done']).describe('The step that failed stays `active`.'),
  detail: z.string(),
  waiting: z.string().nullable().describe('Why it is not advancing, if it is not.'),
});

export type StepProgress<Name extends string = StepName> = Omit<
  z.infer<typeof StepProgress>,
  'name'
> & { name: Name };

export const STEP_TITLES: Record<StepName, string> = {
  probeAccess: 'Probe access',
  readInventory: 'Read inventory',
  reconcile: 'Reconcile',
  backfillFederation: 'Backfill columns',
  streamLineage: 'Stream lineage',
  extractMetricViews: 'Metric views',
  readUsage: 'Read usage',
  resolveLineage: 'Resolve lineage',
  scoreDuplicates: 'Score duplicates',
};

const UNITS: Partial<Record<StepName, string>> = {
  readInventory: 'row',
  reconcile: 'catalog',
  backfillFederation: 'table',
  streamLineage: 'row',
  extractMetricViews: 'view',
  readUsage: 'row',
  resolveLineage: 'pair',
  scoreDuplicates: 'group',
};

export async function reportProgress(db: Db, run: Run): Promise<StepProgress[]> {
  const records = await listSteps({ db, run: run.id });
  const tallies = await tallyShards({ db, run: run.id });

  const current = isCommitted(run)
    ? undefined
    : (records.find(({ waiting }) => waiting) ?? records.at(-1))?.name;

  return STEPS.map((name) => {
    const record = records.find((candidate) => candidate.name === name);
    const title = STEP_TITLES[name];
    if (record === undefined) return { name, title, state: 'ahead', detail: '', waiting: null };

    const tally =
      name === current && name === 'readInventory'
        ? tallies.find(({ step }) => step === name)
        : undefined;
    const unit = UNITS[name];

    const details = [
      tally && `${tally.done} of ${counted(tally.total, 'shard')}`,
      unit && counted(record.rows, unit),
      formatSeconds(record.seconds),
    ];

    return {
      name,
      title,
      state: name === current ? 'active' : 'done',
      detail: details.filter(Boolean).join(', '),
      waiting: record.waiting,
    };
  });
}

/** A line for each sink that a workflow is publishing to. */
export async function reportPublishing(db: Db, workflow: string): Promise<StepProgress<string>[]> {
  return (await listPublications(db, { workflow })).map((publication) => ({
    name: `publication ${publication.id}`,
    title: 'Publish',
    state: publication.status === 'complete' ? 'done' : 'active',
    detail: `${publication.name}, ${describePublishing(reportPublication(publication))}`,
    waiting: publication.waiting,
  }));
}
