import { describe, expect, test } from 'vitest';
import { lineageOf } from '../../src/sql/analyse.js';
import { summarise } from '../../src/sql/summary.js';

const SCHEMAS = new Map([
  ['orders', ['id', 'buyer', 'total']],
  ['buyers', ['id', 'name']],
  ['report', ['who', 'spent']],
]);

function summary(sql, more = {}) {
  const { columns, ...rest } = summarise(lineageOf({ sql, schemas: SCHEMAS, ...more }));

  return {
    ...rest,
    columns: columns
      .map((pair) => pair.join('>'))
      .sort()
      .join(' '),
  };
}

describe('column edges', () => {
  test.each([
    [
      'SELECT name, total * 2 AS twice FROM orders o JOIN buyers b ON b.id = buyer',
      'buyers.name>name orders.total>twice',
    ],
    ['SELECT * EXCEPT (id, buyer) FROM orders', 'orders.total>total'],
    ['SELECT id FROM orders JOIN buyers USING (id)', 'buyers.id>id orders.id>id'],
    ['SELECT total + 1 AS a, a * 2 AS b FROM orders', 'orders.total>a orders.total>b'],
    [
      'WITH c (k) AS (SELECT buyer FROM orders UNION SELECT id FROM buyers) SELECT k FROM c',
      'buyers.id>k orders.buyer>k',
    ],
    [
      'SELECT sum(total) OVER w AS run FROM orders WINDOW w AS (ORDER BY id)',
      'orders.id>run orders.total>run',
    ],
    ['SELECT transform(buyer, id -> id + 1) AS t, count(*) AS n FROM orders', 'orders.buyer>t'],
    ['SELECT part FROM buyers LATERAL VIEW explode(split(name, " ")) AS part', 'buyers.name>part'],
    [
      'FROM orders |> WHERE id > 1 |> AGGREGATE sum(total) AS s GROUP BY buyer',
      'orders.buyer>buyer orders.total>s',
    ],
    [
      'INSERT INTO report SELECT buyer, total FROM orders',
      'orders.buyer>report.who orders.total>report.spent',
    ],
    ['INSERT INTO report (spent) SELECT total FROM orders', 'orders.total>report.spent'],
    [
      'MERGE INTO report r USING orders o ON who = buyer WHEN MATCHED THEN UPDATE SET r.spent = o.total',
      'orders.total>report.spent',
    ],
    [
      'CREATE TEMP VIEW v AS SELECT total AS t FROM orders; SELECT t AS u FROM v',
      'orders.total>u orders.total>v.t',
    ],
    [
      'SELECT order, t.limit AS l, max(interval) i FROM t ORDER BY 1 LIMIT 5',
      't.interval>i t.limit>l t.order>order',
    ],
    [
      'APPLY CHANGES INTO t FROM STREAM(buyers) KEYS (id) SEQUENCE BY id COLUMNS * EXCEPT (id)',
      'buyers.name>t.name',
    ],
    [
      'CREATE FLOW f AS AUTO CDC INTO t FROM STREAM(buyers) KEYS (id) SEQUENCE BY id COLUMNS (id) STORED AS SCD TYPE 2',
      'buyers.id>t.id',
    ],
    [
      'CREATE FLOW f AS INSERT INTO t BY NAME SELECT total FROM STREAM(orders)',
      'orders.total>t.total',
    ],
    [
      'CREATE OR REFRESH STREAMING TABLE t FLOW AUTO CDC FROM STREAM(buyers) KEYS (id) COLUMNS (name)',
      'buyers.name>t.name',
    ],
    [
      'WITH RECURSIVE r (n) MAX RECURSION LEVEL 9 AS (SELECT id FROM buyers UNION ALL SELECT n + 1 FROM r) TABLE r',
      'buyers.id>n',
    ],
    [
      'SELECT total FROM orders WHERE id > (SELECT 1) UNION SELECT name FROM buyers',
      'buyers.name>total orders.total>total',
    ],
    [
      'SELECT * FROM (SELECT s.* FROM (SELECT struct(id) AS s FROM orders UNION ALL SELECT struct(id) FROM buyers)) AS u (id)',
      'buyers.id>id orders.id>id',
    ],
    [
      'SELECT * FROM (SELECT s.* FROM (SELECT * REPLACE (struct(buyer) AS s) FROM (SELECT struct(id) AS s, buyer FROM orders))) AS u (id)',
      'orders.buyer>id',
    ],
    [
      'CREATE TEMP VIEW orders AS SELECT id FROM buyers; DROP VIEW orders; SELECT id FROM orders',
      'buyers.id>orders.id orders.id>id',
    ],
    ['CREATE TABLE copy DEEP CLONE buyers', 'buyers.id>copy.id buyers.name>copy.name'],
  ])('%s', (sql, columns) => {
    expect(summary(sql).columns).toBe(columns);
  });

  test.each([
    ['two tables have it', 'SELECT id FROM orders, buyers', 'id'],
    ['either of two unknown tables might have it', 'SELECT x FROM a JOIN b ON a.k = b.k', 'x'],
    ['it may be an alias or a column', 'SELECT 1 AS id, id AS x FROM a', 'x'],
    ['it is a variable', 'DECLARE VARIABLE v INT; SELECT v AS x FROM a', 'x'],
    ['it is the row of a loop', 'FOR r AS SELECT 1 DO SELECT r.id AS x FROM a; END FOR', 'x'],
    ['no table has it', 'SELECT x FROM orders', 'x'],
  ])('a column stays unresolved when %s', (_, sql, name) => {
    expect(summary(sql)).toMatchObject({ columns: '', unresolved: [name] });
  });
});

