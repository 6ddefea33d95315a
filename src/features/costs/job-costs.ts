import { groupBy, largest } from '../../model/collections.js';
import { type Consumer, consumerKey } from '../../model/consumers.js';
import type { View } from '../../store/schema.js';
import { readAllRecords } from '../inventory/store/records.js';

/** Looks up what a job or a pipeline costs in a month. Null if that is unknown. */
export async function readJobCosts(view: View): Promise<(job: Consumer) => number | null> {
  const costs = (await readAllRecords(view, 'job_costs')).map(({ content }) => content);
  const namesakes = groupBy(costs, withoutWorkspace);

  return (job) => {
    const alike = namesakes.get(withoutWorkspace(job)) ?? [];
    const own = alike.filter(({ workspace }) => workspace === job.workspace);
    const possible = alike.filter(({ workspace }) => workspace === null || job.workspace === null);

    // An unknown workspace, on either side, matches only if that leaves one workspace to choose.
    const isAlone = new Set(alike.map(({ workspace }) => workspace)).size === 1;
    const matches = own.length === 0 && isAlone ? possible : own;

    // Each source of one account reads the same bill, so their figures are never added up.
    return largest(matches.map(({ dollars }) => dollars));
  };
}

function withoutWorkspace(job: Consumer): string {
  return consumerKey({ ...job, workspace: null });
}
