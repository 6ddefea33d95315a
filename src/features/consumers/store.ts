import type { Use } from '../../model/consumers.js';
import type { ActivityObservation, ReportedEnd } from '../../model/lineage.js';
import { pagesOf, whereIn } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { bodyHolds, contentOf, visible } from '../../store/visible.js';

/** What one source has seen of one node's use, by one route and under one name or path. */
export interface StoredActivity {
  node: string;
  source: string;
  target: ReportedEnd;
  uses: Use[];
}

const PAGE_SIZE = 1000;
const COLUMNS = ['to_node', 'source', 'body'] as const;

export async function readActivities(
  view: View,
  nodes: Iterable<string>,
): Promise<StoredActivity[]> {
  const activities = visible(view, 'observation')
    .select(COLUMNS)
    .where('from_node', '=', '')
    .orderBy('to_node')
    .orderBy('key');

  return (await whereIn(activities, 'to_node', nodes)).map(toStored);
}

/** Every activity, a page at a time. */
export async function* listActivities(view: View): AsyncGenerator<StoredActivity[]> {
  const activities = visible(view, 'observation')
    .select([...COLUMNS, 'key'])
    .where('from_node', '=', '');

  for await (const { rows } of pagesOf(activities, { to_node: '', key: '' }, PAGE_SIZE))
    yield rows.map(toStored);
}

/** The activities that may include a consumer with this id. It scans them all. */
export async function activitiesMentioning(view: View, id: string): Promise<StoredActivity[]> {
  const rows = await visible(view, 'observation')
    .select(COLUMNS)
    .where('kind', '=', 'activity')
    .where(bodyHolds({ id }))
    .execute();

  return rows.map(toStored);
}

function toStored(row: Record<(typeof COLUMNS)[number], string>): StoredActivity {
  const { target, uses } = contentOf<ActivityObservation>(row);

  return { node: row.to_node, source: row.source, target, uses };
}