test('filters and joins use columns, and give no edge', () => {
  const { used, columns } = summary(
    'SELECT name FROM orders o JOIN buyers b ON b.id = o.buyer WHERE total > 5',
  );

  expect(used.sort()).toEqual(['buyers.id', 'buyers.name', 'orders.buyer', 'orders.total']);
  expect(columns).toBe('buyers.name>name');
});

test.each([
  ['SELECT 1 FROM `My.Cat`.S.T', ['`my.cat`.s.t'], []],
  ['INSERT INTO a.b SELECT * FROM delta.`s3://Lake/T`', ['path:s3://Lake/T'], ['a.b']],
  ["COPY INTO t FROM 's3://in/x' FILEFORMAT = CSV", ['path:s3://in/x'], ['t']],
  ["USE c.s; SELECT 1 FROM t@v3, IDENTIFIER('u.' || 'v')", ['c.s.t', 'c.u.v'], []],
  ['DELETE FROM t WHERE ! EXISTS (SELECT 1 FROM u WHERE n > .5E2BD)', ['u'], ['t']],
  ['SET CATALOG c; SELECT 1 FROM s.t', ['c.s.t'], []],
  ['SET catalog = c; SELECT 1 FROM s.t', ['s.t'], []],
  ['USE CATALOG c; USE SCHEMA catalog; SELECT 1 FROM t', ['c.catalog.t'], []],
  ['USE catalog.s; SELECT 1 FROM t', ['catalog.s.t'], []],
  ['DROP TABLE t', [], []],
])('the tables of %s', (sql, reads, writes) => {
  expect(summary(sql)).toMatchObject({ reads, writes });
});

test('in Trino, double quotes make a name', () => {
  expect(summary('SELECT "Name" n FROM "db"."t"', { dialect: 'trino' }).columns).toBe(
    'db.t.name>n',
  );
});

test.each([
  ['<REDACTED>', 'not_sql'],
  ['SELECT a FROM t WHERE', 'syntax'],
  ['APPLY CHANGES t', 'syntax'],
  ["SELECT 'a", 'syntax'],
  ['SELECT * FROM IDENTIFIER(:name)', 'variable_name'],
])('%s is refused as %s', (sql, reason) => {
  expect(() => lineageOf({ sql })).toThrow(expect.objectContaining({ reason }));
});
