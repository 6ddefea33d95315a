import { describe, expect, test } from 'vitest';
import { lineageOf } from '../../src/sql/analyse.js';

const SCHEMAS = new Map(['t', 'u', 'w'].map((table) => [table, ['k', `${table}1`, `${table}2`]]));

const last = (sql, schemas) => lineageOf({ sql, schemas }).at(-1);

const listed = (columns) =>
  columns
    .map(({ table, column }) => `${table}.${column}`)
    .sort()
    .join(' ');

describe('with no schemas', () => {
  test.each([
    ['SELECT 1 FROM t JOIN u ON t.a = u.b WHERE t.c > 0', 't.a t.c u.b'],
    ['SELECT 1 FROM t JOIN u USING (k)', 't.k u.k'],
    ['SELECT count(*) FROM t GROUP BY ROLLUP (a, b) HAVING max(c) > 1', 't.a t.b t.c'],
    ['SELECT count(*) FILTER (WHERE a) FROM t GROUP BY GROUPING SETS ((b), ())', 't.a t.b'],
    ['SELECT 1 FROM t QUALIFY rank() OVER (PARTITION BY a ORDER BY b) = 1', 't.a t.b'],
    ['SELECT 1 FROM t WINDOW w AS (PARTITION BY a)', 't.a'],
    ['SELECT sum(a) AS total FROM t ORDER BY total, b', 't.a t.b'],
    ['SELECT t.a FROM t, u ORDER BY a', 't.a'],
    ['SELECT 1 FROM t DISTRIBUTE BY a SORT BY b DESC LIMIT 1', 't.a t.b'],
    ['SELECT 1 FROM t GROUP BY a CLUSTER BY b', 't.a t.b'],
    ['SELECT rank() OVER w FROM t SORT BY a WINDOW w AS (ORDER BY b)', 't.a t.b'],
    ['(SELECT * FROM t) ORDER BY a', 't.a'],
    ['FROM t |> ORDER BY a DESC |> SELECT b', 't.a t.b'],
    ['WITH c AS (SELECT a, b FROM t) SELECT a FROM (SELECT a, 1 FROM c)', 't.a t.b'],
    ['SELECT * EXCEPT (a, s.f) FROM t', 't.a t.s'],
    ['SELECT u.* EXCEPT (a) FROM t, u', 'u.a'],
    ['UPDATE t SET a = b WHERE c', 't.b t.c'],
    ['DELETE FROM t WHERE a', 't.a'],
    ['MERGE INTO t USING u ON t.a = u.b WHEN MATCHED AND t.c THEN DELETE', 't.a t.c u.b'],
    ['INSERT INTO t REPLACE WHERE a > 1 SELECT b FROM u', 't.a u.b'],
    ["INSERT OVERWRITE t PARTITION (a = 'x') (b) SELECT c FROM u", 't.a u.c'],
    [
      'APPLY CHANGES INTO t FROM u KEYS (a) APPLY AS DELETE WHEN b = 1 SEQUENCE BY c COLUMNS (d)',
      'u.a u.b u.c u.d',
    ],
  ])('%s surely uses %s', (sql, used) => {
    expect([listed(last(sql).used), last(sql).mayUse]).toEqual([used, []]);
  });

  test.each([
    ['SELECT a FROM t JOIN u ON t.k = u.k', 't.k u.k', 't.a u.a'],
    ['SELECT t.a FROM t, u WHERE a > 1', 't.a', 'u.a'],
    ['SELECT x.a FROM (SELECT * FROM t, u) x', '', 't.a u.a'],
    ['SELECT 1 FROM t CROSS JOIN u JOIN w USING (k)', 'w.k', 't.k u.k'],
    ['SELECT 1 FROM t WHERE EXISTS (SELECT 1 FROM u WHERE a)', 'u.a', 't.a'],
    ['SELECT a AS b FROM t GROUP BY b', 't.a', 't.b'],
    ['MERGE INTO t USING u ON a = 1 WHEN MATCHED THEN DELETE', '', 't.a u.a'],
    ['CREATE TEMP VIEW v AS SELECT * FROM t, u; SELECT a FROM v', '', 't.a u.a'],
  ])('%s uses "%s" and may use %s', (sql, used, mayUse) => {
    expect([listed(last(sql).used), listed(last(sql).mayUse)]).toEqual([used, mayUse]);
  });
});

test('the rows that an INSERT replaces are not a read', () => {
  expect(last('INSERT INTO t REPLACE WHERE a > 1 TABLE u').reads).toEqual(['u']);
  expect(last('INSERT INTO t REPLACE WHERE a > 1 TABLE t').reads).toEqual(['t']);
});

