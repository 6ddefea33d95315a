import type { ColumnDefinitionBuilder } from 'kysely';
import type { StoreDialect } from '../../dialect.js';
import type { Format1 } from './rows.js';

/** The next harvest fills it. Until then `impact` gives the same answers, more slowly. */
export async function addImpactGraph(db: Format1, { id, text }: StoreDialect): Promise<void> {
  const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

  await db.schema
    .createTable('impact_graph')
    .addColumn('id', id.type, id.define)
    .addColumn('opened_run', 'integer', required)
    .addColumn('closed_run', 'integer')
    .addColumn('key', text, required)
    .addColumn('hash', text, required)
    .addColumn('body', text, required)
    .execute();
}
