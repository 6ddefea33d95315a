import type { ColumnDefinitionBuilder } from 'kysely';
import type { StoreDialect } from '../../dialect.js';
import type { Format1 } from './rows.js';

/** The checkpoints of a verification, and the scans that must not count as use. */
export async function addVerification(db: Format1, { text }: StoreDialect): Promise<void> {
  const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
  const key = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
    column.notNull().primaryKey();

  await db.schema
    .createTable('verification')
    .addColumn('id', text, key)
    .addColumn('execution', text, required)
    .addColumn('body', text, required)
    .execute();

  await db.schema
    .createTable('verification_pair')
    .addColumn('position', 'integer', key)
    .addColumn('body', text, required)
    .addColumn('result', text)
    .execute();

  await db.schema
    .createTable('own_scan')
    .addColumn('id', text, key)
    .addColumn('body', text, required)
    .execute();
}