test.each([
  ['SELECT * FROM t', 't'],
  ['SELECT u.*, t1 FROM t, u', 'u'],
  ['WITH c AS (SELECT * EXCEPT (k) FROM t) SELECT * FROM (TABLE c)', 't'],
  ['CREATE TEMP VIEW v AS TABLE t; CREATE TABLE x AS SELECT * FROM v', 't'],
  ['CREATE TEMP VIEW v AS TABLE t; SELECT k FROM v', ''],
  ['SELECT k, t1, t2 FROM t UNION ALL SELECT * FROM u', 'u'],
  ['SELECT k FROM (TABLE t UNION ALL TABLE u)', 't u'],
  ['SELECT a FROM (SELECT * FROM t) x (a, b, c)', 't'],
  ['SELECT to_json(struct(*)) FROM t', 't'],
  ['SELECT k FROM (SELECT DISTINCT * FROM t)', 't'],
  ['SELECT t1 FROM t NATURAL JOIN u', 't u'],
  ['CREATE TABLE x SHALLOW CLONE t', 't'],
  ['MERGE INTO t USING u ON t.k = u.k WHEN MATCHED THEN UPDATE SET *', 'u'],
  ['MERGE INTO t USING u ON t.k = u.k WHEN NOT MATCHED THEN INSERT *', 't u'],
  ['MERGE INTO t USING (TABLE u) s ON t.k = s.k WHEN MATCHED THEN DELETE', ''],
  ['INSERT INTO t VALUES (1, 2, 3)', 't'],
  ['INSERT INTO t SELECT k, u1, u2 FROM u', 't'],
  ['INSERT INTO t (k, t1, t2) SELECT * FROM u', 'u'],
  ['INSERT INTO t BY NAME SELECT k FROM u', ''],
  ['SELECT count(*), count(*) OVER (), count(*) FILTER (WHERE k > 1) FROM t', ''],
  ['SELECT 1 FROM t WHERE EXISTS (SELECT * FROM u) AND NOT EXISTS (SELECT * FROM w)', ''],
  ['SELECT * FROM (SELECT k FROM (SELECT * FROM t))', ''],
  ['SELECT * FROM t LEFT SEMI JOIN u ON t.k = u.k', 't'],
])('%s uses all of "%s", with schemas or without', (sql, tables) => {
  for (const schemas of [undefined, SCHEMAS])
    expect(last(sql, schemas).usesAllOf.sort().join(' ')).toBe(tables);
});

test.each([
  ['CREATE TABLE x (a INT)', 'new'],
  ['CREATE VIEW IF NOT EXISTS x AS TABLE t', 'new'],
  ['CREATE OR REPLACE VIEW x AS TABLE t', 'replace'],
  ['REPLACE TABLE x AS TABLE t', 'replace'],
  ['CREATE OR REFRESH MATERIALIZED VIEW x AS TABLE t', null],
  ['CREATE SCHEMA s', null],
  ['INSERT OVERWRITE x TABLE t', null],
])('the creation of %s is %s', (sql, creation) => {
  expect(last(sql).creation).toBe(creation);
});

test.each([
  ['CLONE t', 'deep_clone'],
  ['DEEP CLONE t VERSION AS OF 3', 'deep_clone'],
  ['SHALLOW CLONE t', 'shallow_clone'],
  ['AS SELECT * FROM t VERSION AS OF 3', 'projection'],
  ['AS SELECT a AS b, s.c, s.* EXCEPT (d) FROM t s ORDER BY a', 'projection'],
  ['AS WITH c AS (SELECT a FROM t) SELECT * FROM (TABLE c)', 'projection'],
  ['AS SELECT a FROM t WHERE b IN (SELECT b FROM u)', 'filtered_projection'],
  ['AS SELECT a FROM (SELECT * FROM t LIMIT 5)', 'filtered_projection'],
  ['AS (SELECT * FROM t) LIMIT 5', 'filtered_projection'],
  ['AS SELECT * FROM t TABLESAMPLE (1 PERCENT)', 'filtered_projection'],
  ['AS SELECT * FROM t QUALIFY rank() OVER (ORDER BY a) = 1', 'filtered_projection'],
  ['AS FROM t |> LIMIT 5', 'filtered_projection'],
  ['AS SELECT a, current_date FROM t', null],
  ['AS SELECT cast(a AS INT) FROM t', null],
  ['AS SELECT address.town FROM t', null],
  ['AS SELECT DISTINCT a FROM t', null],
  ['AS SELECT a FROM t GROUP BY ALL', null],
  ['AS SELECT t.* FROM t JOIN u USING (k)', null],
  ['AS SELECT a FROM t LATERAL VIEW explode(b) AS c', null],
  ['AS TABLE t UNION ALL TABLE t', null],
  ['AS WITH t AS (SELECT 1 AS a) SELECT a FROM t', null],
  ["AS SELECT * FROM table_changes('t', 1)", null],
  ['LIKE t', null],
])('CREATE TABLE x %s is a copy of the kind %s', (source, copy) => {
  expect(last(`CREATE TABLE x ${source}`).copy).toBe(copy);
});

test.each([
  ['INSERT OVERWRITE x SELECT a FROM t', 'projection'],
  ['CREATE TEMP VIEW v AS SELECT * FROM t WHERE a; INSERT INTO x TABLE v', 'filtered_projection'],
  ['CREATE TEMP VIEW v AS SELECT a + 1 AS b FROM t; INSERT INTO x TABLE v', null],
  ['CREATE VIEW x AS TABLE t', null],
  ['UPDATE t SET a = b', null],
  ['TABLE t', null],
])('%s is a copy of the kind %s', (sql, copy) => {
  expect(last(sql).copy).toBe(copy);
});

test.each([
  ['SELECT a FROM t', 'projection'],
  ['SELECT a, sum(b) AS n FROM t GROUP BY a', null],
])('a table that takes all of the LIVE view %s is a copy of the kind %s', (query, copy) => {
  const sql = `CREATE TEMPORARY LIVE VIEW v AS ${query}; CREATE LIVE TABLE y AS SELECT * FROM LIVE.v`;

  expect(lineageOf({ sql }).at(-1).copy).toBe(copy);
});
