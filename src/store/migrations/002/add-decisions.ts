import type { StoreDialect } from '../../dialect.js';
import type { Format1 } from './rows.js';

/** What people have decided about a table, and what comparing its rows has shown. Neither belongs to a run. */
export async function addDecisions(db: Format1, { text }: StoreDialect): Promise<void> {
  for (const table of ['decision', 'row_check']) {
    await db.schema
      .createTable(table)
      .addColumn('id', text, (column) => column.notNull().primaryKey())
      .addColumn('body', text, (column) => column.notNull())
      .execute();
  }
}
