import { expect, test } from 'vitest';
import { lineageOf } from '../../src/sql/analyse.js';

test.each([
  ['SELECT a FROM t', undefined],
  ['SELECT max(a) FROM t', undefined],
  ["SELECT CASE WHEN a > 5 THEN 'high' END FROM t", undefined],
  ['SELECT sum(CASE WHEN b THEN a ELSE 0 END) FROM t', undefined],
  ['SELECT concat(sha2(a, 256), a) FROM t', undefined],
  ['SELECT md5(a) FROM t UNION ALL SELECT a FROM t', undefined],
  ["SELECT aes_decrypt(aes_encrypt(a, 'k'), 'k') FROM t", undefined],
  ['SELECT count(DISTINCT a) / count(*) FROM t', 'counted'],
  ['SELECT count_if(a > 1) + approx_count_distinct(a) FROM t', 'counted'],
  ['SELECT sum(CASE WHEN a > 1 THEN 1 ELSE 0 END) FROM t', 'counted'],
  ['SELECT a IS NOT NULL FROM t', 'counted'],
  ['SELECT row_number() OVER (PARTITION BY a ORDER BY b) FROM t', 'counted'],
  ['SELECT first(b) OVER w FROM t WINDOW w AS (ORDER BY a)', 'counted'],
  ['SELECT (SELECT count(a) FROM t) FROM t', 'counted'],
  ['WITH c AS (SELECT md5(a) AS h FROM t) SELECT count(h) FROM c', 'counted'],
  ['WITH c AS (SELECT SHA2(lower(a), 256) AS h FROM t) SELECT * FROM c', 'hashed'],
  ['SELECT xxhash64(*) FROM t', 'hashed'],
  ['SELECT md5((SELECT max(a) FROM t))', 'hashed'],
  ["SELECT base64(aes_encrypt(a, 'k')) FROM t", 'encrypted'],
  ["SELECT try_aes_decrypt(a, 'k') FROM t", 'decrypted'],
])('in %s, the values of a are %s', (sql, treatment) => {
  const [{ outputs }] = lineageOf({ sql, schemas: new Map([['t', ['a', 'b']]]) });

  expect(outputs[0].from.find(({ column }) => column === 'a')).toEqual({
    table: 't',
    column: 'a',
    treatment,
  });
});
