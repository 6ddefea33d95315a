import { existsSync } from 'node:fs';
import { Kysely, sql } from 'kysely';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sampleEstate } from '../../src/demo/sample-estate.js';
import { copyStore } from '../../src/store/copy.js';
import { writeMeta } from '../../src/store/meta.js';
import { initial } from '../../src/store/migrations/001-initial.js';
import { postgresDialect } from '../../src/store/postgres.js';
import { openStore } from '../../src/store/store.js';
import { estateOf, RECENTLY, twinEstate } from '../support/estates.js';
import { FakeReceiver } from '../support/fake-receiver.js';
import { PASSWORD, usePostgres } from '../support/postgres.js';
import { run, start } from '../support/processes.js';
import { harvested, Project } from '../support/project.js';
import { Scenario } from '../support/scenario.js';
import { until } from '../support/scratch.js';
import { useTemporal } from '../support/temporal.js';

const postgres = usePostgres();
const temporal = useTemporal();

/** The same config, with another home and the store at `url`. */
function movedTo(url, project) {
  const moved = new Project({ ...project.env, LAKEMAP_STORE: url });
  moved.configFile = project.configFile;

  return moved;
}

async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();

  return (await client.query(text).finally(() => client.end())).rows;
}

const tablesAt = (url) => query(url, "select tablename from pg_tables where schemaname = 'public'");

async function rowsOf({ db }, table) {
  const { rows } = await sql`select * from ${sql.id(table)}`.execute(db);

  return rows
    .filter(({ name }) => name !== 'store_id')
    .map(JSON.stringify)
    .sort();
}

/** Goes by the tables that the store really has, so that it covers one that is added later. */
async function fillEveryTable({ db }, count) {
  const tables = await db.introspection.getTables();

  for (const { name, columns } of tables) {
    const rows = Array.from({ length: count }, (_, index) => {
      const sample = ({ dataType, isNullable, isAutoIncrementing }) => {
        if (isNullable && !isAutoIncrementing && index % 2) return null;
        if (/text/i.test(dataType)) return `${name} ${index} '"\\ é😀\n`;

        return (/bigint/i.test(dataType) ? 2 ** 50 : 0) + 3 * index + 1;
      };

      return Object.fromEntries(columns.map((column) => [column.name, sample(column)]));
    });

    await db.insertInto(name).values(rows).execute();
  }

  return tables;
}

test('every row of every table is copied, and no id is given out again', async () => {
  const project = new Project();
  const url = await postgres.newDatabase();
  const source = await project.store();
  const tables = await fillEveryTable(source, 1100);

  const { rows: numbered } = await sql`select name from sqlite_sequence`.execute(source.db);
  const highestId = 3 * 1099 + 1;
  for (const { name } of numbered)
    await source.db.deleteFrom(name).where('id', '=', highestId).execute();

  const report = await project.json('store', 'copy', url);
  const target = await movedTo(url, project).store();

  expect(report.tables.map(({ table }) => table).sort()).toEqual(
    tables.map(({ name }) => name).sort(),
  );
  expect(report.tables).toContainEqual({ table: 'dismissal', rows: 1100 });
  expect(target.id).not.toBe(source.id);

  for (const { name } of tables)
    expect(await rowsOf(target, name)).toEqual(await rowsOf(source, name));

  expect(numbered.map(({ name }) => name)).toContain('ledger');
  for (const { name } of numbered) {
    expect(
      await query(url, `select nextval(pg_get_serial_sequence('${name}', 'id'))::int`),
    ).toEqual([{ nextval: highestId + 1 }]);
  }
});

test('the map, its history, dismissals and decisions are the same, and nothing is published again', async () => {
  const receiver = await FakeReceiver.start();
  const project = new Project(temporal.env).useExport({}, { sinks: [receiver.sink] });

  await project.harvest(sampleEstate(RECENTLY));
  await project.harvest(sampleEstate(RECENTLY).table('school.gold.second', ['id int']));

  const [{ group_id }] = await project.json('duplicates');
  await project.cli('dismiss', String(group_id), '--reason', 'Kept for the audit');
  await project.cli('decide', 'sandbox.census.pupils', 'approved');
  const { sent } = await project.publish();

  const url = await postgres.newDatabase();
  const moved = movedTo(url, project);

  // Any command creates the tables, and that must not stand in the way.
  expect(await moved.json('tables')).toEqual([]);

  const fromEnvironment = movedTo(url, project);
  fromEnvironment.home = project.home;
  const { code, stdout, stderr } = await fromEnvironment.cli('store', 'copy');

  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/^Copied [\d,]+ rows to postgres:\/\/127\.0\.0\.1:/);

  expect(await moved.map()).toEqual(await project.map());
  expect(await moved.json('dismiss')).toMatchObject([{ rationale: 'Kept for the audit' }]);
  expect(await moved.json('decide')).toMatchObject([{ decision: 'approved', state: 'waiting' }]);
  expect((await moved.cli('decide', 'sandbox.census.pupils', 'keep')).code).toBe(0);
  expect((await moved.cli('decide', 'sandbox.census.pupils', '--undo')).stderr).toMatch(
    /taken back/,
  );
  for (const command of ['runs', 'diff', 'dismiss', 'unused']) {
    expect(await moved.json(command)).toEqual(await project.json(command));
  }

  expect(sent).toBeGreaterThan(10);
  expect(await moved.publish()).toMatchObject({ sent: 0, unchanged: sent, retracted: 0 });
  expect(receiver.requests).toBe(sent);

  project.writeExport(sampleEstate(RECENTLY).table('school.gold.third', ['id int']));
  expect((await run(moved, 'harvest')).json).toMatchObject({
    run: 3,
    status: 'complete',
    sinks: [{ sent: 1, retracted: 1 }],
  });
});

