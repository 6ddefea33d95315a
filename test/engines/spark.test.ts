import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { raw } from 'sql-template-tag';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { sampleEstate } from '../../src/demo/sample-estate.js';
import { addUsage } from '../../src/demo/sample-usage.js';
import { literal } from '../../src/duckdb/quoting.js';
import { collect } from '../../src/model/collections.js';
import { relation, SYSTEM_RELATIONS } from '../../src/sources/databricks/relations.js';
import { WarehouseConnection } from '../../src/sources/databricks/warehouse/connection.js';
import { Tokens } from '../../src/sources/databricks/warehouse/tokens.js';
import {
  ALL_READERS,
  ORDERS,
  readersOf,
  SECRET,
  withConsumers,
} from '../support/consumer-estate.js';
import { DAY, RECENTLY } from '../support/estates.js';
import { run } from '../support/processes.js';
import { Project } from '../support/project.js';
import { makeFolder, removeFolder } from '../support/scratch.js';
import { startBridge } from '../support/spark/bridge.js';
import { startSpark } from '../support/spark/spark.js';
import { statementsOf } from '../support/sql-scripts.js';
import { crashAfter } from '../support/steps.js';
import { loadSystemTables, openDuckDb } from '../support/system-tables.js';
import { TABLE_EXTRAS, tableExtrasOf, withTableExtras } from '../support/table-extras.js';

const AWKWARD_SQL =
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Spark must not expand it either.
  "  -- \"naïve\" '🦆' \\n ${x} :p1\r\nINSERT INTO `eu-prod`.s.`o'brien` SELECT 1;\n";

/** The sample, and what is likeliest to come out differently on two engines. */
function awkwardEstate() {
  return withTableExtras(withConsumers(addUsage(sampleEstate(RECENTLY))))
    .statement(
      "SELECT id FROM `eu-prod`.s.`émigré` WHERE id = 1 AND id <2.5 AND id >= '2026-01-01 10:00'",
      { user: 'a' },
    )
    .statement("SELECT id FROM `eu-prod`.s.`émigré` WHERE id = 22 AND id <3 AND id >= 'x'", {
      user: 'b',
    })
    .statement('/* lakemap */ SELECT id FROM `eu-prod`.s.`émigré`')
    .statement('SELECT id FROM `eu-prod`.s.`émigré`', { more: { execution_status: 'CANCELED' } })
    .table(
      "eu-prod.s.o'brien",
      ['geo.lat double', 'size" struct<kpi:7:score:bigint>', 'back\\slash array < int >'],
      { path: 's3://lake/Leads' },
    )
    .table('eu-prod.s.émigré', ['id bigint'], { comment: 'Line one\nline "two"' })
    .table('eu-prod.s.日本', [], { type: 'FUTURE_KIND' })
    .tag('eu-prod.s.émigré', 'big', '9007199254740993')
    .add('table_privileges', {
      table_catalog: 'school',
      table_schema: 'gold',
      table_name: 'dim_schools',
      grantee: 'data_engineering',
      privilege_type: 'ALL_PRIVILEGES',
      inherited_from: 'CATALOG',
    })
    .event('eu-prod.s.émigré', "eu-prod.s.o'brien", {
      sql: AWKWARD_SQL,
      at: RECENTLY - 2 * DAY,
      columns: [['id', 'geo.lat']],
    })
    .event('eu-prod.s.émigré', 's3a://lake/Leads/day=1', {
      sql: '<Redacted>',
      columns: [['id', 'size"']],
    })
    .event('eu-prod.s.émigré', "eu-prod.s.o'brien", { sql: '\n ' })
    .event('s3://lake/clicks/{d1,d2}', 'eu-prod.s.émigré', { sql: '<REDACTED>' })
    .event('eu-prod.s.日本', 'eu-prod.s.émigré', { more: { direct_access: false } })
    .event('eu-prod.s.émigré', 'eu-prod.s.日本', { more: { direct_access: null } })
    .event('eu-prod.s.日本', "eu-prod.s.o'brien", { at: RECENTLY - 200 * DAY });
}

