import { describe, expect, test } from 'vitest';
import { daysIn, isOneDay, toDaySet } from '../../../src/model/day-sets.js';
import { dayOf } from '../../../src/model/time.js';
import { COLUMNS, estateOf } from '../../support/estates.js';
import { Project, seeded } from '../../support/project.js';
import { ago, only, recurringEstate, same } from '../impact/estate.js';

const iso = (time) => new Date(time).toISOString();
const labels = (consumers) => consumers.map(({ kind, id }) => `${kind} ${id}`).sort();

test('a set of days gives back its days', () => {
  expect(daysIn(toDaySet([20_400, 20_005, 20_006, 20_005]))).toEqual([20_005, 20_006, 20_400]);
  expect([[7], [7, 7], [7, 11]].map(toDaySet).map(isOneDay)).toEqual([true, true, false]);
});

describe("a table's readers and writers", () => {
  test('have their columns, their days, and their first and last time', async () => {
    const dashboard = { by: ['DASHBOARD_V3', 'd'], user: 'viewer@example.com' };

    const estate = recurringEstate('c.s.a', 'c.s.b')
      .event('c.s.b', null, { ...dashboard, at: ago(20), columns: only('Amount') })
      .daily('c.s.b', null, { ...dashboard, sql: 'SELECT id FROM c.s.b ORDER BY note' })
      .event('c.s.a', 'c.s.b', { by: ['JOB', '7'], at: ago(3), columns: same('id') });

    const table = await (await seeded(estate)).project.json('show', 'c.s.b');

    expect(table).toMatchObject({ consumers: 1, last_read: iso(ago(0)), last_write: iso(ago(3)) });
    expect(table.read_by).toMatchObject([
      {
        kind: 'dashboard',
        id: 'd',
        workspace: '1000000000000001',
        last_user: 'viewer@example.com',
        first_seen: dayOf(ago(20)),
        last_seen: iso(ago(0)),
        days: 3,
        cadence: 'recurring',
        columns: ['amount', 'id', 'note'],
      },
    ]);
    expect(table.written_by).toMatchObject([
      { kind: 'job', id: '7', cadence: 'once', columns: ['id'] },
    ]);
  });

  test("are told apart by workspace, since a job's id is unique only there", async () => {
    const estate = estateOf('c.s.a');

    for (const workspace_id of ['1', '2'])
      estate.event('c.s.a', null, { by: ['JOB', '7'], more: { workspace_id } });
    estate.event('c.s.a', null, { by: ['NOTEBOOK', '7'], more: { workspace_id: '1' } });

    const { project } = await seeded(estate);

    expect((await project.json('show', 'c.s.a')).consumers).toBe(3);
    expect((await project.cli('lineage', '--consumer', '7')).stderr).toMatch(
      /Several.*1:job:7.*2:job:7.*1:notebook:7/,
    );
    expect(await project.json('lineage', '--consumer', '2:job:7')).toMatchObject([
      { source: 'c.s.a', kind: 'READ', consumers: [{ workspace: '2' }] },
    ]);
  });

  test('include those of its aliases, and the readers of views over it', async () => {
    const estate = estateOf()
      .table('c.s.a', COLUMNS, { path: 's3://lake/a' })
      .table('c.s.same', COLUMNS, { path: 's3://lake/a' })
      .table('c.s.inner', COLUMNS, { view: 'TABLE c.s.same' })
      .table('c.s.outer', COLUMNS, { view: 'TABLE c.s.inner' })
      .event('c.s.outer', null, { by: ['DASHBOARD_V3', 'd'] })
      .event('s3://lake/a/day=1', null, { by: ['JOB', 'by-path'], at: ago(1) })
      .event(null, 'c.s.same', { by: ['JOB', 'load'], at: ago(2) });

    expect(await (await seeded(estate)).project.json('show', 'c.s.a')).toMatchObject({
      consumers: 2,
      last_read: iso(ago(0)),
      last_write: iso(ago(2)),
      read_by: [{ id: 'd', through: ['c.s.outer'] }, { id: 'by-path' }],
      written_by: [{ id: 'load', through: ['c.s.same'] }],
    });
  });

  test('count each day once when days are read again, and lose the days that leave the window', async () => {
    const readOn = (...days) =>
      days.reduce(
        (estate, day) => estate.event('c.s.a', null, { by: ['JOB', '1'], at: ago(day) }),
        estateOf('c.s.a'),
      );

    const project = new Project().useExport({ lineage_lookback_days: 10 });

    await project.seed(readOn(14, 9, 6, 5));
    await project.seed(readOn(14, 9, 6, 5, 0));

    expect((await project.json('show', 'c.s.a')).read_by).toMatchObject([
      { days: 4, first_seen: dayOf(ago(9)) },
    ]);
  });
});

