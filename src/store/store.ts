import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Kysely } from 'kysely';
import { makeHomePrivate } from '../config/home.js';
import { fullDiskError, isDiskFull } from '../files/disk.js';
import { createPrivateFile, PRIVATE_FOLDER } from '../files/private-files.js';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import type { StoreDialect } from './dialect.js';
import { readMeta } from './meta.js';
import { migrate } from './migrate.js';
import type { Db, Tables } from './schema.js';
import { explainFault } from './sqlite-faults.js';

export interface Store {
  db: Db;
  /** Tells a worker that a run belongs to another store. */
  id: string;
  label: string;
  engine: StoreDialect['engine'];
  lockShared: StoreDialect['lockShared'];
  isBusy: StoreDialect['isBusy'];
  /** Leaves no deleted row in SQLite's files. */
  eraseDeleted(): Promise<void>;
  close(): Promise<void>;
}

export interface StoreAddress {
  home: string;
  /** A PostgreSQL URL. Without one, the store is a SQLite file in the home folder. */
  url?: string | undefined;
  /** Told how a long upgrade is going. */
  announce?: (message: string) => void;
}

export function sqlitePath(home: string): string {
  return join(home, 'store.db');
}

/** Opens the store, and creates or migrates it first if need be. */
export async function openStore({ home, url, announce }: StoreAddress): Promise<Store> {
  if (url !== undefined) {
    makeHomePrivate(home);

    const { postgresDialect } = await import('./postgres.js');

    return open(
      postgresDialect(url),
      'Check the address, password and TLS settings in `store`.',
      announce,
    );
  }

  prepareHome(home);

  return openSqlite(sqlitePath(home), announce);
}

/** For commands that only read: a home with no store reads as empty, and is not created. */
export function openStoreToRead(address: StoreAddress): Promise<Store> {
  const exists = address.url !== undefined || existsSync(sqlitePath(address.home));

  return exists ? openStore(address) : openSqlite(':memory:');
}

function prepareHome(home: string): void {
  try {
    mkdirSync(home, { recursive: true, mode: PRIVATE_FOLDER });
    makeHomePrivate(home);
    createPrivateFile(sqlitePath(home));
  } catch (error) {
    if (isDiskFull(error)) throw fullDiskError(home);

    throw new LakemapError(
      'usage',
      `Cannot use ${home} as the home folder (${messageOf(error)}). Choose another with --home.`,
    );
  }
}

async function openSqlite(path: string, announce?: StoreAddress['announce']): Promise<Store> {
  const { sqliteDialect } = await import('./sqlite.js');

  return open(
    sqliteDialect(path),
    'Restore it from a backup, or choose another folder with --home.',
    announce,
  );
}

async function open(
  dialect: StoreDialect,
  cure: string,
  announce: StoreAddress['announce'],
): Promise<Store> {
  const db = new Kysely<Tables>({ dialect: dialect.kysely });

  try {
    await migrate(db, dialect, announce);

    const id = (await readMeta(db, 'store_id')) ?? '';

    return {
      db,
      id,
      label: dialect.label,
      engine: dialect.engine,
      lockShared: dialect.lockShared,
      isBusy: dialect.isBusy,
      eraseDeleted: () => dialect.emptyLog(db),
      close: () => db.destroy(),
    };
  } catch (error) {
    await db.destroy().catch(() => {});
    if (error instanceof LakemapError) throw error;

    const fault = explainFault(error, dialect.label);
    if (fault) throw fault;

    const cause = messageOf(error) || codeOf(error);
    throw new LakemapError(
      'invalid',
      `Cannot open the store at ${dialect.label} (${cause}). ${cure}`,
    );
  }
}