const folder = makeFolder();
const data = join(folder, 'data');
let spark;
let bridge;

beforeAll(async () => {
  const { connection } = await openDuckDb();
  await loadSystemTables(connection, awkwardEstate());

  for (const name of SYSTEM_RELATIONS) {
    const parts = join(data, relation(name).systemName.replace('system.', ''));

    mkdirSync(parts, { recursive: true });
    await connection.run(`COPY sys_${name} TO ${literal(join(parts, 'part-0.parquet'))}`);
  }

  spark = await startSpark({ data, catalogs: ['system'], scratch: join(folder, 'spark') });
  bridge = await startBridge(spark.port);
});

afterAll(async () => {
  bridge?.close();
  await spark?.stop();
  removeFolder(folder);
});

/** An export is taken to be an admin's. A live reader would have to prove it. */
const AS_ADMIN = { sees_all_grants: true };

async function contentsOf(project) {
  // A relation that a warehouse lacks is unread, where an export does not provide it.
  const tables = (await project.everyTable()).map(({ unread, not_provided, access, ...table }) => ({
    ...table,
    access: access.entries,
  }));

  return {
    ...(await project.map()),
    tables,
    extras: await tableExtrasOf(project),
    queries: await project.json('queries', '--limit', '100'),
  };
}

async function exported(path = data, keys = {}) {
  const project = new Project().useExport({ path, ...keys });
  expect((await run(project, 'harvest')).code).toBe(0);

  return contentsOf(project);
}

test('the whole workflow stores from Spark what it does from the same files as an export', async () => {
  const unmasked = { mask_sql_literals: false };
  const project = new Project().useWarehouse(bridge, { ...AS_ADMIN, ...unmasked });
  const { code, json } = await run(project, 'harvest');

  expect({ code, ...json }).toMatchObject({
    code: 0,
    status: 'complete',
    counts: { tables: 33, edges: 39 },
  });
  expect(json.warnings.map((warning) => warning.code)).toEqual([
    'columns_unknown',

    'statement_text_redacted',
    'statement_unplaced',
    'unknown_table_type',
  ]);

  const contents = await contentsOf(project);

  expect(contents).toEqual(await exported(data, unmasked));
  expect(contents.extras).toMatchObject(TABLE_EXTRAS);
  expect(contents.queries).toContainEqual(
    expect.objectContaining({ tables: ['eu-prod.s.émigré'], runs: 2, distinct_users: 2 }),
  );
  expect(contents.edges).toContainEqual(
    expect.objectContaining({
      target: "eu-prod.s.o'brien",
      sql: AWKWARD_SQL,
      columns: [
        { source: 'id', target: 'geo.lat' },
        { source: 'id', target: 'size"' },
      ],
    }),
  );
  expect(contents.tables.find(({ name }) => name === 'dim_students').permissions).toHaveLength(4);
  expect(contents.tables.find(({ name }) => name === 'émigré').tags).toEqual([
    { name: 'big', value: '9007199254740993' },
  ]);

  const [orders, totals] = contents.tables.filter(({ catalog }) => catalog === 'shop');

  expect(await readersOf(project, ORDERS)).toEqual(ALL_READERS);
  expect(await readersOf(project, totals.full_name)).toEqual(['user di@example.com']);
  expect(orders.read_by.filter(({ kind }) => kind === 'job')).toMatchObject([
    {
      name: 'Export',
      url: 'https://two.example.com/jobs/7?o=2',
      is_deleted: true,
      columns: ['note'],
    },
    { name: 'Totals', owner: 'jo@example.com', last_user: 'robot', days: 3 },
  ]);
  expect(totals.origin).toMatchObject({
    kind: 'projection',
    from: [ORDERS],
    by: { name: 'Totals' },
  });
}, 900_000);

