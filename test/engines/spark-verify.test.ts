import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { raw } from 'sql-template-tag';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { literal } from '../../src/duckdb/quoting.js';
import { toRowCheck } from '../../src/features/verify/judge-counts.js';
import { listOwnScans } from '../../src/features/verify/own-scans.js';
import { collect } from '../../src/model/collections.js';
import { parseTableName } from '../../src/model/names.js';
import { relation, SYSTEM_RELATIONS } from '../../src/sources/databricks/relations.js';
import { WarehouseConnection } from '../../src/sources/databricks/warehouse/connection.js';
import { Tokens } from '../../src/sources/databricks/warehouse/tokens.js';
import { company } from '../features/cleanup/company.js';
import { credential } from '../support/consumer-estate.js';
import { forFile } from '../support/lifetime.js';
import { run, start } from '../support/processes.js';
import { Project } from '../support/project.js';
import { makeFolder, removeFolder } from '../support/scratch.js';
import { startBridge } from '../support/spark/bridge.js';
import { startSpark } from '../support/spark/spark.js';
import { loadSystemTables, openDuckDb } from '../support/system-tables.js';

const ORDERS = 'shop.sales.orders';
const COLUMNS = ['order_id bigint', 'buyer string', 'voucher string', 'total decimal(10,2)'];

const ORDER_ROWS = `SELECT id AS order_id, concat('buyer ', id % 7) AS buyer, CAST(NULL AS STRING) AS voucher,
  CAST(id * 1.5 AS DECIMAL(10,2)) AS total FROM range(1000)`;
const ALL = `SELECT * FROM ${ORDERS}`;

/** The rows of each table that the map takes for a copy of the orders, and what they must show. */
const COPIES = {
  'shop.team.cloned': [ALL, 'identical', 1000],
  'shop.team.renamed': [
    `SELECT buyer AS client, CAST(order_id AS INT) AS ref FROM ${ORDERS}`,
    'identical',
    1000,
  ],
  'shop.team.early': [`${ALL} WHERE order_id < 10`, 'contained', 10],
  'shop.team.null_moved': [
    `SELECT order_id, voucher AS buyer, buyer AS voucher, total FROM ${ORDERS}`,
    'different',
    1000,
  ],
  'shop.team.repeated': [`${ALL} UNION ALL ${ALL} WHERE order_id = 5`, 'overlapping', 1001],
  'shop.team.masked': [ALL, 'unknown', null],
  'shop.team.dropped': [undefined, 'unknown', null],
};

const REGIONS = {
  'shop.eu.stock': "SELECT id AS sku, 'Lyon' AS depot, 3 AS pallets FROM range(50)",
  'shop.us.stock': "SELECT id AS sku, 'Reno' AS depot, 3 AS pallets FROM range(50)",
};

function estate() {
  const shop = company().live(ORDERS, COLUMNS).sized(ORDERS, 900);

  for (const name of Object.keys(REGIONS))
    shop.live(name, ['sku bigint', 'depot string', 'pallets int']);

  for (const name of Object.keys(COPIES).filter((each) => !each.endsWith('renamed')))
    shop.copied(name, ORDERS, { how: 'DEEP CLONE' }).sized(name, 900);

  return shop.copied('shop.team.renamed', ORDERS, {
    how: 'AS SELECT buyer AS client, order_id AS ref FROM',
    like: ['client string', 'ref int'],
    mappings: [
      ['buyer', 'client'],
      ['order_id', 'ref'],
    ],
  });
}

const folder = makeFolder();
const data = join(folder, 'data');
const watcher = { signal: new AbortController().signal, alive() {}, requested() {}, waiting() {} };
let spark;
let bridge;
let onScan;

async function writeSystemTables(rows) {
  const { connection } = await openDuckDb();
  await loadSystemTables(connection, rows);

  const write = (name, select) => {
    mkdirSync(join(data, name), { recursive: true });

    return connection.run(`COPY (${select}) TO ${literal(join(data, name, 'part-0.parquet'))}`);
  };

  for (const name of SYSTEM_RELATIONS)
    await write(relation(name).systemName.replace('system.', ''), `FROM sys_${name}`);

  // Each has one of the two sets of names that Databricks is said to use.
  await write(
    'information_schema.row_filters',
    "SELECT 'shop' AS table_catalog, 'team' AS table_schema, 'filtered' AS table_name",
  );
  await write(
    'information_schema.column_masks',
    "SELECT 'shop' AS catalog_name, 'team' AS schema_name, 'masked' AS table_name",
  );
}

