import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  SqliteDialect,
  SqliteDriver,
  sql,
} from 'kysely';
import { codeOf } from '../model/errors.js';
import type { StoreDialect } from './dialect.js';

const BUSY_TIMEOUT_MS = 10_000;

/** A plain `begin` that reads first gets SQLITE_BUSY at its first write, whatever the timeout. */
class ImmediateDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }

  /** After some faults, such as a full disk, SQLite has already rolled back. The fault must surface. */
  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    await super.rollbackTransaction(connection).catch(() => {});
  }
}

class ImmediateDialect extends SqliteDialect {
  readonly #path: string;

  constructor(path: string) {
    super({ database: () => connect(path) });
    this.#path = path;
  }

  override createDriver(): Driver {
    return new ImmediateDriver({ database: () => connect(this.#path) });
  }
}

async function connect(path: string): Promise<Database.Database> {
  const database = new Database(path, { timeout: BUSY_TIMEOUT_MS });

  await switchToWal(database);
  database.pragma('synchronous = normal');

  return database;
}

/** The switch ignores the busy timeout, so two processes that open a new store can collide on it. */
async function switchToWal(database: Database.Database): Promise<void> {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;

  for (;;) {
    try {
      database.pragma('journal_mode = wal');
      return;
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || Date.now() > deadline) throw error;
      await sleep(20);
    }
  }
}

export function sqliteDialect(path: string): StoreDialect {
  return {
    label: path,
    kysely: new ImmediateDialect(path),
    text: sql`text`,
    id: { type: 'integer', define: (column) => column.primaryKey().autoIncrement() },

    async hasTable(db, name) {
      const found = await sql`select 1 from sqlite_master where name = ${name}`.execute(db);

      return found.rows.length > 0;
    },

    // Every transaction already holds the write lock.
    async lockMigrations() {},
  };
}
