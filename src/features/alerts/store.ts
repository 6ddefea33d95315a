import type { Db, View } from '../../store/schema.js';
import type { Alert } from './alert.js';

/** A run's alerts are stored before it commits, and stay until every webhook has had its share. */
export interface UnsentAlerts {
  run: number;
  alerts: Alert[];
  /** Digests of addresses, since a webhook's address is its password. */
  sentTo: string[];
  /** Why the last attempt failed. */
  error: string | null;
}

export async function putUnsentAlerts(
  db: Db,
  { run, error, ...rest }: UnsentAlerts,
): Promise<void> {
  const row = { error, body: JSON.stringify(rest) };

  await db
    .insertInto('unsent_alerts')
    .values({ run, ...row })
    .onConflict((conflict) => conflict.column('run').doUpdateSet(row))
    .execute();
}

/** Those of committed runs, oldest first. */
export async function listUnsentAlerts(db: Db): Promise<UnsentAlerts[]> {
  const committed = db
    .selectFrom('run')
    .select('id')
    .where('status', 'in', ['complete', 'partial']);

  const rows = await db
    .selectFrom('unsent_alerts')
    .selectAll()
    .where('run', 'in', committed)
    .orderBy('run')
    .execute();

  return rows.map(({ run, error, body }) => ({
    run,
    error,
    ...(JSON.parse(body) as Pick<UnsentAlerts, 'alerts' | 'sentTo'>),
  }));
}

export async function deleteUnsentAlerts({ db, run }: View): Promise<void> {
  await db.deleteFrom('unsent_alerts').where('run', '=', run).execute();
}
