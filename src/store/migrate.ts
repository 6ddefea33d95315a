import { LakemapError } from '../model/errors.js';
import type { StoreDialect } from './dialect.js';
import { readMeta, writeMeta } from './meta.js';
import { initial } from './migrations/001-initial.js';
import { TO_FORMAT_2 } from './migrations/002/index.js';
import type { Db } from './schema.js';

/** A store's format is the number of migrations that it has had. Never change a released one. */
export const MIGRATIONS = [[initial], TO_FORMAT_2];

const PROGRESS_INTERVAL_MS = 5000;

export const STORE_FORMAT = MIGRATIONS.length;

/** Tables that only an earlier format has. */
export const DROPPED_TABLES = ['ledger_met', 'table_activity'];

/**
 * The rows that a migration replaces may hold secrets. A vacuum erases them, but cannot run in the
 * migration's transaction, so the store notes that one is due.
 */
const VACUUM = 'vacuum';

/**
 * Kysely's own migrator takes neither a lock nor a transaction on SQLite. Here a kill leaves the
 * store in the format it had, and two processes can start at once.
 */
export async function migrate(
  db: Db,
  dialect: StoreDialect,
  announce: (message: string) => void = () => {},
): Promise<void> {
  let stage = 'waiting for another process';
  let hasAnnounced = false;

  // A small store is done before the first message.
  const timer = setInterval(() => {
    if (!hasAnnounced) announce('Upgrading the store. If this is interrupted, nothing is lost.');
    announce(`Upgrading: ${stage}.`);
    hasAnnounced = true;
  }, PROGRESS_INTERVAL_MS);

  try {
    if ((await readFormat(db, dialect)) < STORE_FORMAT) {
      await db.transaction().execute(async (transaction) => {
        await dialect.lockMigrations(transaction);
        await applyMigrations(transaction, dialect, (done, total) => {
          stage = `step ${done + 1} of ${total}`;
        });
      });
    }

    if ((await readMeta(db, VACUUM)) === 'due') {
      stage = 'erasing the replaced rows';
      if (hasAnnounced) announce(`Upgrading: ${stage}.`);

      await dialect.vacuum(db);
      await dialect.emptyLog(db);
      await writeMeta(db, VACUUM, 'done');
    }
  } finally {
    clearInterval(timer);
  }
}

/** The transaction must hold the dialect's lock. */
export async function applyMigrations(
  transaction: Db,
  dialect: StoreDialect,
  onStep: (done: number, total: number) => void = () => {},
): Promise<void> {
  const format = await readFormat(transaction, dialect);
  const steps = MIGRATIONS.slice(format).flat();

  for (const [done, step] of steps.entries()) {
    onStep(done, steps.length);
    await step(transaction, dialect);
  }

  if (format > 0 && format < STORE_FORMAT) await writeMeta(transaction, VACUUM, 'due');
  await writeMeta(transaction, 'format', String(STORE_FORMAT));
}

async function readFormat(db: Db, dialect: StoreDialect): Promise<number> {
  if (!(await dialect.hasTable(db, 'meta'))) return 0;

  const format = Number(await readMeta(db, 'format'));
  if (format <= STORE_FORMAT) return format;
  if (Number.isNaN(format)) throw new Error('its meta table is not that of a lakemap store');

  throw new LakemapError(
    'invalid',
    `The store at ${dialect.label} was written by a newer lakemap: it has format ${format}, and this release reads up to ${STORE_FORMAT}. Upgrade lakemap. The store has not been changed.`,
  );
}
