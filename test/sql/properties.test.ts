import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backtick } from '../../src/model/names.js';
import { lineageOf } from '../../src/sql/analyse.js';
import { SqlError } from '../../src/sql/lineage.js';
import { fingerprint, maskForParsing, maskLiterals } from '../../src/sql/mask.js';
import { parseWrittenName } from '../../src/sql/names.js';

const SEEDED = { seed: 20_260_101, numRuns: 300 };

const SCHEMAS = new Map(['t', 'u', 'v'].map((table) => [table, ['a', 'b', 'c']]));

// A query is built together with what each of its three outputs comes from.

const table = fc.constantFrom('t', 'u', 'v').map((name) => ({
  sql: `SELECT * FROM ${name}`,
  from: ['a', 'b', 'c'].map((column) => [`${name}.${column}`]),
}));

function projected(inputs, picks, wrap) {
  const terms = inputs.flatMap(({ from }, side) =>
    from.map((origins, at) => ({ name: `s${side}.${'abc'[at]}`, origins })),
  );
  const chosen = picks.map((pick) => pick.map((index) => terms[index % terms.length]));
  const list = chosen.map(
    (each, at) => `${[...each.map(({ name }) => name), '1'].join(' + ')} AS ${'abc'[at]}`,
  );

  return {
    sql: wrap(list.join(', ')),
    from: chosen.map((each) => each.flatMap(({ origins }) => origins)),
  };
}

const picks = fc.array(fc.array(fc.nat(5), { maxLength: 2 }), { minLength: 3, maxLength: 3 });

const { query } = fc.letrec((tie) => ({
  query: fc.oneof(
    { maxDepth: 4 },
    table,
    fc
      .tuple(tie('query'), picks)
      .map(([inner, chosen]) =>
        projected(
          [inner],
          chosen,
          (list) => `WITH c AS (${inner.sql}) SELECT ${list} FROM c s0 WHERE s0.c > 0`,
        ),
      ),
    fc
      .tuple(tie('query'), tie('query'), picks)
      .map(([left, right, chosen]) =>
        projected(
          [left, right],
          chosen,
          (list) => `SELECT ${list} FROM (${left.sql}) s0 JOIN (${right.sql}) s1 ON s0.a = s1.b`,
        ),
      ),
    fc.tuple(tie('query'), tie('query')).map(([left, right]) => ({
      sql: `SELECT * FROM (${left.sql}) l UNION ALL SELECT * FROM (${right.sql}) r`,
      from: left.from.map((origins, at) => [...origins, ...right.from[at]]),
    })),
  ),
}));

function originsOf(sql, schemas) {
  const [{ outputs }] = lineageOf({ sql, schemas });

  return outputs.map(({ name, from }) => [
    name,
    from.map(({ table, column }) => `${table}.${column}`).sort(),
  ]);
}

test('the resolver finds exactly the origins that a query was built from', () => {
  fc.assert(
    fc.property(query, ({ sql, from }) => {
      const wanted = from.map((origins, at) => ['abc'[at], [...new Set(origins)].sort()]);

      expect(originsOf(sql, SCHEMAS)).toEqual(wanted);
      expect(originsOf(maskLiterals(sql), SCHEMAS)).toEqual(wanted);
    }),
    SEEDED,
  );
});

test('with no schemas it may find fewer, and never a wrong one', () => {
  fc.assert(
    fc.property(query, ({ sql, from }) => {
      for (const [name, origins] of originsOf(sql, undefined)) {
        expect(from['abc'.indexOf(name)]).toEqual(expect.arrayContaining(origins));
      }
    }),
    SEEDED,
  );
});

test('any quoted name comes through whole', () => {
  const part = fc.string({ unit: fc.constantFrom(...'aé日 .`\'"-;()\\'), minLength: 1 });

  fc.assert(
    fc.property(fc.tuple(part, part, part), (parts) => {
      const [{ reads }] = lineageOf({ sql: `SELECT 1 FROM ${parts.map(backtick).join('.')}` });

      expect(reads.map(parseWrittenName)).toEqual([{ parts }]);
    }),
    SEEDED,
  );
});

