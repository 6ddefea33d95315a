import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { dayOf } from '../../../src/model/time.js';
import { DAY, estateOf } from '../../support/estates.js';
import { S, withOpenMetadata } from '../../support/openmetadata.js';

const SQL = 'SELECT id FROM c.s.a WHERE id = 1';
const KEEP_LITERALS = { mask_sql_literals: false };

const daysAgo = (days) => Date.now() - days * DAY;

/** Each read is given as how many days ago it ran, and perhaps its text and its user. */
function readOn(...reads) {
  const estate = estateOf('c.s.a', 'c.s.b');

  for (const [days, sql = SQL, user = 'ann@acme.test'] of reads)
    estate.event('c.s.a', null, { at: daysAgo(days), sql, user });

  return estate;
}

test('each day that has ended is counted once, even when everything is sent again', async () => {
  const { server, publish, table } = await withOpenMetadata();

  await publish(readOn([3], [3], [2]));
  await publish(readOn([3], [3], [2], [1], [0]));
  await publish(undefined, { full: true });

  expect(table('a').usage).toEqual({
    [dayOf(daysAgo(3))]: 2,
    [dayOf(daysAgo(2))]: 1,
    [dayOf(daysAgo(1))]: 1,
  });
  expect(server.get('databaseSchemas', S).rolledUp).toBe(4);
});

test('a day that an export cut short is completed by the next', async () => {
  const { publish, table } = await withOpenMetadata();

  await publish(readOn([1]));
  await publish(readOn([1], [1]));

  expect(table('a').usage).toEqual({ [dayOf(daysAgo(1))]: 2 });
});

test('statements that differ in their literals are one query, which gains users', async () => {
  const { server, publish, table } = await withOpenMetadata({}, KEEP_LITERALS);

  await publish(readOn([2]));
  await publish(readOn([2], [1, SQL.replace('1', '2'), 'bob@acme.test']));

  expect(server.all('queries')).toMatchObject([
    {
      fullyQualifiedName: `unity-catalog.${hash('md5', SQL)}`,
      query: SQL,
      queryUsedIn: [{ id: table('a').id }],
      usedBy: ['ann@acme.test', 'bob@acme.test'],
    },
  ]);
});

test('a text that another service has already is no fault', async () => {
  const { server, publish } = await withOpenMetadata({}, KEEP_LITERALS);

  server.put('services/databaseServices', { name: 'other' });
  server.put('queries', { service: 'other', query: SQL });

  expect(await publish(readOn([1]))).toMatchObject({ status: 'complete', warnings: [] });
  expect(server.callsLike(/^PUT \/queries$/)).toHaveLength(1);
  expect(server.all('queries')).toHaveLength(1);
});

test('a query that another tool has sent keeps its tables and users', async () => {
  const { server, publish, table } = await withOpenMetadata({}, KEEP_LITERALS);
  const usedIn = (name) => ({ id: table(name).id, type: 'table' });

  await publish(readOn());
  server.put('queries', {
    service: 'unity-catalog',
    query: SQL,
    queryUsedIn: [usedIn('b')],
    usedBy: ['eve'],
  });
  await publish(readOn([1]));

  expect(server.all('queries')).toMatchObject([
    { queryUsedIn: [usedIn('b'), usedIn('a')], usedBy: ['eve', 'ann@acme.test'] },
  ]);
});

test('usage and queries can be switched off', async () => {
  const { server, publish } = await withOpenMetadata({
    include_usage: false,
    include_queries: false,
  });

  expect(await publish(readOn([1]))).toMatchObject({ sent: 4 });
  expect(server.callsLike(/usage|queries/)).toEqual([]);
});
