import { sql } from 'kysely';
import { inBatches } from './batches.js';
import { type Db, tablesWith, type Versioned, type View, withColumns } from './schema.js';
import { forgetSeen } from './seen.js';

// Deletes rows as each table's declared retention says.

/** Deletes the versions that no run from the given ones on can see. Call it after `purgeRuns`. */
export async function purgeVersions(
  db: Db,
  oldestRun: { kept: number; inUse: number },
): Promise<void> {
  const closedBy = [
    ['history', oldestRun.kept],
    ['detections', oldestRun.kept],
    ['latest', oldestRun.inUse],
  ] as const;

  for (const [retention, run] of closedBy) {
    for (const table of tablesWith({ retention }))
      await withColumns<Versioned>(db).deleteFrom(table).where('closed_run', '<=', run).execute();
  }

  for (const table of tablesWith({ retention: 'detections' })) {
    await sql`
      delete from ${sql.id(table)} where closed_run is not null
      and not exists (select 1 from run where run.id >= opened_run and run.id < closed_run)
    `.execute(db);
  }

  await purgeStatements(db);
}

/** Deletes the statements that no row cites. */
export async function purgeStatements(db: Db): Promise<void> {
  const cited = tablesWith({ citesStatements: true }).map(
    (table) => sql`select statement_id from ${sql.id(table)}`,
  );
  const unused = sql`select id from statement except ${sql.join(cited, sql` except `)}`;

  await sql`delete from statement where id in (${unused})`.execute(db);
}

/** Deletes runs, with their reports and their finished publications. */
export async function purgeRuns(db: Db, runs: number[]): Promise<void> {
  if (runs.length === 0) return;

  await deleteOfRuns(db, 'report', runs);
  await inBatches(runs, (batch) => db.deleteFrom('run').where('id', 'in', batch).execute());

  await db
    .deleteFrom('publication')
    .where('run', 'not in', db.selectFrom('run').select('id'))
    .where('status', '!=', 'running')
    .execute();
}

/** Deletes all that a run needed only in order to be resumed. */
export async function discardProgress({ db, run }: View): Promise<void> {
  await deleteOfRuns(db, 'progress', [run]);
  await forgetSeen(db, `run ${run}`);
}

async function deleteOfRuns(
  db: Db,
  retention: 'report' | 'progress',
  runs: number[],
): Promise<void> {
  for (const table of tablesWith({ retention })) {
    const deletion = withColumns<{ run: number }>(db).deleteFrom(table);

    await inBatches(runs, (batch) => deletion.where('run', 'in', batch).execute());
  }
}
