import type { TableActivity } from '../model/lineage.js';
import { inBatches } from './batches.js';
import type { View } from './schema.js';
import { putVersions, visibleAt } from './versions.js';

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

export async function hasAnyConsumer({ db, run }: View): Promise<boolean> {
  const row = await db
    .selectFrom('table_activity')
    .select('id')
    .where('consumers', '>', 0)
    .where(visibleAt(run))
    .limit(1)
    .executeTakeFirst();

  return row !== undefined;
}
