import { expect, test } from 'vitest';
import { audit, credential, NOON, readersOf } from '../../support/consumer-estate.js';
import { DAY, estateOf } from '../../support/estates.js';
import { forFile } from '../../support/lifetime.js';
import { seeded } from '../../support/project.js';

const TABLES = ['engines', 'clusters', 'unread', 'shared', 'by_schema', 'alias'];

function auditedEstate() {
  const estate = estateOf(...TABLES.map((table) => `c.s.${table}`), 'other.s.by_schema');
  const share = (action, name, recipient_name, more) =>
    audit(estate, action, { share: 'Partners', schema: 's', name, recipient_name }, more);

  credential(estate, 'C.S.Engines', 'trino@example.com');
  credential(estate, 'c.s.engines', 'trino@example.com', { at: NOON - DAY });
  credential(estate, 'c.s.engines', undefined, {
    operation: 'READ_WRITE',
    user_identity: { subject_name: 'flink' },
  });

  estate.event('c.s.clusters', null, { at: NOON + 60_000, by: ['JOB', '7'], user: 'ann' });
  estate.event('c.s.clusters', null, { at: NOON - DAY, by: ['JOB', '7'], user: 'bo' });
  credential(estate, 'c.s.clusters', 'ann');
  credential(estate, 'c.s.clusters', 'bo');
  credential(estate, 'c.s.engines', 'ann');

  audit(estate, 'getTable', { table_full_name: 'c.s.unread' }, { user: 'ann' });
  credential(estate, 'c.s.unread', 'ann', { response: { status_code: 403 } });
  credential(estate, 'c.s.unread', 'ann', { service_name: 'notebook' });
  credential(estate, 'c.s.unread', 'System-User');
  estate.statement('/* lakemap */ DESCRIBE DETAIL c.s.unread', {
    at: NOON - 2000,
    user: 'lakemap',
  });
  credential(estate, 'c.s.unread', 'lakemap');
  share('deltaSharingQueryTable', 'unread', 'acme', { response: { status_code: 404 } });

  share('deltaSharingQueryTable', 'Alias', 'acme', { user: 'System-User' });
  share('deltaSharingQueryTableChanges', 'alias', 'globex');
  share('deltaSharingQueryTables', 'by_schema', 'acme');

  return estate.add('table_share_usage', {
    catalog_name: 'c',
    schema_name: 's',
    table_name: 'shared',
    share_name: 'partners',
    shared_as_schema: 's',
    shared_as_table: 'alias',
  });
}

const shared = forFile(() => seeded(auditedEstate()));

test('whoever takes the credentials of a table reads it, and writes it if they allow that', async () => {
  const { read_by, written_by } = await shared.project.json('show', 'c.s.engines');

  expect(read_by).toMatchObject([
    { kind: 'engine', id: 'ann' },
    { kind: 'engine', id: 'flink' },
    { kind: 'engine', id: 'trino@example.com', owner: 'trino@example.com', days: 2, columns: null },
  ]);
  expect(written_by).toMatchObject([{ kind: 'engine', id: 'flink' }]);
});

test('a user whom lineage shows on the same table and day is no outside engine', async () => {
  expect(await readersOf(shared.project, 'c.s.clusters')).toEqual(['engine bo', 'job 7']);
});

test('browsing, failed requests, other services and upkeep are no reads', async () => {
  expect(await shared.project.json('show', 'c.s.unread')).toMatchObject({
    read_by: [],
    last_read: null,
  });
});

test("a recipient reads the table behind a share's alias, and not the one with that name", async () => {
  expect((await shared.project.json('show', 'c.s.shared')).read_by).toMatchObject([
    { kind: 'recipient', name: 'acme', certainty: 'sure' },
    { kind: 'recipient', name: 'globex', certainty: 'sure' },
  ]);
  expect(await readersOf(shared.project, 'c.s.alias')).toEqual([]);
});

test('an alias that no share lists may mean any table of that name', async () => {
  expect((await shared.project.json('show', 'c.s.by_schema')).read_by).toMatchObject([
    { kind: 'recipient', id: 'acme', certainty: 'possible' },
  ]);
});
