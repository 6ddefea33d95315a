// biome-ignore-all lint/suspicious/noTemplateCurlyInString: SQL variables are written this way.
import { describe, expect, test } from 'vitest';
import { committedView } from '../../../src/engine/runs.js';
import { compareTypes } from '../../../src/features/impact/migration/type-changes.js';
import { readMigration } from '../../../src/features/impact/migration.js';
import { estateOf } from '../../support/estates.js';
import { forFile } from '../../support/lifetime.js';
import { seeded } from '../../support/project.js';

const OPEN = "SELECT id, Status FROM c.s.orders WHERE Status = 'open' AND total > 0.5";

const fixture = forFile(async () => {
  const estate = estateOf('c.old.a', 'c.old.b', 'c.s.twin', 'd.s.twin')
    .table('c.s.orders', ['id int', 'Status string', 'total decimal(10,2)', 'to struct<zip:int>'])
    .table('c.s.open', ['id int', 'Status string'], { view: OPEN, type: 'VIEW' });
  const { project } = await seeded(estate);

  return { view: await committedView((await project.store()).db) };
});

const read = (sql, options = { catalog: 'c', schema: 's' }) =>
  readMigration(fixture.view, sql, options);

async function changes(sql, options) {
  return (await read(sql, options)).changes
    .map(({ certainty, kind, table, column }) => `${certainty} ${kind} ${column ?? table}`)
    .join(', ');
}

describe('a statement', () => {
  test.each([
    ['drop table if exists `ORDERS` purge', 'sure drop c.s.orders'],
    ['DROP MATERIALIZED VIEW open', 'sure drop c.s.open'],
    ['DROP SCHEMA IF EXISTS old CASCADE', 'sure drop c.old.a, sure drop c.old.b'],
    ['DROP CATALOG d CASCADE', 'sure drop d.s.twin'],
    ['ALTER VIEW open RENAME TO shut', 'sure rename c.s.open'],
    ['ALTER TABLE orders DROP COLUMNS IF EXISTS (id, status)', 'sure drop id, sure drop Status'],
    ['ALTER TABLE orders ADD COLUMN x INT, DROP COLUMN id', 'sure drop id'],
    ['ALTER TABLE orders DROP COLUMN to.zip', 'possible drop to'],
    ['ALTER TABLE orders RENAME COLUMN status TO state', 'sure rename Status'],
    [
      "ALTER TABLE orders ALTER COLUMN id TYPE LONG, status COMMENT 'x', total TYPE DECIMAL(9, 2)",
      'possible retype id, sure retype total',
    ],
    ["ALTER TABLE orders CHANGE id id STRING COMMENT 'x' FIRST", 'sure retype id'],
    ['ALTER TABLE orders CHANGE COLUMN id key INT', 'sure rename id'],
    ['ALTER TABLE orders ALTER id SET DATA TYPE INTEGER', ''],
    [
      "ALTER TABLE orders REPLACE COLUMNS (id INT, total DOUBLE, to STRUCT<zip: INT COMMENT 'x'>)",
      'sure drop Status, sure retype total',
    ],
    [
      'CREATE OR REPLACE TABLE twin (id BIGINT NOT NULL, PRIMARY KEY (id)) PARTITIONED BY (note INT)',
      'sure drop amount, sure retype note',
    ],
    ['CREATE OR REPLACE TABLE orders AS SELECT * EXCEPT (total) FROM orders', 'sure drop total'],
    ['CREATE OR REPLACE TABLE orders AS SELECT *, 1 AS x FROM orders', ''],
    ['CREATE OR REPLACE TABLE orders AS SELECT * FROM far.s.t', 'possible redefine c.s.orders'],
    ['REPLACE TABLE twin CLONE orders', 'sure retype id, sure drop amount, sure drop note'],
    ['CREATE OR REFRESH MATERIALIZED VIEW open AS SELECT id FROM orders', 'sure drop Status'],
    [`CREATE OR REPLACE VIEW open (id, state) AS ${OPEN}`, 'sure drop Status'],
    [`ALTER VIEW open AS ${OPEN.replace('0.5', '0.7')}`, 'possible redefine c.s.open'],
    [`CREATE OR REPLACE VIEW open AS (\n${OPEN.toLowerCase()} -- as before\n)`, ''],
  ])('%s gives "%s"', async (sql, wanted) => {
    expect(await changes(sql)).toBe(wanted);
  });

  test('that breaks nothing is passed over, however odd', async () => {
    const sql = `GRANT USE SCHEMA, MODIFY ON SCHEMA \${s} TO x; OPTIMIZE ((; INSERT INTO twin ???;
      ALTER TABLE twin ADD COLUMNS (a INT, b MAP<INT, INT>); ALTER TABLE twin SET TAGS ('a' = 'b');
      ALTER TABLE twin ALTER COLUMN id DROP NOT NULL; ALTER TABLE twin DROP CONSTRAINT k;
      ALTER TABLE twin DROP IF EXISTS PARTITION (a = 1); ALTER SCHEMA s OWNER TO x;
      COMMENT ON TABLE twin IS 'DROP TABLE twin;'; CREATE TABLE IF NOT EXISTS twin (a INT);
      CREATE TABLE fresh AS SELECT FROM FROM; CREATE OR REPLACE FUNCTION f() RETURN 1; TRUNCATE TABLE twin`;

    expect(await read(sql, {})).toEqual({
      changes: [],
      redefined: [],
      blindSpots: [],
      unknownTables: [],
    });
  });
});

