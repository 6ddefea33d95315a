import { sql } from 'kysely';
import type { InventoryKind } from '../model/inventory.js';
import type { RunCounts } from '../model/run.js';
import type { View } from '../store/schema.js';
import { visible } from '../store/visible.js';

const ROWS = sql<number>`count(*)`.as('rows');
const COLUMNS = sql<number>`coalesce(sum(column_count), 0)`.as('columns');

/** The size of the whole map, whichever sources it came from. */
export async function countEstate(view: View): Promise<RunCounts> {
  const tables = await countObjects(view, 'tables');
  const edges = await visible(view, 'edge').select([ROWS, COLUMNS]).executeTakeFirstOrThrow();
  const groups = await visible(view, 'duplicate_group').select(ROWS).executeTakeFirstOrThrow();

  return {
    catalogs: (await countObjects(view, 'catalogs')).rows,
    schemas: (await countObjects(view, 'schemas')).rows,
    tables: tables.rows,
    columns: tables.columns,
    edges: edges.rows,
    column_edges: edges.columns,
    duplicate_groups: groups.rows,
  };
}

/** An object that two sources report counts once. */
function countObjects(view: View, kind: InventoryKind): Promise<{ rows: number; columns: number }> {
  const objects = visible(view, 'inventory')
    .select(({ fn }) => fn.max('column_count').as('column_count'))
    .where('kind', '=', kind)
    .groupBy('key');

  return view.db
    .selectFrom(objects.as('objects'))
    .select([ROWS, COLUMNS])
    .executeTakeFirstOrThrow();
}
