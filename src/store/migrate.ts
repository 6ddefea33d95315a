import { LakemapError } from '../model/errors.js';
import type { StoreDialect } from './dialect.js';
import { readMeta, writeMeta } from './meta.js';
import { initial } from './migrations/001-initial.js';
import { toFormat2 } from './migrations/002/index.js';
import type { Db } from './schema.js';

/** A store's format is the number of migrations that it has had. Never change a released one. */
const MIGRATIONS = [initial, toFormat2];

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
export async function migrate(db: Db, dialect: StoreDialect): Promise<void> {
  if ((await readFormat(db, dialect)) < STORE_FORMAT) {
    await db.transaction().execute(async (transaction) => {
      await dialect.lockMigrations(transaction);
      await applyMigrations(transaction, dialect);
    });
  }

  if ((await readMeta(db, VACUUM)) === 'due') {
    await dialect.vacuum(db);
    await dialect.emptyLog(db);
    await writeMeta(db, VACUUM, 'done');
  }
}

/** The transaction must hold the dialect's lock. */
export async function applyMigrations(transaction: Db, dialect: StoreDialect): Promise<void> {
  const format = await readFormat(transaction, dialect);

  for (const migration of MIGRATIONS.slice(format)) await migration(transaction, dialect);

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
