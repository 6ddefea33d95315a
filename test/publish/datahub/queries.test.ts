import { expect, test } from 'vitest';
import { normalisedSql, queryEntity, queryUrn } from '../../../src/publish/datahub/queries.js';

test.each([
  ['/* job 7 */ SELECT a,b , c -- why\n FROM t9;\n', 'SELECT a, b, c FROM t9'],
  ["select 1 from t where x in ( 4, 5,6 ) and y = 'z'", 'select ? from t where x in (?) and y = ?'],
  ['SELECT größe2, é1 FROM t LIMIT 10', 'SELECT größe2, é1 FROM t LIMIT ?'],
  ['SELECT f( a ) FROM t WHERE b = %s', 'SELECT f(a) FROM t WHERE b = ?'],
])('%j is known as %j', (sql, normalised) => {
  expect(normalisedSql(sql)).toBe(normalised);
});

test('a statement has one id whatever its literals, and another for each of several targets', () => {
  const urns = [
    queryUrn('SELECT * FROM t WHERE id = 1'),
    queryUrn('SELECT * FROM t WHERE id = 2'),
    queryUrn('SELECT * FROM t WHERE id = 2', 'urn:li:dataset:x'),
  ];

  expect(new Set(urns).size).toBe(2);
  expect(urns[0]).toBe(urns[1]);
});

test('a subject is named once, and before its columns', () => {
  const { aspects } = queryEntity({
    urn: 'urn:li:query:q',
    sql: 'UPDATE t SET a = 1',
    platform: 'databricks',
    subjects: [{ dataset: 'T' }, { dataset: 'T', columns: ['a'] }],
  });

  expect(aspects.querySubjects).toEqual({
    subjects: [{ entity: 'T' }, { entity: 'urn:li:schemaField:(T,a)' }],
  });
});
