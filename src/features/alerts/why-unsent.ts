import type { View } from '../../store/schema.js';

/** Undefined unless the last attempt to send a run's alerts failed. */
export async function whyAlertsAreUnsent({ db, run }: View): Promise<string | undefined> {
  const row = await db
    .selectFrom('unsent_alerts')
    .select('error')
    .where('run', '=', run)
    .executeTakeFirst();

  return row?.error ?? undefined;
}
