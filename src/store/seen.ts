import { IdSet } from './id-set.js';
import type { Db } from './schema.js';

// An unchanged row is not written again. Its id is added to a list instead, and the rows that are in
// no list at the end are the ones that have gone. Runs do this for versions, and publications for
// the ledger.

export type SeenOwner = `run ${number}` | `publication ${number}`;

export interface SeenList {
  owner: SeenOwner;
  list: string;
}

export async function markSeen(db: Db, list: SeenList, ids: number[]): Promise<void> {
  if (ids.length === 0) return;

  await db
    .insertInto('seen')
    .values({ ...list, ids: JSON.stringify(ids) })
    .execute();
}

export async function readSeen(db: Db, list: SeenList): Promise<IdSet> {
  const pages = await db
    .selectFrom('seen')
    .select('ids')
    .where((row) => row.and(list))
    .execute();

  const seen = new IdSet();
  for (const { ids } of pages) for (const id of JSON.parse(ids) as number[]) seen.add(id);

  return seen;
}

export async function forgetSeen(db: Db, owner: SeenOwner): Promise<void> {
  await db.deleteFrom('seen').where('owner', '=', owner).execute();
}