async function execute(project, ...statements) {
  const { sources, secrets } = project.config();
  const tokens = new Tokens(sources[0].workspace, secrets);
  const connection = new WarehouseConnection(sources[0], { tokens, secrets, watcher });

  for (const statement of statements) await collect(connection.query(raw(statement)));
  await connection.close();
}

beforeAll(async () => {
  await writeSystemTables(estate());

  spark = await startSpark({
    data,
    catalogs: ['system'],
    writable: ['shop'],
    scratch: join(folder, 'spark'),
  });
  bridge = await startBridge(spark.port, {
    rewrite(statement) {
      if (statement.includes('AS shared_rows')) onScan(statement);

      return statement;
    },
  });
});

const shop = forFile(async () => {
  const project = new Project().useWarehouse(bridge);
  const copies = Object.entries(COPIES).flatMap(([name, [rows]]) => (rows ? [[name, rows]] : []));

  await execute(
    project,
    ...['sales', 'team', 'eu', 'us'].map((schema) => `CREATE SCHEMA shop.${schema}`),
    ...[[ORDERS, ORDER_ROWS], ...copies, ...Object.entries(REGIONS)].map(
      ([name, rows]) => `CREATE OR REPLACE TABLE ${name} AS ${rows}`,
    ),
  );
  await project.harvest();

  return { project };
});

beforeEach(() => {
  onScan = () => {};
});

afterAll(async () => {
  bridge?.close();
  await spark?.stop();
  removeFolder(folder);
});

test('each copy gets its result, and a kill in the middle repeats only the pair in hand', async () => {
  const scans = [];
  const killed = start(shop.project, 'verify');

  onScan = (statement) => scans.push(statement) === 3 && killed.signal('SIGKILL');
  expect((await killed.ended).code).toBe(null);

  const { code, json } = await run(shop.project, 'verify');

  expect(
    Object.fromEntries(json.map(({ table, result, rows }) => [table, [result, rows]])),
  ).toEqual(
    Object.fromEntries(Object.entries(COPIES).map(([name, [, ...found]]) => [name, found])),
  );
  expect(json.find(({ table }) => table === 'shop.team.early')).toEqual({
    table: 'shop.team.early',
    keeper: ORDERS,
    result: 'contained',
    rows: 10,
    keeper_rows: 1000,
    checked_at: expect.stringMatching(/Z$/),
    reason: 'Its keeper has all of its rows, and 990 more.',
  });
  expect(json.find(({ table }) => table.endsWith('masked')).reason).toMatch(/has a column mask/);
  expect(code).toBe(3);

  expect([scans.length, new Set(scans).size]).toEqual([6, 5]);

  const left = await shop.project.json('verify', '--dry-run');
  expect(left.pairs.map(({ table }) => table).sort()).toEqual([
    'shop.team.dropped',
    'shop.team.masked',
  ]);
});

test('two regions with one shape are different, and a table can be named after it has left the plan', async () => {
  const { groups } = await shop.project.map();
  const { tables, gold_standard } = groups.find((group) => group.tables.includes('shop.eu.stock'));
  const other = tables.find((table) => table !== gold_standard);

  const { code, json } = await run(shop.project, 'verify', other, 'SHOP.team.null_moved');

  expect(json).toMatchObject([
    { table: other, keeper: gold_standard, result: 'different', rows: 50, keeper_rows: 50 },
    { table: 'shop.team.null_moved', result: 'different' },
  ]);
  expect(code).toBe(0);
});

test('the scans are no use in the next harvest, though their text is hidden', async () => {
  const { project } = shop;
  const scans = await listOwnScans((await project.store()).db);
  const { principal, from } = scans.find(({ tables }) => tables.includes('shop.team.cloned'));

  const later = estate()
    .event('shop.team.cloned', null, { at: from, user: principal, sql: '<REDACTED>' })
    .event('shop.team.early', null, { at: from, user: 'ann', sql: '<REDACTED>' });
  credential(later, 'shop.team.repeated', principal, {
    at: scans.find(({ tables }) => tables.includes('shop.team.repeated')).from,
  });

  await writeSystemTables(later);
  await project.harvest();

  const readers = async (table) => (await project.json('show', table)).read_by.map(({ id }) => id);

  expect(await readers('shop.team.cloned')).toEqual([]);
  expect(await readers('shop.team.repeated')).toEqual([]);
  expect(await readers('shop.team.early')).toEqual(['ann']);
});

const values = (...rows) => rows.map((row) => `SELECT ${row} AS v`).join(' UNION ALL ');
const stamp = (micros) => `TIMESTAMP'2026-01-01 00:00:00.${micros}'`;

