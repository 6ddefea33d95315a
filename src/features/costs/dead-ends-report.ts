import { z } from 'zod';
import type { Step } from '../../engine/step.js';
import { consumerKey } from '../../model/consumers.js';
import { isoTime } from '../../model/time.js';
import { Precomputed } from '../../store/precomputed.js';
import type { View } from '../../store/schema.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import { readConsumerNames } from '../consumers/names.js';
import { usageVisibility } from '../usage/usage-visibility.js';
import { deadEndBlindSpots } from './blind-spots.js';
import { explainDeadEnd } from './explain-dead-end.js';
import { findDeadEnds } from './find-dead-ends.js';
import type { JobActivities, JobActivity } from './job-activity.js';
import { readJobCosts } from './job-costs.js';

const DeadEnd = z
  .object({
    kind: z.string().describe('job or pipeline.'),
    id: z.string(),
    workspace: z.string().nullable(),
    name: z.string().nullable(),
    owner: z.string().nullable(),
    url: z.string().nullable(),
    last_seen: z.string().describe('When it last wrote a table.'),
    tables: z.array(z.string()).describe('All that it was seen to write.'),
    feeds: z.array(z.string()).describe('What other dead ends write from those.'),
    monthly_cost: z
      .number()
      .nullable()
      .describe('Its last 30 days at list prices, in US dollars. Null if that is unknown.'),
    why: z.string(),
  })
  .meta({ id: 'DeadEnd' });

export type DeadEnd = z.infer<typeof DeadEnd>;

export const DeadEnds = z.object({
  jobs: z.array(DeadEnd).describe('The dearest come first.'),
  blind_spots: z.array(z.string()),
});

export type DeadEnds = z.infer<typeof DeadEnds>;

const DEAD_ENDS = new Precomputed<DeadEnd[]>('dead ends');

/** The jobs and pipelines that still run, and write only what nobody reads. */
export async function reportDeadEnds(view: View): Promise<DeadEnds> {
  const jobs = (await DEAD_ENDS.read(view)) ?? [];

  return { jobs, blind_spots: await deadEndBlindSpots(view, await usageVisibility(view), jobs) };
}

export function putDeadEnds(transaction: View, jobs: DeadEnd[]): Promise<void> {
  return DEAD_ENDS.put(transaction, jobs);
}

export async function describeDeadEnds(step: Step, activities: JobActivities): Promise<DeadEnd[]> {
  const { view } = step;
  const found = await findDeadEnds(step, activities);

  const names = await readConsumerNames(
    view,
    found.map(({ job }) => job),
  );
  const nameOf = (job: JobActivity): string => `${job.kind} ${names.detailsOf(job).name ?? job.id}`;

  const costOf = await readJobCosts(view);

  const jobs = found.flatMap((deadEnd): DeadEnd | [] => {
    const { job, tables } = deadEnd;
    const { name, owner, url, isDeleted } = names.detailsOf(job);
    if (isDeleted) return [];

    return {
      kind: job.kind,
      id: job.id,
      workspace: job.workspace,
      name,
      owner,
      url,
      last_seen: isoTime(job.lastWrite),
      tables: sortedUnique(tables.map((table) => table.name)),
      feeds: sortedUnique(
        [...new Set(tables.flatMap(({ readers }) => readers))].flatMap((reader) =>
          reader === job ? [] : [...reader.writes],
        ),
      ),
      monthly_cost: costOf(job),
      why: explainDeadEnd(deadEnd, nameOf),
    };
  });

  return jobs.sort(dearestFirst);
}

function dearestFirst(a: DeadEnd, b: DeadEnd): number {
  return (
    (b.monthly_cost ?? -1) - (a.monthly_cost ?? -1) || compareText(consumerKey(a), consumerKey(b))
  );
}
