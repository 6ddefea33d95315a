import type { Dismissal } from '../../../model/duplicates.js';
import { noteRevision } from '../../../store/revision.js';
import type { Db } from '../../../store/schema.js';
import { digest } from '../../../text/digest.js';
import { compareText } from '../../../text/phrases.js';

// Dismissals belong to no run, so they need no lease and outlast any rollback.

export async function putDismissal(db: Db, dismissal: Dismissal): Promise<void> {
  const body = JSON.stringify(dismissal);

  await db
    .insertInto('dismissal')
    .values({ id: idOf(dismissal.group_key), body })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ body }))
    .execute();
  await noteRevision(db);
}

export async function deleteDismissal(db: Db, groupKey: string): Promise<void> {
  await db.deleteFrom('dismissal').where('id', '=', idOf(groupKey)).execute();
  await noteRevision(db);
}

/** Newest first. */
export async function listDismissals(db: Db): Promise<Dismissal[]> {
  const rows = await db.selectFrom('dismissal').select('body').execute();

  return rows
    .map((row) => JSON.parse(row.body) as Dismissal)
    .sort((a, b) => compareText(b.dismissed_at, a.dismissed_at));
}

function idOf(groupKey: string): string {
  return digest(groupKey.toLowerCase());
}