// biome-ignore format: one case to a line
const CASES = [
  ['pairs of repeats', values(1, 1, 2, 2), values(3, 3), 'different'],
  ['a repeat in the keeper', values(1, 2), values(1, 2, 2), 'contained'],
  ['another row repeated', values(1, 1, 2), values(1, 2, 2), 'overlapping'],
  ['NULL and empty text', values('CAST(NULL AS STRING)'), values("''"), 'different'],
  ['columns of only NULL', values('NULL'), values('NULL'), 'identical'],
  ['an empty copy', `${values(1)} WHERE false`, values(1), 'unknown'],
  ['an empty keeper', values(1), `${values(1)} WHERE false`, 'different'],
  ['an integer and a decimal', values(7), values('7.000BD'), 'identical'],
  ['decimals of two scales', values('1.00BD'), values('1.004BD'), 'different'],
  ['the longest integers', values('9223372036854775807L'), values('9223372036854775806BD'), 'different'],
  ['a long and a double', values('9007199254740993L'), values('9007199254740992D'), 'unknown'],
  ['decimals with no common type', values('CAST(1 AS DECIMAL(38,0))'), values('1.0BD'), 'unknown'],
  ['a float and a double', values('0.5F'), values('0.5D'), 'identical'],
  ['text and a number', values("'01'", "'2'", "'x'"), values(1, 2), 'overlapping'],
  ['a date and its midnight', values("DATE'2026-01-01'"), values(stamp('000000')), 'identical'],
  ['a date and a later time', values("DATE'2026-01-01'"), values(stamp('000001')), 'different'],
  ['text that ignores case', values("'a' COLLATE UTF8_LCASE"), values("'A' COLLATE UTF8_LCASE"), 'different'],
  ['a NULL in an array', values('array(1, NULL, 2)'), values('array(1, 2, NULL)'), 'different'],
  ['an empty array and NULL', values('CAST(array() AS ARRAY<INT>)'), values('CAST(NULL AS ARRAY<INT>)'), 'different'],
  ['arrays cut elsewhere', values('array(array(1, 2), array(3))'), values('array(array(1), array(2, 3))'), 'different'],
  ['maps in another order', values("map('a', 1, 'b', 2)"), values("map('b', 2L, 'a', 1L)"), 'identical'],
  ['maps with values swapped', values("map('a', 1, 'b', 2)"), values("map('a', 2, 'b', 1)"), 'different'],
  ['fields in another order', values("named_struct('a', 1, 'm', array(map(1, 2)))"), values("named_struct('m', array(map(1, 2)), 'A', 1)"), 'identical'],
  ['a field that the keeper lacks', values("named_struct('a', 1, 'b', 2)"), values("named_struct('a', 1)"), 'unknown'],
  ['variants in another order', values(`parse_json('{"a":1,"b":2}')`), values(`parse_json('{"b":2,"a":1}')`), 'identical'],
  ['a variant date and its text', values("DATE'2026-01-01'::VARIANT"), values("'2026-01-01'::VARIANT"), 'different'],
  ['a column that the keeper lacks', 'SELECT 1 AS v, 2 AS note', values(1), 'unknown'],
  ['such a column, and other rows', 'SELECT 1 AS v, 2 AS note', values(3), 'different'],
  ['names that look like SQL', "SELECT 1 AS `a``; --'`, array(2) AS item0, 3 AS `:p1`, 4 AS scanned", "SELECT 1 AS `A``; --'`, array(2) AS item0, 3 AS `:p1`, 4 AS scanned", 'identical'],
];

test.each(CASES)('%s', async (_, copyRows, keeperRows, expected) => {
  const { project } = shop;
  const { config, sources } = await project.context();
  const [table, keeper] = ['copy', 'keeper'].map((name) => `spark_catalog.default.${name}`);

  await execute(
    project,
    `CREATE OR REPLACE VIEW ${table} AS ${copyRows}`,
    `CREATE OR REPLACE VIEW ${keeper} AS ${keeperRows}`,
  );

  const request = { copy: parseTableName(table), keeper: parseTableName(keeper), renames: [] };
  const comparison = await sources.compareRows(
    config.sources[0],
    { ...request, recordScan: async () => {} },
    watcher,
  );
  const { result, reason } = toRowCheck({ table, keeper }, comparison, Date.now());

  expect(result, reason).toBe(expected);
  if (result === 'unknown') expect(reason).toMatch(/no rows|be compared/);
});
