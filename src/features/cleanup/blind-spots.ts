import type { Feature } from '../../model/features.js';
import type { View } from '../../store/schema.js';
import { unreadFeatures } from '../inventory/unread-details.js';
import type { UsageVisibility } from '../usage/usage-visibility.js';

const LOSSES = {
  catalog_tags: 'Tags on catalogs were not read, so a hold that one states is not seen.',
  schema_tags: 'Tags on schemas were not read, so a hold that one states is not seen.',
  table_tags: 'Tags on tables were not read, so a hold that one states is not seen.',
  views: 'The text of views was not read, so an unused view over a copy is not seen.',
  keys: 'Keys were not read, so a foreign key that points at a copy is not seen.',
  table_metrics: 'Sizes were not read, so a copy with more rows than its keeper is not noticed.',
  shares: 'Shares were not read, so a copy that is shared is not held.',
  job_triggers: "Jobs' triggers were not read, so a copy that starts a job is not held.",
} satisfies Partial<Record<Feature, string>>;

/** Adds, to what each source cannot show of use, the holds that it could not check. */
export async function withUncheckedHolds(
  view: View,
  sources: UsageVisibility[],
): Promise<UsageVisibility[]> {
  const features = Object.keys(LOSSES) as (keyof typeof LOSSES)[];
  const completed: UsageVisibility[] = [];

  for (const each of sources) {
    const unread = await unreadFeatures(view, each.source, features);
    const spots = features
      .filter((feature) => unread.includes(feature))
      .map((name) => LOSSES[name]);

    completed.push({ ...each, blind_spots: [...each.blind_spots, ...spots] });
  }

  return completed;
}
