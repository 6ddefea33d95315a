// biome-ignore-all lint/suspicious/noTemplateCurlyInString: SQL variables are written this way.
import { describe, expect, test } from 'vitest';
import { lineageOf } from '../../src/sql/analyse.js';
import { summarise } from '../../src/sql/summary.js';

/** "reads => writes: column edges" */
function flows(sql, more = {}) {
  const { reads, writes, columns } = summarise(lineageOf({ sql, ...more }));
  const edges = columns.map((pair) => pair.join('>')).sort();

  return `${reads.sort().join(' ')} => ${writes.join(' ')}: ${edges.join(' ')}`.trim();
}

const METRIC_VIEW = `CREATE VIEW kpis WITH METRICS LANGUAGE YAML COMMENT 'x' AS $$
version: 1.1
source: trips
filter: km > 0
joins:
  - name: van
    source: SELECT * FROM vans
    on: source.van_id = van.id
    joins:
      - {name: depot, source: depots, using: [code]}
dimensions:
  - {name: Depot town, expr: van.depot.town}
  - {name: loud, expr: upper(\`Depot town\`)}
measures:
  - {name: km, expr: SUM(km)}
  - {name: rate, expr: MEASURE(km) / SUM(hours)}
$$`;

test.each([
  [
    'CREATE OR REFRESH MATERIALIZED VIEW km_by_van AS SELECT van_id, sum(km) AS total_km FROM LIVE.trips GROUP BY van_id',
    'trips => km_by_van: trips.km>km_by_van.total_km trips.van_id>km_by_van.van_id',
  ],
  [
    'CREATE TABLE packed AS SELECT struct(van_id, km driven) AS rec FROM trips',
    'trips => packed: trips.km>packed.rec trips.van_id>packed.rec',
  ],
  ['INSERT INTO crate_sizes VALUES (40 width, 25 height)', '=> crate_sizes:'],
  [
    'MERGE INTO vans v USING fixes f ON v.id = f.id WHEN MATCHED THEN UPDATE SET v.plate == f.plate',
    'fixes => vans: fixes.plate>vans.plate',
  ],
  [
    'CREATE VIEW prod.fleet.kpis WITH METRICS LANGUAGE YAML AS $$\nversion: 1.1\nsource: prod.fleet.trips\ndimensions:\n  - name: van\n    expr: van_id\nmeasures:\n  - name: distance\n    expr: SUM(km)\n$$',
    'prod.fleet.trips => prod.fleet.kpis: prod.fleet.trips.km>prod.fleet.kpis.distance prod.fleet.trips.van_id>prod.fleet.kpis.van',
  ],
  [
    "CREATE TEMP VIEW raw (id INT, km DOUBLE) USING CSV OPTIONS (path '/Volumes/prod/fleet/in', header 'true')",
    'path:/Volumes/prod/fleet/in => raw: path:/Volumes/prod/fleet/in.id>raw.id path:/Volumes/prod/fleet/in.km>raw.km',
  ],
  [
    "INSERT INTO readings (speed, heading, id) SELECT p.*, id FROM (SELECT id, from_json(body, 'speed INT, heading INT') AS p FROM pings)",
    'pings => readings: pings.body>readings.heading pings.body>readings.speed pings.id>readings.id',
  ],
  [
    "INSERT INTO stops (kind, stop_id, town) SELECT 'new', * FROM read_files('/Volumes/prod/fleet/stops', format => 'csv', schema => 'code INT, place STRING')",
    'path:/Volumes/prod/fleet/stops => stops: path:/Volumes/prod/fleet/stops.code>stops.stop_id path:/Volumes/prod/fleet/stops.place>stops.town',
  ],
  ['RESTORE TABLE fleet.trips TO VERSION AS OF 3', '=> fleet.trips:'],
  [
    'CREATE TABLE mart.costs_new AS SELECT fuel AS cost FROM fleet.trips; DROP TABLE mart.costs; ALTER TABLE mart.costs_new RENAME TO mart.costs',
    'fleet.trips => mart.costs: fleet.trips.fuel>mart.costs.cost',
  ],
  [
    'CREATE TABLE vans_copy AS SELECT plate FROM vans table',
    'vans => vans_copy: vans.plate>vans_copy.plate',
  ],
  [
    '-- Databricks notebook source\nCREATE TABLE van_ids AS SELECT id FROM vans\n\n-- COMMAND ----------\n\nCREATE TABLE depot_ids AS SELECT code FROM depots\n',
    'depots vans => van_ids depot_ids: depots.code>depot_ids.code vans.id>van_ids.id',
  ],

  ['SELECT a FROM live.t', 'live.t => : live.t.a>a'],
  [
    'CREATE TEMPORARY LIVE VIEW v AS SELECT a FROM t; CREATE LIVE TABLE x AS SELECT a FROM STREAM(live.v)',
    't => v x: t.a>v.a t.a>x.a',
  ],
  ['APPLY CHANGES INTO LIVE.x FROM STREAM(LIVE.t) KEYS (a) COLUMNS (a)', 't => x: t.a>x.a'],
  [
    'SELECT struct(a + 1 day, f(b) `x y`, c IS NULL, NOT d, CASE WHEN e THEN 1 END, INTERVAL 1 DAY) s FROM t',
    't => : t.a>s t.b>s t.c>s t.d>s t.e>s',
  ],
  ["INSERT INTO t VALUES (1 a, 'x' b), (-2 a, NULL b)", '=> t:'],
  ['UPDATE t SET a == b, c = d == e', '=> t: t.b>t.a t.d>t.c t.e>t.c'],
  [
    METRIC_VIEW,
    'depots trips vans => kpis: depots.town>kpis.depot town depots.town>kpis.loud trips.hours>kpis.rate trips.km>kpis.km trips.km>kpis.rate',
  ],
  ["CREATE VIEW kpis WITH METRICS LANGUAGE YAML AS '?'", '=> kpis:'],
  [
    "CREATE TEMP VIEW v USING json OPTIONS ('path' = '/in'); SELECT a FROM v",
    'path:/in => v: path:/in.*>v.* path:/in.a>a',
  ],
  [
    "SELECT s.p.* FROM (SELECT from_json(j, 'STRUCT<a: INT, b: ARRAY<INT>>') p FROM t) s",
    't => : t.j>a t.j>b',
  ],
  ["SELECT from_csv(j, 'a INT').* FROM t", 't => : t.j>a'],
  [
    "WITH c AS (SELECT named_struct('x', a, 'y', b) p, struct(c, d e) q FROM t) SELECT p.*, q.* FROM c",
    't => : t.a>x t.b>y t.c>c t.d>e',
  ],
  ['INSERT INTO x (a, b, c, d) SELECT k, p.*, m FROM t', 't => x: t.k>x.a t.m>x.d t.p>x.b t.p>x.c'],
  [
    "SELECT * FROM cloud_files('/in', 'csv', schema => '`a b` DECIMAL(9, 2)')",
    'path:/in => : path:/in.a b>a b',
  ],
  ["RESTORE t TIMESTAMP AS OF '2026-01-01'", '=> t:'],
  [
    'CREATE TABLE s.n AS SELECT a FROM s.t; ALTER TABLE s.t RENAME TO old; ALTER TABLE s.n RENAME TO m; ALTER TABLE s.m RENAME TO t',
    's.t => s.t: s.t.a>s.t.a',
  ],
  ['INSERT INTO x SELECT a FROM t; ALTER TABLE t RENAME TO old', 't => x: t.a>x.a'],
  [
    'SELECT date.a percent, order.b FROM t date JOIN (TABLE u) order ON date.k = order.k, w AS set',
    't u w => : t.a>percent u.b>b',
  ],
  [
    '-- MAGIC %md DROP it\r\n-- COMMAND ----------\r\n-- MAGIC %sql\r\n-- MAGIC SELECT a FROM t -- why\r\n-- COMMAND ----------\r\nSELECT b FROM u',
    't u => : t.a>a u.b>b',
  ],
  [
    "# Databricks notebook source\nprint('it')\n# COMMAND ----------\n# DBTITLE 1,Load\n# MAGIC %sql SELECT a FROM t",
    't => : t.a>a',
  ],
])('%j', (sql, wanted) => {
  expect(flows(sql)).toBe(wanted);
});