describe('there is one answer about use', () => {
  const verdictsOn = async (project, table) => [
    (await project.json('unused')).tables.find(({ full_name }) => full_name === table)?.usage,
    (await project.json('cleanup')).copies.find((copy) => copy.table === table)?.verdict,
  ];

  const WIDE = [
    'customer_id bigint',
    'email string',
    'loyalty_tier string',
    'signup_date date',
    'country string',
  ];

  const withBackup = () =>
    estateOf('other.s.t')
      .table('c.crm.customers', WIDE)
      .table('c.crm.customers_bak', WIDE, { alteredAt: ago(200) })
      .event('c.crm.customers', null, {
        by: ['JOB', '1'],
        sql: 'SELECT email FROM c.crm.customers',
      });

  test('for a table that was read 45 days ago, in lineage or only in the history', async () => {
    const inLineage = withBackup().event('c.crm.customers_bak', null, { at: ago(45) });
    const inHistory = withBackup().statement('TABLE c.crm.customers_bak', {
      at: ago(45),
      user: 'audit',
    });

    for (const estate of [inLineage, inHistory]) {
      const { project } = await seeded(estate);

      expect(await verdictsOn(project, 'c.crm.customers_bak')).toEqual([undefined, 'in use']);
      expect((await project.json('show', 'c.crm.customers_bak')).last_read).toBe(iso(ago(45)));
    }
  });

  test('for a read with no catalog, which is sure only if one table has that name', async () => {
    const read = () =>
      withBackup().statement('SELECT email FROM crm.customers_bak', { user: 'analyst' });
    const { project } = await seeded(read());

    expect(await verdictsOn(project, 'c.crm.customers_bak')).toEqual([undefined, 'in use']);

    expect(await project.flows('--consumer', 'analyst')).toEqual([
      'c.crm.customers_bak -> user:analyst',
    ]);

    await project.seed(read().table('other.crm.customers_bak', COLUMNS));

    expect(await verdictsOn(project, 'c.crm.customers_bak')).toEqual(['unknown', 'unknown']);
    expect(await project.json('show', 'other.crm.customers_bak')).toMatchObject({
      last_read: null,
      read_by: [{ kind: 'user', id: 'analyst', certainty: 'possible' }],
    });
  });
});

test('a table that is known only from reads can be looked up, unless it was dropped or is denied', async () => {
  const estate = estateOf('c.s.a');

  for (const table of ['hive_metastore.legacy.orders', 'c.s.dropped', 'secret.s.t'])
    estate.event(table, null, { by: ['JOB', '31'] });

  const { project } = await seeded(estate, { catalog_pattern: { deny: ['secret'] } });
  const table = await project.json('show', 'hive_metastore.legacy.orders');

  expect(table).toMatchObject({ is_listed: false, columns_known: false, last_read: iso(ago(0)) });
  expect(labels(table.read_by)).toEqual(['job 31']);
  expect(labels((await project.json('impact', 'hive_metastore.legacy.orders')).consumers)).toEqual([
    'job 31',
  ]);

  for (const name of ['c.s.dropped', 'secret.s.t'])
    expect((await project.cli('show', name)).code).toBe(2);
  expect(JSON.stringify(await project.json('lineage', '--consumer', '31'))).not.toContain('secret');
});
