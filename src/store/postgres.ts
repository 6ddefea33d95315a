import { PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import type { StoreDialect } from './dialect.js';
import { escapeText } from './escaped-text.js';
import { tablesWith } from './schema.js';

/** Any number would do, as long as every release uses the same one. */
const MIGRATION_LOCK = 0x6c616b65;

/** A worker that freezes inside a transaction would otherwise hold off a takeover for ever. */
const IDLE_TRANSACTION_TIMEOUT_MS = 60_000;

/** TLS is set in the URL, with `sslmode`, `sslrootcert`, `sslcert` and `sslkey`. */
export function postgresDialect(url: string): StoreDialect {
  const { host, pathname } = new URL(url);
  const pool = createPool(url);

  return {
    label: `postgres://${host}${pathname}`,
    engine: 'postgres',
    kysely: new PostgresDialect({ pool, onCreateConnection: escapeText }),
    text: sql`text collate "C"`,
    id: { type: 'bigint', define: (column) => column.generatedAlwaysAsIdentity().primaryKey() },
    isBusy: () => pool.totalCount > pool.idleCount,

    async hasTable(db, name) {
      const found = await sql`
        select 1 from pg_tables where schemaname = current_schema() and tablename = ${name}
      `.execute(db);

      return found.rows.length > 0;
    },

    async lockMigrations(transaction) {
      await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(transaction);
    },

    // Unlike a shared lock on a row, this one queues, so a takeover cannot be kept waiting for ever.
    async lockShared(transaction, table) {
      await sql`lock table ${sql.id(table)} in share mode`.execute(transaction);
    },

    async vacuum(db) {
      // A vacuum locks what it rewrites, so it is kept off any table that is not ours.
      const tables = tablesWith().map((name) => sql.id(name));

      await sql`vacuum (full, analyze) ${sql.join(tables)}`.execute(db);
    },

    // Only the server's administrator can empty its log.
    async emptyLog() {},
  };
}

function createPool(url: string): pg.Pool {
  // Times, counts and sums come back as text by default. All of ours fit a double.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);

  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'lakemap',
    connectionTimeoutMillis: 15_000,
    idle_in_transaction_session_timeout: IDLE_TRANSACTION_TIMEOUT_MS,
    keepAlive: true,
    types,
  });

  // A dropped connection is an event, which would end the process. The next query reports it.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));

  return pool;
}
