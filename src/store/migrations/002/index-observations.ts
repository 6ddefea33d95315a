import type { Format1 } from './rows.js';

/**
 * Lets a harvest find the observations that it must look at, without reading the others. Those of
 * format 1 count as recent until they are next written, which only costs time.
 */
export async function indexObservations(db: Format1): Promise<void> {
  await db.schema
    .alterTable('observation')
    .addColumn('newest_seen', 'bigint', (column) =>
      column.notNull().defaultTo(Number.MAX_SAFE_INTEGER),
    )
    .execute();

  await db.schema
    .createIndex('observation_by_origin')
    .on('observation')
    .columns(['origin', 'id'])
    .execute();
}