describe('variables', () => {
  const NAMES = [
    '${env}.t',
    '${var:env}.t',
    '`${env}`.t',
    '$env.t',
    '{env}.t',
    '{{ env }}.t',
    "IDENTIFIER(:env || '.t')",
    "IDENTIFIER(concat(env, '.', 't'))",
    "IDENTIFIER('${env}.t')",
  ];

  test.each([
    'SELECT a FROM # x',
    'SELECT 1 FROM u JOIN # USING (k)',
    'INSERT INTO # VALUES (1)',
    'CREATE TABLE IF NOT EXISTS # (a INT)',
    'CREATE TABLE x CLONE #',
    'MERGE INTO # x USING u ON x.k = u.k WHEN MATCHED THEN DELETE',
    'UPDATE # SET a = 1',
    'DELETE FROM #',
    'DROP TABLE #',
    'USE #',
  ])('in %s, one is asked for by name, and its value is used', (statement) => {
    for (const name of NAMES) {
      const sql = statement.replace('#', () => name);

      expect(() => lineageOf({ sql }), sql).toThrow(
        expect.objectContaining({
          reason: 'variable_name',
          message: 'The variable env has no value. Give it one with --var env=VALUE.',
        }),
      );
      expect(lineageOf({ sql, variables: new Map([['env', 'prod']]) })).toEqual(
        lineageOf({ sql: statement.replace('#', 'prod.t') }),
      );
    }
  });

  test.each([
    ['TABLE s.sales_${Env}_2', 's.sales_eu_2'],
    ['SELECT 1 FROM :Env', 'eu'],
    ['SELECT 1 FROM table_changes(:Env, 1)', 'eu'],
    ["SELECT 1 FROM table_changes('${Env}', 1)", 'eu'],
  ])('%s needs a value, and then reads %s', (sql, table) => {
    expect(() => lineageOf({ sql })).toThrow('--var Env=VALUE');
    expect(lineageOf({ sql, variables: new Map([['Env', 'eu']]) })[0].reads).toEqual([table]);
  });

  test('one that is only a value needs none, and is no column', () => {
    const sql =
      "SELECT a FROM t WHERE b > ${x} AND c IN ({{ y }}) AND d = '${z}' AND e > now() - INTERVAL $n DAYS LIMIT ${n}";

    expect(summarise(lineageOf({ sql })).used.sort()).toEqual(['t.a', 't.b', 't.c', 't.d', 't.e']);
  });
});
