import type { Probe } from '../model/probe.js';
import type { View } from '../store/schema.js';

/** What a run found when it first asked a source, or why it could not ask. */
export type PinnedProbe = { probe: Probe } | { problem: string };

/** Only the first probe is stored, even if two attempts ask at once. Returns whether this was it. */
export async function pinProbe(
  { db, run }: View,
  source: string,
  pinned: PinnedProbe,
): Promise<boolean> {
  const result = await db
    .insertInto('probe')
    .values({ run, source, body: JSON.stringify(pinned) })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();

  return result.numInsertedOrUpdatedRows === 1n;
}

export async function replaceProbe({ db, run }: View, source: string, probe: Probe): Promise<void> {
  await db
    .updateTable('probe')
    .set({ body: JSON.stringify({ probe } satisfies PinnedProbe) })
    .where((row) => row.and({ run, source }))
    .execute();
}

export async function readProbe(
  { db, run }: View,
  source: string,
): Promise<PinnedProbe | undefined> {
  const row = await db
    .selectFrom('probe')
    .select('body')
    .where('run', '=', run)
    .where('source', '=', source)
    .executeTakeFirst();

  return row && (JSON.parse(row.body) as PinnedProbe);
}
