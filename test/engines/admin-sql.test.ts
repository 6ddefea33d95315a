import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { raw } from 'sql-template-tag';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { sampleEstate } from '../../src/demo/sample-estate.js';
import { columnsOf, SAMPLE_TABLES } from '../../src/demo/sample-tables.js';
import { addUsage } from '../../src/demo/sample-usage.js';
import { literal } from '../../src/duckdb/quoting.js';
import { collect } from '../../src/model/collections.js';
import { relation, SYSTEM_RELATIONS } from '../../src/sources/databricks/relations.js';
import { WarehouseConnection } from '../../src/sources/databricks/warehouse/connection.js';
import { Tokens } from '../../src/sources/databricks/warehouse/tokens.js';
import { membersOf } from '../support/access.js';
import { ALL_READERS, readersOf, SECRET, withConsumers } from '../support/consumer-estate.js';
import { RECENTLY } from '../support/estates.js';
import { Project } from '../support/project.js';
import { makeFolder, removeFolder } from '../support/scratch.js';
import { startBridge } from '../support/spark/bridge.js';
import { startSpark } from '../support/spark/spark.js';
import { printedSql, statementsOf } from '../support/sql-scripts.js';
import { loadSystemTables, openDuckDb } from '../support/system-tables.js';
import { TABLE_EXTRAS, tableExtrasOf, withTableExtras } from '../support/table-extras.js';

const SCHEMA = '`eu-admin`.`week-1`';

/** The snapshot script puts each catalog's name between quotes. */
const AWKWARD_CATALOG = "o'brien\\";

const folder = makeFolder();
let spark;
let bridge;

beforeAll(async () => {
  const data = join(folder, 'data');
  const { connection } = await openDuckDb();
  await loadSystemTables(
    connection,
    withTableExtras(withConsumers(addUsage(sampleEstate(RECENTLY)))).table(
      `${AWKWARD_CATALOG}.s.t`,
      ['id int'],
    ),
  );

  for (const name of SYSTEM_RELATIONS) {
    const parts = join(data, relation(name).systemName.replace('system.', ''));

    mkdirSync(parts, { recursive: true });
    await connection.run(`COPY sys_${name} TO ${literal(join(parts, 'part-0.parquet'))}`);
  }

  spark = await startSpark({
    data,
    catalogs: ['system'],
    writable: ['eu-admin'],
    scratch: join(folder, 'spark'),
  });
  bridge = await startBridge(spark.port);
});

afterAll(async () => {
  bridge?.close();
  await spark?.stop();
  removeFolder(folder);
});

/** Runs statements in turn, and gives the rows of the last. */
function asAdmin() {
  const { sources, secrets } = new Project().useWarehouse(bridge).config();
  const { signal } = new AbortController();

  const connection = new WarehouseConnection(sources[0], {
    tokens: new Tokens(sources[0].workspace, secrets),
    secrets,
    watcher: { signal, requested() {}, alive() {}, waiting() {} },
  });
  onTestFinished(() => connection.close());

  return async (...statements) => {
    let rows;
    for (const text of statements) rows = (await collect(connection.query(raw(text)))).flat();

    return rows;
  };
}

async function contentsOf(project) {
  return {
    ...(await project.map()),
    tables: await project.everyTable(),
    queries: await project.json('queries', '--limit', '100'),
  };
}

test('the snapshot script runs twice, and its copy harvests as the system tables do', async () => {
  const run = asAdmin();
  const script = statementsOf(await printedSql('snapshot', SCHEMA));
  const keys = { sees_all_grants: true };

  await run(...script, ...script);

  const live = new Project().useWarehouse(bridge, keys);
  const copied = new Project().useWarehouse(bridge, { ...keys, snapshot_schema: SCHEMA });
  const { counts, warnings, error } = await live.harvest();

  expect(error).toBeNull();

  expect(counts.edges).toBeGreaterThan(20);
  expect(await copied.harvest()).toMatchObject({
    status: 'complete',
    counts,
    warnings,
    snapshots: [{ basis: 'record', age_days: 0, is_stale: false }],
  });
  expect(await contentsOf(copied)).toEqual(await contentsOf(live));
  expect(await readersOf(copied)).toEqual(ALL_READERS);
  expect(await tableExtrasOf(copied)).toMatchObject(TABLE_EXTRAS);

  const audited = await run(`SELECT to_json(struct(*)) AS copied FROM ${SCHEMA}.audit`);

  expect(audited).toHaveLength(3);
  expect(JSON.stringify(audited)).not.toContain(SECRET);

  await run(
    `INSERT INTO ${SCHEMA}.group_membership SELECT '1', 'staff', '2', 'Ann', 'USER', 'ann@example.com'`,
    ...script.slice(
      0,
      script.findIndex((statement) => statement.includes('.columns AS')),
    ),
  );

  expect((await copied.harvest()).error).toMatch(/has not finished copying the inventory/);

  await run(...script);

  expect(await copied.harvest()).toMatchObject({ status: 'complete', counts });
  expect(await membersOf(copied, 'staff')).toEqual([{ name: 'Ann', email: 'ann@example.com' }]);
}, 900_000);

test("the demo script runs twice, and makes the sample's tables with rows", async () => {
  const run = asAdmin();
  const [portable] = (await printedSql('demo', 'spark_catalog')).split('-- The rest runs only');

  await run(...statementsOf(portable));
  await run("INSERT INTO lakemap_silver.schools (school_id) VALUES ('mine')");
  await run(...statementsOf(portable));

  for (const table of SAMPLE_TABLES) {
    const described = await run(`DESCRIBE QUERY SELECT * FROM lakemap_${table}`);
    const rows = await run(`SELECT 1 AS one FROM lakemap_${table}`);

    expect(described.map((row) => `${row.col_name} ${row.data_type}`).sort()).toEqual(
      columnsOf(table)
        .map((column) => column.replace('!', ''))
        .sort(),
    );
    expect(rows, table).toHaveLength(table === 'silver.schools' ? 4 : 3);
  }

  expect(await run('SELECT school_name FROM lakemap_gold.school_directory')).toContainEqual({
    school_name: 'Hillside Academy',
  });
  expect(await run('DESCRIBE lakemap_gold.dim_students')).toContainEqual(
    expect.objectContaining({ col_name: 'is_sen', comment: 'Has special educational needs.' }),
  );
}, 900_000);
