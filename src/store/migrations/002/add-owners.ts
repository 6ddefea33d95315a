import type { StoreDialect } from '../../dialect.js';
import { type Format1, rewriteRows } from './rows.js';

/** Lets a report on access read every table's owner without parsing its columns. */
export async function addOwners(db: Format1, { text }: StoreDialect): Promise<void> {
  await db.schema.alterTable('inventory').addColumn('owner', text).execute();

  await rewriteRows(db, 'inventory', ({ kind, body }) =>
    kind === 'tables' ? { owner: JSON.parse(body).content.owner ?? null } : {},
  );
}
