import type { TableActivity } from '../../../model/lineage.js';
import type { View } from '../../../store/schema.js';
import { putVersions } from '../../../store/versions.js';
import { readByKey, visible } from '../../../store/visible.js';

export async function putActivity(
  view: View,
  tables: { key: string; activity: TableActivity }[],
): Promise<void> {
  await putVersions(
    view,
    { table: 'table_activity' },
    tables.map(({ key, activity }) => ({ key, content: activity, consumers: activity.consumers })),
  );
}

export function readActivity(view: View, keys: string[]): Promise<Map<string, TableActivity>> {
  return readByKey(view, 'table_activity', keys);
}

/** The number of consumers of each table that has any. */
export async function readAllConsumers(view: View): Promise<Map<string, number>> {
  const rows = await visible(view, 'table_activity')
    .select(['key', 'consumers'])
    .where('consumers', '>', 0)
    .execute();

  return new Map(rows.map((row) => [row.key, row.consumers]));
}