test('a live run is refused. Once it is killed it is copied, and carries on from its checkpoints', async () => {
  const scenario = await Scenario.create(temporal.env);
  const url = await postgres.newDatabase();
  const gate = scenario.gate('edges', 6);
  const harvest = start(scenario.project, 'harvest');

  await gate.reached();
  expect(await scenario.project.cli('store', 'copy', url)).toMatchObject({
    code: 4,
    stderr: expect.stringMatching(/^Skipped\. The workflow harvest-\S+ is writing to the store/),
  });
  expect(await tablesAt(url)).toEqual([]);

  await harvest.kill();
  gate.open();
  expect((await scenario.project.cli('store', 'copy', url)).code).toBe(0);

  scenario.project = movedTo(url, scenario.project);
  expect((await run(scenario.project, 'harvest')).json).toMatchObject({ run: 1, resumed: true });
  await scenario.expectUndisturbed({ spare: 2 });
});

test('a live publish is refused', async () => {
  const receiver = await FakeReceiver.start();
  const project = new Project(temporal.env).useExport({}, { sinks: [receiver.sink] });

  await project.harvest(estateOf('c.s.t'));
  receiver.intercept = () => new Promise(() => {});
  start(project, 'publish');
  await until('the sink is being called', () => receiver.requests > 0);

  expect((await project.cli('store', 'copy', await postgres.newDatabase())).code).toBe(4);
});

describe('nothing is copied', () => {
  test('to a database that holds a used store, or other tables', async () => {
    const { project } = await harvested(twinEstate(2));
    const [used, foreign] = [await postgres.newDatabase(), await postgres.newDatabase()];
    const other = new Project({ LAKEMAP_STORE: used });

    await other.harvest(estateOf('c.s.theirs'));
    await query(foreign, 'create table orders (id int)');

    expect(await project.cli('store', 'copy', used)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is not empty: it holds a store that has been used'),
    });
    expect(await project.cli('store', 'copy', foreign)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is not empty: it has the table orders'),
    });
    expect(await other.tableNames()).toEqual(['c.s.theirs']);
    expect(await tablesAt(foreign)).toEqual([{ tablename: 'orders' }]);
  });

  test('if a late table fails, and the same command works once that is mended', async () => {
    const { project } = await harvested(twinEstate(2));
    const url = await postgres.newDatabase();
    const { db } = await project.store();

    await db.updateTable('step').set({ rows: 'many' }).execute();
    expect(await project.cli('store', 'copy', url)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/invalid input syntax.*Nothing was copied/),
    });
    expect(await tablesAt(url)).toEqual([]);

    await db.updateTable('step').set({ rows: 0 }).execute();
    expect((await project.cli('store', 'copy', url)).code).toBe(0);
  });

  test('if something writes to the source meanwhile', async () => {
    const { project } = await harvested(twinEstate(2));
    const url = await postgres.newDatabase();
    const source = await openStore({ home: project.home });
    onTestFinished(() => source.close());

    const write = async () => writeMeta((await project.store()).db, 'late', 'write');

    await expect(copyStore(source.db, url, write)).rejects.toThrow('wrote to the store during');
    expect(await tablesAt(url)).toEqual([]);
  });

  test('from a home with no store, which is not created', async () => {
    const project = new Project();

    expect((await project.cli('store', 'copy', await postgres.newDatabase())).code).toBe(2);
    expect(existsSync(project.home)).toBe(false);
  });
});

test('the password is never printed', async () => {
  const { project } = await harvested(estateOf('c.s.t'));
  const url = await postgres.newDatabase();

  const attempts = [
    [2, 'store', url],
    [2, 'store', 'copy'],
    [2, 'store', 'copy', `--to=${url}`],
    [2, 'store', 'copy', project.home, url],
    [2, 'store', 'copy', url.replace('postgres:', 'mysql:')],
    [2, 'store', 'copy', url.replace(PASSWORD, 'a/marker#')],
    [1, 'store', 'copy', url.replace(PASSWORD, 'wrong-marker')],
    [1, 'store', 'copy', postgres.urlOf('nowhere')],
    [1, 'store', 'copy', `${url}?sslrootcert=${project.folder}/absent.pem`],
    [0, 'store', 'copy', `${url.replace(`:${PASSWORD}`, '')}?password=${PASSWORD}`],
    [2, 'store', 'copy', url],
  ];

  for (const [expected, ...args] of attempts) {
    const { code, stdout, stderr } = await project.cli(...args);

    expect(code, stderr).toBe(expected);
    expect(stdout + stderr).not.toMatch(/marker|not expected/);
  }
});

test('a store that 0.1.0 created and never used counts as empty', async () => {
  const { project } = await harvested(estateOf('c.s.t'));
  const url = await postgres.newDatabase();
  const dialect = postgresDialect(url);
  const target = new Kysely({ dialect: dialect.kysely });

  await initial(target, dialect);
  await writeMeta(target, 'format', '1');
  await target.destroy();
  await copyStore((await project.store()).db, url, async () => {});

  expect(await movedTo(url, project).tableNames()).toEqual(['c.s.t']);
});
