import { LakemapError } from '../model/errors.js';
import type { StoreDialect } from './dialect.js';
import { readMeta, writeMeta } from './meta.js';
import { initial } from './migrations/001-initial.js';
import { toFormat2 } from './migrations/002/index.js';
import type { Db } from './schema.js';

/** A store's format is the number of these that it has had. A released one never changes. */
const MIGRATIONS = [initial, toFormat2];

export const STORE_FORMAT = MIGRATIONS.length;

/**
 * Kysely's own migrator takes neither a lock nor a transaction on SQLite. Here a kill leaves the
 * store in the format it had, and two processes can start at once.
 */
export async function migrate(db: Db, dialect: StoreDialect): Promise<void> {
  if ((await readFormat(db, dialect)) === STORE_FORMAT) return;

  await db.transaction().execute(async (transaction) => {
    await dialect.lockMigrations(transaction);
    await applyMigrations(transaction, dialect);
  });
}

/** The transaction must hold the dialect's lock. */
export async function applyMigrations(transaction: Db, dialect: StoreDialect): Promise<void> {
  for (const migration of MIGRATIONS.slice(await readFormat(transaction, dialect))) {
    await migration(transaction, dialect);
  }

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
