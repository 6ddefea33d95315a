import type { InventoryKind } from '../../../model/inventory.js';
import type { RunCounts } from '../../../model/run.js';
import type { View } from '../../../store/schema.js';
import { visibleAt } from '../../../store/versions.js';

interface Totals {
  rows: number;
  columns: number | null;
}

/** The size of the whole map, whichever sources it came from. */
export async function countEstate(view: View): Promise<RunCounts> {
  const tables = await countObjects(view, 'tables');
  const edges = await countEdges(view);

  return {
    catalogs: (await countObjects(view, 'catalogs')).rows,
    schemas: (await countObjects(view, 'schemas')).rows,
    tables: tables.rows,
    columns: tables.columns ?? 0,
    edges: edges.rows,
    column_edges: edges.columns ?? 0,
    duplicate_groups: await countGroups(view),
  };
}

/** How many tables have another table upstream. */
export async function countFedNodes({ db, run }: View): Promise<number> {
  const { nodes } = await db
    .selectFrom('edge')
    .select(({ fn }) => fn.count<number>('to_node').distinct().as('nodes'))
    .where('tables_only', '=', 1)
    .where(visibleAt(run))
    .executeTakeFirstOrThrow();

  return nodes;
}

/** An object that two sources report counts once. */
function countObjects({ db, run }: View, kind: InventoryKind): Promise<Totals> {
  const objects = db
    .selectFrom('inventory')
    .select(({ fn }) => fn.max('column_count').as('column_count'))
    .where('kind', '=', kind)
    .where(visibleAt(run))
    .groupBy('key');

  return db
    .selectFrom(objects.as('objects'))
    .select(({ fn }) => [
      fn.countAll<number>().as('rows'),
      fn.sum<number | null>('column_count').as('columns'),
    ])
    .executeTakeFirstOrThrow();
}

function countEdges({ db, run }: View): Promise<Totals> {
  return db
    .selectFrom('edge')
    .select(({ fn }) => [
      fn.countAll<number>().as('rows'),
      fn.sum<number | null>('column_count').as('columns'),
    ])
    .where(visibleAt(run))
    .executeTakeFirstOrThrow();
}

async function countGroups({ db, run }: View): Promise<number> {
  const { rows } = await db
    .selectFrom('duplicate_group')
    .select(({ fn }) => fn.countAll<number>().as('rows'))
    .where(visibleAt(run))
    .executeTakeFirstOrThrow();

  return rows;
}
