import { difference } from 'es-toolkit/array';
import { Kysely, sql } from 'kysely';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import type { StoreDialect } from './dialect.js';
import { readMeta, writeMeta } from './meta.js';
import { applyMigrations, DROPPED_TABLES } from './migrate.js';
import { postgresDialect } from './postgres.js';
import { type Db, type Tables, tablesWith, withColumns } from './schema.js';

export interface CopiedTable {
  table: string;
  rows: number;
}

export interface Copy {
  /** Where it is, with no password. */
  target: string;
  tables: CopiedTable[];
}

type Row = Record<string, string | number | null>;

/** A batch ends at either limit, since one row can hold a table of 10,000 columns. */
const BATCH_ROWS = 500;
const BATCH_CHARACTERS = 4_000_000;

/**
 * Copies a SQLite store to PostgreSQL in one transaction, which creates the tables too, so a failure
 * leaves nothing. `checkIdle` throws if a run is live. Any write from that call on undoes the copy.
 */
export async function copyStore(
  source: Db,
  url: string,
  checkIdle: () => Promise<void>,
): Promise<Copy> {
  const checkUnchanged = await watchForWrites(source);
  await checkIdle();

  const dialect = postgresDialect(url);
  const postgres = new Kysely<Tables>({ dialect: dialect.kysely });

  try {
    return await postgres.transaction().execute(async (target) => {
      const names = await claimEmptyStore(target, dialect);
      const storeId = (await readMeta(target, 'store_id')) ?? '';
      const tables: CopiedTable[] = [];

      for (const table of names) {
        tables.push({ table, rows: await copyTable(source, target, table) });
        await checkUnchanged();
      }

      // With an id of its own, the copy's runs are refused by a worker that was left on SQLite.
      await writeMeta(target, 'store_id', storeId);
      await continueIds(source, target, names);
      await checkUnchanged();

      return { target: dialect.label, tables };
    });
  } catch (error) {
    if (error instanceof LakemapError) throw error;

    throw new LakemapError(
      'invalid',
      `Cannot copy the store to ${dialect.label} (${messageOf(error) || codeOf(error)}). Nothing was copied. Check the address, the password, and that the user may create tables there.`,
    );
  } finally {
    await postgres.destroy();
  }
}

/** SQLite's `data_version` moves whenever another connection commits. */
async function watchForWrites(source: Db): Promise<() => Promise<void>> {
  const readVersion = async (): Promise<number | undefined> =>
    (await sql<{ data_version: number }>`pragma data_version`.execute(source)).rows[0]
      ?.data_version;

  const first = await readVersion();

  return async () => {
    if ((await readVersion()) === first) return;

    throw new LakemapError(
      'invalid',
      'Something wrote to the store during the copy, so nothing was copied. Stop its workers and its web app, and copy again.',
    );
  };
}

/**
 * Creates and locks the target's tables, and returns their names.
 * A store that has never had a run counts as empty,
 * since any command that is pointed at a database creates one.
 */
async function claimEmptyStore(target: Db, dialect: StoreDialect): Promise<string[]> {
  const notEmpty = (sign: string): LakemapError =>
    new LakemapError(
      'usage',
      `${dialect.label} is not empty: ${sign}. Nothing was copied. Name an empty database or schema.`,
    );

  await dialect.lockMigrations(target);

  const ours = [...tablesWith(), ...DROPPED_TABLES];
  const foreign = (await listTables(target)).find((name) => !ours.includes(name));
  if (foreign !== undefined) throw notEmpty(`it has the table ${foreign}`);

  await applyMigrations(target, dialect);

  const names = await listTables(target);
  await sql`lock table ${sql.join(names.map((name) => sql.id(name)))}`.execute(target);

  for (const name of difference(names, tablesWith({ isSeeded: true }))) {
    const { rows } = await sql`select 1 from ${sql.id(name)} limit 1`.execute(target);
    if (rows.length > 0) throw notEmpty('it holds a store that has been used');
  }

  return names;
}

async function listTables(target: Db): Promise<string[]> {
  const { rows } = await sql<{ tablename: string }>`
    select tablename from pg_tables where schemaname = current_schema() order by tablename
  `.execute(target);

  return rows.map(({ tablename }) => tablename);
}

async function copyTable(source: Db, target: Db, table: string): Promise<number> {
  let count = 0;

  await sql`delete from ${sql.id(table)}`.execute(target);

  for await (const rows of readBatches(source, table)) {
    const columns = Object.keys(rows[0] ?? {}).map((column) => sql.id(column));
    const values = rows.map((row) => sql`(${sql.join(Object.values(row))})`);

    // Ids are kept, since checkpoints and the ledger refer to rows by them.
    await sql`
      insert into ${sql.id(table)} (${sql.join(columns)})
      overriding system value values ${sql.join(values)}
    `.execute(target);

    count += rows.length;
  }

  // Without statistics, the first queries would be planned as for an empty table.
  await sql`analyze ${sql.id(table)}`.execute(target);

  return count;
}

async function* readBatches(source: Db, table: string): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  let characters = 0;

  for await (const row of withColumns<Row>(source).selectFrom(table).selectAll().stream()) {
    batch.push(row);
    for (const value of Object.values(row)) characters += String(value).length;

    if (batch.length === BATCH_ROWS || characters >= BATCH_CHARACTERS) {
      yield batch;
      batch = [];
      characters = 0;
    }
  }

  if (batch.length > 0) yield batch;
}

/** New ids start after the highest that was ever given, so that a deleted row's id is not reused. */
async function continueIds(source: Db, target: Db, tables: string[]): Promise<void> {
  const { rows } = await sql<{ name: string; seq: number }>`
    select name, seq from sqlite_sequence where name in (${sql.join(tables)})
  `.execute(source);

  for (const { name, seq } of rows) {
    await sql`
      alter table ${sql.id(name)} alter column id restart with ${sql.lit(seq + 1)}
    `.execute(target);
  }
}
