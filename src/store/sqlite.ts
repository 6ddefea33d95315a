import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
  sql,
} from 'kysely';
import { codeOf } from '../model/errors.js';
import type { StoreDialect } from './dialect.js';
import { escapeText } from './escaped-text.js';
import { explainFault } from './sqlite-faults.js';

const BUSY_TIMEOUT_MS = 10_000;
const CACHE_KB = 64_000;
const CACHED_STATEMENTS = 64;

/** A table's row is a few kilobytes, and would overflow the default page. */
const PAGE_BYTES = 8192;

/** This is far above the default, so that an index's pages are copied to the file once for many commits. */
const PAGES_PER_CHECKPOINT = 16_000;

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

async function connect(path: string): Promise<SqliteDatabase> {
  const database = new Database(path, { timeout: BUSY_TIMEOUT_MS });

  database.pragma(`page_size = ${PAGE_BYTES}`);
  await switchToWal(database);
  database.pragma('synchronous = normal');
  database.pragma('secure_delete = on');
  database.pragma(`cache_size = -${CACHE_KB}`);
  database.pragma(`wal_autocheckpoint = ${PAGES_PER_CHECKPOINT}`);

  // An insert of many rows keeps a journal of its own, which would go to a file.
  database.pragma('temp_store = memory');

  return withStatementCache(database, path);
}

/** Kysely prepares each statement afresh, and one that inserts 500 rows is slow to prepare. */
function withStatementCache(database: Database.Database, path: string): SqliteDatabase {
  const statements = new Map<string, SqliteStatement>();

  return {
    close: () => database.close(),

    prepare(text) {
      const statement = statements.get(text) ?? prepare(database, text, path);

      // A map keeps the order of insertion, so its first is the one least recently used.
      statements.delete(text);
      statements.set(text, statement);

      const [oldest = ''] = statements.keys();
      if (statements.size > CACHED_STATEMENTS) statements.delete(oldest);

      return statement;
    },
  };
}

function prepare(database: Database.Database, text: string, path: string): SqliteStatement {
  const explained = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      throw explainFault(error, path) ?? error;
    }
  };

  const statement: SqliteStatement = explained(() => database.prepare(text));

  return {
    reader: statement.reader,
    all: (parameters) => explained(() => statement.all(parameters)),
    run: (parameters) => explained(() => statement.run(parameters)),
    iterate: (parameters) => statement.iterate(parameters),
  };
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
  const config = { database: () => connect(path), onCreateConnection: escapeText };
  const createDriver = (): SqliteDriver => new ImmediateDriver(config);

  return {
    label: path,
    engine: 'sqlite',
    kysely: Object.assign(new SqliteDialect(config), { createDriver }),
    text: sql`text`,
    id: { type: 'integer', define: (column) => column.primaryKey().autoIncrement() },

    // Its statements block the thread, so nothing can ask while one runs.
    isBusy: () => false,

    async hasTable(db, name) {
      const found = await sql`select 1 from sqlite_master where name = ${name}`.execute(db);

      return found.rows.length > 0;
    },

    // Every transaction already holds the write lock.
    async lockMigrations() {},
    async lockShared() {},

    async vacuum(db) {
      // The new copy of the store is a temporary one, and may not fit in memory.
      await sql`pragma temp_store = file`.execute(db);
      await sql`vacuum`.execute(db);
      await sql`pragma temp_store = memory`.execute(db);
    },

    async emptyLog(db) {
      await sql`pragma wal_checkpoint(truncate)`.execute(db);
    },
  };
}
