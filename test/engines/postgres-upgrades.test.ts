import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Kysely, sql } from 'kysely';
import { MIGRATIONS } from '../../src/store/migrate.js';
import { postgresDialect } from '../../src/store/postgres.js';
import { bytesUnder } from '../support/leaky-estate.js';
import { usePostgres } from '../support/postgres.js';
import { Project } from '../support/project.js';
import { describeUpgrades } from '../upgrades/stores-suite.js';

const postgres = usePostgres();

/** The tables as the release's migrations make them, with the rows of a recorded SQLite store. */
async function loadRecorded(url, dump) {
  const recorded = new Database(':memory:').exec(readFileSync(dump, 'utf8'));
  const dialect = postgresDialect(url);
  const db = new Kysely({ dialect: dialect.kysely });

  const format = recorded.prepare("select value from meta where name = 'format'").pluck().get();

  for (const step of MIGRATIONS.slice(0, Number(format)).flat()) await step(db, dialect);

  const tables = "select name from sqlite_master where type = 'table' and name not like 'sqlite_%'";

  for (const name of recorded.prepare(tables).pluck().all()) {
    const rows = recorded.prepare(`select * from "${name}"`).all();
    const table = sql.id(name);

    await sql`delete from ${table}`.execute(db);
    await sql`
      insert into ${table} overriding system value
      select * from json_populate_recordset(null::${table}, ${JSON.stringify(rows)})
    `.execute(db);
  }

  for (const { name, seq } of recorded.prepare('select * from sqlite_sequence').all()) {
    await sql`alter table ${sql.id(name)} alter id restart with ${sql.lit(seq + 1)}`.execute(db);
  }

  await db.destroy();
}

describeUpgrades({
  async restore(dump) {
    const project = new Project({ LAKEMAP_STORE: await postgres.newDatabase() });

    mkdirSync(project.exportFolder);
    await loadRecorded(project.env.LAKEMAP_STORE, dump);

    return project;
  },

  async bytesOf({ env }) {
    await postgres.query('checkpoint');

    const [{ folder, oid }] = await postgres.query(`
      select current_setting('data_directory') as folder, oid from pg_database
      where datname = '${env.LAKEMAP_STORE.split('/').at(-1)}'`);

    return bytesUnder(join(folder, 'base', String(oid)));
  },
});
