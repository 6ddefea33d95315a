import { commitOnce } from '../../../engine/checkpoint-loop.js';
import type { Step } from '../../../engine/step.js';
import { putStalledFeeds, StallSearch } from '../../changes/stalled-feeds.js';
import { ConsumerIndex } from '../../consumers/consumer-index.js';
import { listActivities } from '../../consumers/store.js';
import { describeDeadEnds, putDeadEnds } from '../../costs/dead-ends-report.js';
import { JobTally } from '../../costs/job-activity.js';

/** Reads every use of every table once, for the reports that would need them all. A retry starts again. */
export async function summariseActivities(step: Step): Promise<void> {
  const [index, jobs] = [new ConsumerIndex(), new JobTally()];
  const stalls = await StallSearch.open(step.view);

  for await (const page of listActivities(step.view)) {
    for (const activity of page) {
      index.add(activity);
      jobs.add(activity);
      stalls.add(activity);
    }

    await step.yieldIfDue();
  }

  const deadEnds = await describeDeadEnds(step, jobs.finish());
  const stalled = await stalls.finish(step);

  await commitOnce(step, { name: 'activities', source: '' }, async (transaction) => {
    await index.put(transaction);
    await putDeadEnds(transaction, deadEnds);
    await putStalledFeeds(transaction, stalled);
  });
}