test('and does so with the history table absent', async () => {
  const [history, hidden] = [join(data, 'query.history'), join(folder, 'hidden')];
  renameSync(history, hidden);
  onTestFinished(() => renameSync(hidden, history));

  const project = new Project().useWarehouse(bridge, AS_ADMIN);
  const { code, json } = await run(project, 'harvest');

  expect({ code, ...json }).toMatchObject({ code: 0, status: 'complete', counts: { edges: 38 } });
  expect(json.warnings[0].message).toMatch(
    /Could not read the SQL of edges.*system\.query\.history does not exist/,
  );

  const contents = await contentsOf(project);

  expect(contents).toEqual(await exported());
  expect(contents.edges.filter(({ sql }) => sql !== null)).toMatchObject([{ kind: 'VIEW' }]);
});

test('reads that resume from a cursor give the same on Spark', async () => {
  const keys = { catalogs: ['eu-prod'], include_tags: false, include_grants: false, page_size: 2 };
  const project = new Project().useWarehouse(bridge, { ...AS_ADMIN, ...keys });

  for (const onCommit of [
    crashAfter(4, 'readInventory'),
    crashAfter(1, 'streamLineage'),
    crashAfter(7, 'streamLineage'),
  ]) {
    expect((await project.harvest(undefined, { onCommit })).error).toBe('Simulated crash');
  }
  expect((await project.harvest()).status).toBe('complete');

  const undisturbed = new Project().useExport({ path: data, ...keys });
  await undisturbed.harvest();

  expect(await contentsOf(project)).toEqual(await contentsOf(undisturbed));
});

test('doctor notices redacted text on Spark', async () => {
  const checks = await new Project().useWarehouse(bridge).json('doctor');

  expect(checks.filter(({ status }) => status !== 'ok' && status !== 'off')).toMatchObject([
    { check: 'statement_text', message: expect.stringMatching(/^2 of/) },
  ]);
});

test('the queries of `sql export` run on Spark, and their results make an equal export', async () => {
  const project = new Project().useWarehouse(bridge, AS_ADMIN);
  const {
    sources: [source],
    secrets,
  } = project.config();

  const watcher = {
    signal: new AbortController().signal,
    requested() {},
    alive() {},
    waiting() {},
  };
  const connection = new WarehouseConnection(source, {
    tokens: new Tokens(source.workspace, secrets),
    secrets,
    watcher,
  });
  onTestFinished(() => connection.close());

  mkdirSync(project.exportFolder);

  for (const [, name, script] of (await project.cli('sql', 'export')).stdout.matchAll(
    /^-- (\w+)\.csv\n(.+?)\n\n/gms,
  )) {
    let rows;
    for (const text of statementsOf(script))
      rows = (await collect(connection.query(raw(text)))).flat();

    expect(JSON.stringify(rows)).not.toContain(SECRET);
    writeFileSync(join(project.exportFolder, `${name}.json`), JSON.stringify(rows));
  }

  expect(await exported(project.exportFolder)).toEqual(await exported());
});

test('push-down picks the same statements on Spark as in DuckDB', async () => {
  const keys = { push_down_database_pattern_access_history: true, catalogs: ['eu-prod'] };

  const onSpark = await new Project().useWarehouse(bridge, keys).harvest();
  const inDuckDb = await new Project().useExport({ path: data, ...keys }).harvest();

  expect(onSpark.usage).toMatchObject({ statements: 4 });
  expect(onSpark.usage).toEqual(inDuckDb.usage);
});

test('sample rows come as text, ten at most', async () => {
  const { config, sources } = await new Project().useWarehouse(bridge).context();

  const rows = await sources.sample(
    config.sources[0],
    { catalog: 'system', schema: 'information_schema', table: 'columns' },
    ['column_name', 'ordinal_position', 'partition_index'],
    { signal: new AbortController().signal, requested() {}, alive() {}, waiting() {} },
  );

  expect(rows).toHaveLength(10);
  expect(rows[1]).toEqual(['FirstName', '1', null]);
});
