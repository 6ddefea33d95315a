import type { Meter, Spending } from '../../../model/lineage-quota.js';
import { readMeta, writeMeta } from '../../../store/meta.js';
import type { Db } from '../../../store/schema.js';

// Calls that a run has made stay made when it is rolled back, so these rows have no versions.

export async function readSpending(db: Db, host: string, meter: Meter): Promise<Spending> {
  return JSON.parse((await readMeta(db, nameOf(host, meter))) ?? '[]') as Spending;
}

export function writeSpending(
  db: Db,
  host: string,
  meter: Meter,
  spending: Spending,
): Promise<void> {
  return writeMeta(db, nameOf(host, meter), JSON.stringify(spending));
}

function nameOf(host: string, meter: Meter): string {
  return `lineage calls: ${host} ${meter}`;
}
