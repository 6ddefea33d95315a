import type { Meter, Spending } from '../../../model/lineage-quota.js';
import { readMeta, writeMeta } from '../../../store/meta.js';
import type { Db } from '../../../store/schema.js';

// Rolling a run back does not give its calls back, so these rows are not versioned.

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
