import { expect, test } from 'vitest';
import { operationsOf } from '../../../src/publish/datahub/view-operations.js';

test.each([
  ['SELECT a FROM t', 'a', 'a', 'COPY: `t`.`a` AS `a`'],
  ['select distinct x.A b from t x', 'a', 'b', 'COPY: `x`.`a` AS `b`'],
  ['CREATE VIEW v AS SELECT * FROM t', 'a', 'a', 'COPY: `t`.`a` AS `a`'],
  ['SELECT f(a,\n  b) -- why\n AS c FROM t', 'a', 'c', 'SQL: f(a, b) AS c'],
  ['SELECT extract(day FROM a) AS d, b FROM t', 'b', 'b', 'COPY: `t`.`b` AS `b`'],
  ['SELECT a IS DISTINCT FROM b AS c FROM t', 'a', 'c', 'SQL: a IS DISTINCT FROM b AS c'],
  ['SELECT NOT a FROM t', 'a', 'a', undefined],
  ['SELECT a + 1 a FROM t', 'a', 'a', undefined],
  ['SELECT t.address.city FROM t', 'address', 'city', undefined],
  ['SELECT a FROM (SELECT a + 1 AS a FROM t)', 'a', 'a', undefined],
  ['SELECT a FROM t LATERAL VIEW explode(a) AS a', 'a', 'a', undefined],
])('%j makes %s into %s by %s', (definition, source, target, operation) => {
  expect(operationsOf({ definition })('t', { source, target })).toBe(operation);
});

test('names are quoted as the dialect quotes them', () => {
  const operationOf = operationsOf({ definition: 'SELECT "a""b" FROM t', dialect: 'trino' });

  expect(operationOf('t', { source: 'a"b', target: 'a"b' })).toBe('COPY: "t"."a""b" AS "a""b"');
});