test.each([
  ['DROP TABLE old.a; CREATE TABLE old.a (id BIGINT, note STRING)', 'sure drop amount'],
  [
    'ALTER TABLE orders RENAME TO o2; CREATE VIEW orders AS SELECT * FROM o2',
    'possible redefine c.s.orders',
  ],
  [
    'ALTER TABLE orders RENAME TO o2; ALTER TABLE o2 DROP id; CREATE VIEW orders AS TABLE o2',
    'sure drop id',
  ],
  [
    'CREATE TABLE n AS SELECT * EXCEPT (total) FROM orders; DROP TABLE orders; ALTER TABLE n RENAME TO orders',
    'sure drop total',
  ],
  ['ALTER TABLE orders RENAME TO o2; DROP TABLE o2', 'sure drop c.s.orders'],
  ['ALTER TABLE orders RENAME TO o2; ALTER TABLE o2 RENAME TO orders', ''],
  [
    'ALTER TABLE orders DROP COLUMN id; ALTER TABLE orders ADD COLUMN id INT',
    'possible redefine id',
  ],
  [
    'ALTER TABLE orders ADD n DATE; ALTER TABLE orders DROP id; ALTER TABLE orders RENAME n TO id',
    'sure retype id',
  ],
  ['ALTER TABLE orders ADD COLUMNS (x INT, to.y INT); ALTER TABLE orders DROP COLUMNS x, to.y', ''],
  ['CREATE TABLE n (a INT); ALTER TABLE n DROP COLUMN a; DROP TABLE n; DROP TABLE IF EXISTS n', ''],
  ['CREATE OR REPLACE TEMP VIEW open AS SELECT 1 AS a; DROP VIEW open', ''],
  ['CREATE TEMP VIEW open AS SELECT 1; DROP VIEW open; DROP VIEW open', 'sure drop c.s.open'],
  [
    'CREATE TEMP VIEW open AS SELECT 1 AS id; CREATE OR REPLACE TABLE open AS TABLE open',
    'sure drop Status',
  ],
  ['USE CATALOG d; USE SCHEMA s; DROP TABLE twin', 'sure drop d.s.twin'],
  ['SET CATALOG `d`; DROP TABLE s.twin', 'sure drop d.s.twin'],
  ['BEGIN IF 1 = 1 THEN DROP TABLE orders; END IF; END', 'sure drop c.s.orders'],
])('the net effect of %s is "%s"', async (sql, wanted) => {
  expect(await changes(sql)).toBe(wanted);
  expect(await changes(sql, {})).toBe(wanted);
});

test.each([
  ['DROP VIEW open; DROP TABLE twin', ['c.s.open', 'c.s.twin']],
  ['ALTER VIEW open RENAME TO shut', []],
  ['ALTER VIEW open AS SELECT id FROM orders; #', ['c.s.open']],
  ['#; ALTER VIEW open AS SELECT * FROM orders', ['c.s.open']],
  ['#; ALTER VIEW open AS SELECT id AS status FROM orders GROUP BY status', ['c.s.open']],
  ['ALTER VIEW open AS SELECT * FROM orders; #', []],
  ["#; ALTER VIEW open AS SELECT total FROM orders, twin WHERE status = 'x'", []],
  ['ALTER VIEW open AS SELECT id FROM orders; DROP TABLE orders', ['c.s.orders']],
])('%s leaves %j dropped or mended', async (script, keys) => {
  const sql = script.replace('#', 'ALTER TABLE orders DROP COLUMN status');

  expect((await read(sql)).redefined).toEqual(keys);
});

