import type { StoreDialect } from '../../dialect.js';
import type { Format1 } from './rows.js';

/**
 * Runs and publications each had a table for the ids that they had seen, and now share one. No row
 * is carried over, since no run or publication of 0.1.0 is ever resumed.
 */
export async function mergeSeenLists(db: Format1, { text }: StoreDialect): Promise<void> {
  await db.schema.dropTable('seen').execute();
  await db.schema.dropTable('ledger_met').execute();

  await db.schema
    .createTable('seen')
    .addColumn('owner', text, (column) => column.notNull())
    .addColumn('list', text, (column) => column.notNull())
    .addColumn('ids', text, (column) => column.notNull())
    .execute();

  await db.schema.createIndex('seen_by_owner_list').on('seen').columns(['owner', 'list']).execute();
}
