import type { Feature } from '../../model/features.js';
import { BILLED_DAYS } from '../../model/job-costs.js';
import type { View } from '../../store/schema.js';
import { counted } from '../../text/phrases.js';
import { unreadFeatures } from '../inventory/unread-details.js';
import { readDaysSeen, type UsageVisibility } from '../usage/usage-visibility.js';
import { FEWEST_DAYS_SEEN } from '../usage/use-verdicts.js';

const LOSSES = {
  shares: 'Shares were not read, so a job that writes a shared table may be listed.',
  job_triggers: "Jobs' triggers were not read, so a job whose table starts another may be listed.",
  job_costs:
    'Billing was not read, so costs are unknown or old. `lakemap doctor` says how to grant it.',
} satisfies Partial<Record<Feature, string>>;

const OTHER_WORK =
  'Only reads and writes of tables are seen. A job may also send files or messages, start other jobs, or keep a record that nobody is meant to read.';

const LIST_PRICES = `Costs are those of the last ${BILLED_DAYS} days at list prices in US dollars, without discounts and without the cloud's charge for VMs.`;

/** Why a job may be listed or priced wrongly, or why none could be. */
export async function deadEndBlindSpots(
  view: View,
  sources: UsageVisibility[],
  jobs: { monthly_cost: number | null }[],
): Promise<string[]> {
  const observed = sources.flatMap(({ source, window }) => (window ? source : []));
  const daysSeen = await readDaysSeen(view, observed);

  if (![...daysSeen.values()].some((days) => days >= FEWEST_DAYS_SEEN))
    return [
      `No job can be called a dead end until the query history and lineage show ${FEWEST_DAYS_SEEN} days of use.`,
    ];
  if (jobs.length === 0) return [];

  const features = Object.keys(LOSSES) as (keyof typeof LOSSES)[];
  const unread = new Set<Feature>();

  for (const source of observed)
    for (const feature of await unreadFeatures(view, source, features)) unread.add(feature);

  const unpriced = jobs.filter(({ monthly_cost }) => monthly_cost === null).length;

  return [
    OTHER_WORK,
    ...features.filter((each) => unread.has(each)).map((each) => LOSSES[each]),
    unpriced < jobs.length && LIST_PRICES,
    unpriced > 0 &&
      !unread.has('job_costs') &&
      `Billing gives no cost for ${counted(unpriced, 'job')}, as for one that runs on a shared cluster or a SQL warehouse.`,
  ].filter((spot) => spot !== false);
}
