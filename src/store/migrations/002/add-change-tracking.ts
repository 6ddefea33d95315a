import type { ColumnDefinitionBuilder } from 'kysely';
import type { StoreDialect } from '../../dialect.js';
import type { Format1 } from './rows.js';

/** The history of the statements behind edges, and the alerts that wait to be sent. */
export async function addChangeTracking(db: Format1, { id, text }: StoreDialect): Promise<void> {
  const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

  await db.schema
    .createTable('edge_statement')
    .addColumn('id', id.type, id.define)
    .addColumn('opened_run', 'integer', required)
    .addColumn('closed_run', 'integer')
    .addColumn('key', text, required)
    .addColumn('hash', text, required)
    .addColumn('statement_id', text, required)
    .addColumn('body', text, required)
    .execute();

  await db.schema.createIndex('edge_statement_by_key').on('edge_statement').column('key').execute();

  await db.schema
    .createTable('unsent_alerts')
    .addColumn('run', 'integer', (column) => column.notNull().primaryKey())
    .addColumn('error', text)
    .addColumn('body', text, required)
    .execute();
}
