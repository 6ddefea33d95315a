import type { TableActivity } from '../../../model/lineage.js';
import { inBatches } from '../../../store/batches.js';
import type { View } from '../../../store/schema.js';
import { putVersions, visibleAt } from '../../../store/versions.js';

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

export async function readActivity(
  { db, run }: View,
  keys: string[],
): Promise<Map<string, TableActivity>> {
  const rows = await inBatches(keys, (batch) =>
    db
      .selectFrom('table_activity')
      .select(['key', 'body'])
      .where('key', 'in', batch)
      .where(visibleAt(run))
      .execute(),
  );

  return new Map(rows.map((row) => [row.key, JSON.parse(row.body) as TableActivity]));
}

/** How many consumers each table has, of those that have any. */
export async function readAllConsumers({ db, run }: View): Promise<Map<string, number>> {
  const rows = await db
    .selectFrom('table_activity')
    .select(['key', 'consumers'])
    .where('consumers', '>', 0)
    .where(visibleAt(run))
    .execute();

  return new Map(rows.map((row) => [row.key, row.consumers]));
}
