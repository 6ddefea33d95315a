import { type Expression, type SqlBool, sql } from 'kysely';
import type { InventoryKind } from '../../model/inventory.js';
import type { Db } from '../../store/schema.js';

/** Two runs, in either order. */
export type RunSpan = readonly [number, number];

/** The keys that had a version opened or closed between two runs. No other key can have changed. */
export async function touchedRecords(
  db: Db,
  kind: InventoryKind,
  span: RunSpan,
  limit: number,
): Promise<string[]> {
  const rows = await db
    .selectFrom('inventory')
    .select('key')
    .distinct()
    .where('kind', '=', kind)
    .where(touchedWithin(span))
    .orderBy('key')
    .limit(limit)
    .execute();

  return rows.map((row) => row.key);
}

export async function touchedEdges(db: Db, span: RunSpan, limit: number): Promise<string[]> {
  const rows = await db
    .selectFrom('edge')
    .select(['to_node', 'from_node', 'key'])
    .distinct()
    .where(touchedWithin(span))
    .orderBy('to_node')
    .orderBy('from_node')
    .limit(limit)
    .execute();

  return rows.map((row) => row.key);
}

function touchedWithin(span: RunSpan): Expression<SqlBool> {
  const first = Math.min(...span) + 1;
  const last = Math.max(...span);

  return sql`(opened_run between ${first} and ${last} or closed_run between ${first} and ${last})`;
}