test('a notebook is read as it is saved, and each change has its line', async () => {
  const notebook = [
    '\uFEFF-- Databricks notebook source',
    '-- MAGIC %md',
    "-- MAGIC Don't DROP TABLE twin",
    '-- COMMAND ----------',
    '/* Two',
    'lines */ ALTER TABLE ${cat}.s.orders RENAME COLUMN status TO state',
    '-- COMMAND ----------',
    '-- MAGIC %python',
    '-- MAGIC spark.sql(statement)',
    '-- COMMAND ----------',
    "DROP VIEW IDENTIFIER(:cat || '.s.open')",
  ].join('\r\n');

  expect(await read(notebook, { variables: new Map([['cat', 'c']]) })).toEqual({
    changes: [
      {
        kind: 'rename',
        table: 'c.s.orders',
        column: 'Status',
        certainty: 'sure',
        description: 'Renames c.s.orders.Status to state.',
        line: 6,
      },
      {
        kind: 'drop',
        table: 'c.s.open',
        column: null,
        certainty: 'sure',
        description: 'Drops c.s.open.',
        line: 11,
      },
    ],
    redefined: ['c.s.open'],
    blindSpots: ['The cell on line 8 is not SQL, and was not checked.'],
    unknownTables: [],
  });
});

test.each([
  ['DROP TABLE far.s.t', 'sure drop far.s.t', "far.s.t, which is not among the map's tables"],
  ['ALTER TABLE far.s.t DROP COLUMN a', 'sure drop a', 'far.s.t'],
  ['DROP TABLE nowhere', '', 'nowhere'],
  ['ALTER TABLE orders DROP COLUMN typo', 'sure drop typo', 'not list as a column of c.s.orders'],
  ['DROP SCHEMA far.s', '', 'far.s, in which the map has no tables'],
  ["EXECUTE IMMEDIATE 'DROP TABLE orders'", '', 'EXECUTE IMMEDIATE on line 1'],
  ['DROP FUNCTION f', '', 'DROP FUNCTION'],
])('%s gives "%s" and a blind spot', async (sql, wanted, sentence) => {
  expect(await changes(sql, {})).toBe(wanted);
  expect((await read(sql, {})).blindSpots).toEqual([expect.stringContaining(sentence)]);
});

test.each([
  ['-- nothing\n', /no SQL statements/],
  ['USE c.s;\nimport os', /^Line 2 is not SQL/],
  ['from jobs import spark\nspark.sql("DROP TABLE orders")', /^Line 1 is not SQL/],
  ['DROP TABEL orders', /^Line 1 is not understood.*kind of object.*Correct/],
  ['DROP TABLE my-catalog.s.t', /Something unknown follows a name/],
  ['ALTER TABLE orders MODIFY id STRING', /kind of ALTER/],
  ['ALTER TABLE orders ALTER COLUMN id TYPE', /A type is missing/],
  ['CREATE OR REPLACE VIEW open AS SELECT id FROM', /not understood/],
  ['CREATE OR REPLACE VIEW open', /query are missing/],
  ['CREATE OR REPLACE TABEL orders (a INT)', /kind of object/],
  ['OPTIMIZE orders\nDROP TABLE orders', /no semicolon/],
  ["SELECT 'a;\nDROP TABLE orders", /never closed/],
  ['\n\nDROP TABLE ${env}.s.orders', /^Line 3 .*--var env=VALUE\.$/],
  ['ALTER TABLE orders ALTER COLUMN id TYPE {{ t }}', /--var t=VALUE/],
  ['DROP TABLE twin', /^Line 1: twin could be .*c\.s\.twin.*d\.s\.twin.*--catalog and --schema/],
  ['DROP SCHEMA s', /could be .*c\.s.*d\.s/],
])('%j is refused', async (sql, message) => {
  await expect(read(sql, {})).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringMatching(message),
  });
});

test('a script may be far longer than one request to the parser', async () => {
  const added = Array.from(
    { length: 6000 },
    (_, at) => `ALTER TABLE c.s.orders ADD COLUMN c${at} INT;\n`,
  );
  const effect = await read(`${added.join('')}ALTER TABLE orders DROP COLUMNS (c7, id)`);

  expect(effect.changes).toMatchObject([{ column: 'id', line: 6001 }]);
});

test.each([
  ['INTEGER', 'int', 'same'],
  ['decimal(10,0)', 'NUMERIC', 'same'],
  ['int', 'decimal(12, 2)', 'wider'],
  ['varchar(5)', 'varchar(9)', 'wider'],
  ['array<struct<a:float>>', 'array<struct<a double, b int>>', 'wider'],
  ['bigint', 'double', 'other'],
  ['decimal(10,2)', 'decimal(10,4)', 'other'],
  ['string', 'varchar(9)', 'other'],
  ['struct<a:int,b:int>', 'struct<a:int>', 'other'],
])('from %s to %s is a change of the kind "%s"', (before, after, change) => {
  expect(compareTypes(before, after)).toBe(change);
});
