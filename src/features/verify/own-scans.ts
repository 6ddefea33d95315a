import type { OwnScan } from '../../model/row-comparison.js';
import { DAY_MS } from '../../model/time.js';
import { inBatches } from '../../store/batches.js';
import type { Db } from '../../store/schema.js';

/** Longer than a source keeps its logs. */
const KEPT_MS = 400 * DAY_MS;

export async function putOwnScan(db: Db, scan: OwnScan): Promise<void> {
  const body = JSON.stringify(scan);

  await db
    .insertInto('own_scan')
    .values({ id: scan.id, body })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ body }))
    .execute();
}

/** Oldest first. */
export async function listOwnScans(db: Db, since = 0): Promise<OwnScan[]> {
  const rows = await db.selectFrom('own_scan').select('body').execute();

  return rows
    .map((row) => JSON.parse(row.body) as OwnScan)
    .filter(({ to }) => to >= since)
    .sort((a, b) => a.from - b.from);
}

export async function pruneOwnScans(db: Db): Promise<void> {
  const old = (await listOwnScans(db)).flatMap(({ id, to }) =>
    to < Date.now() - KEPT_MS ? id : [],
  );

  await inBatches(old, (ids) => db.deleteFrom('own_scan').where('id', 'in', ids).execute());
}