test('any run of SQL words gives an answer or a reason', () => {
  const words =
    "SELECT FROM WITH AS INSERT INTO MERGE USING ON WHEN CREATE TABLE VALUES LATERAL VIEW |> ( ) , . * ; t 1 'x' = UNION";

  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words.split(' '))), (chosen) => {
      try {
        expect(lineageOf({ sql: chosen.join(' ') })).toBeInstanceOf(Array);
      } catch (error) {
        expect(error).toBeInstanceOf(SqlError);
      }
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test('masking leaves nothing of any string, and the fingerprint does not see it', () => {
  const statement = (text) =>
    `SELECT a FROM t WHERE b IN (7, '${text.replace(/['\\]/g, '\\$&')}') -- ${text}`;

  fc.assert(
    fc.property(fc.string(), (text) => {
      expect(maskLiterals(statement(text))).toBe("SELECT a FROM t WHERE b IN (?, '?')");
      expect(fingerprint(statement(text))).toBe(fingerprint('select a from t where b in (1);'));
    }),
    SEEDED,
  );
});

test.each([
  ["SELECT 'cut off", "SELECT '?'"],
  ['SELECT "x", r\'y\', $$z$$, 0x1F, 1.5e3, c1', "SELECT '?', '?', '?', ?, ?, c1"],
  [
    "SELECT * FROM read_files('s3://in/a', key => 'k')",
    "SELECT * FROM read_files('s3://in/a', key => '?')",
  ],
  ["SELECT a IS DISTINCT FROM '/home/x'", "SELECT a IS DISTINCT FROM '?'"],
  ["SELECT a FROM t WHERE path = '/home/x'", "SELECT a FROM t WHERE path = '?'"],
  ["TABLE t PIVOT (sum(a) FOR b IN ('x'))", "TABLE t PIVOT (sum(a) FOR b IN ('?'))"],
  ['USE c; SET app.customer = someone@example.org', 'USE c; SET app.customer = ?'],
])('%s is masked as %s', (sql, masked) => {
  expect(maskLiterals(sql)).toBe(masked);
});

test.each([
  ["COPY INTO t FROM 's3://b/one'", "COPY INTO t FROM 's3://b/two'"],
  ["TABLE IDENTIFIER('s.' || 'a')", "TABLE IDENTIFIER('s.' || 'b')"],
  ['TABLE parquet.`s3://b/Up`', 'TABLE parquet.`s3://b/up`'],
  ['INSERT INTO t SELECT 1, 2, a, b FROM u', 'INSERT INTO t SELECT 1, a, 2, b FROM u'],
])('%s and %s have fingerprints of their own, masked or not', (first, second) => {
  expect(fingerprint(first)).not.toBe(fingerprint(second));
  expect(fingerprint(maskLiterals(first))).toBe(fingerprint(first));
});

test.each([
  "INSERT INTO u SELECT * FROM t PIVOT (sum(a) FOR b IN ('q1', 'q2'))",
  'CREATE TABLE w AS SELECT * FROM t PIVOT (sum(a) FOR b IN (2025, 2026))',
  'INSERT INTO u SELECT * FROM t@20260101000000000',
  "INSERT OVERWRITE DIRECTORY USING CSV OPTIONS (sep ';', path 's3://b/out') TABLE t",
  "INSERT OVERWRITE DIRECTORY 'out/today' TABLE t",
  "INSERT INTO u SELECT * FROM read_files(path => 's3://b/größe/{a,b}+1')",
  "USE CATALOG 'c'; INSERT INTO s.u TABLE s.t",
])('%s has the same lineage once it is masked', (sql) => {
  const lineage = (text) => lineageOf({ sql: text, schemas: SCHEMAS });

  expect(lineage(maskForParsing(sql))).toEqual(lineage(sql));
});
