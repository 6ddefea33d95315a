import { type ColumnDefinitionBuilder, sql } from 'kysely';
import type { StoreDialect } from '../../dialect.js';
import type { Format1 } from './rows.js';

/** What makes reports quick. Until the next harvest fills it, they give the same answers more slowly. */
export async function addPrecomputed(db: Format1, { id, text }: StoreDialect): Promise<void> {
  const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

  await db.schema
    .createTable('precomputed')
    .addColumn('id', id.type, id.define)
    .addColumn('opened_run', 'integer', required)
    .addColumn('closed_run', 'integer')
    .addColumn('key', text, required)
    .addColumn('hash', text, required)
    .addColumn('body', text, required)
    .execute();

  await sql`create index inventory_views on inventory (kind, key)
    where table_type in ('VIEW', 'MATERIALIZED_VIEW', 'METRIC_VIEW')`.execute(db);
}
