import { describe, expect, test } from 'vitest';
import { ExportBuilder } from '../../../src/demo/export-builder.js';
import { isoTime } from '../../../src/model/time.js';
import { membersOf } from '../../support/access.js';
import { DAY } from '../../support/estates.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';
import { printedSql, statementsOf } from '../../support/sql-scripts.js';
import { serveWeb } from '../../support/web.js';

const STAGES = ['started', 'inventory', 'lineage', 'history'];
const NOW = Date.now();

const daysAgo = (days) => NOW - days * DAY;
const idle = (at = NOW) =>
  new ExportBuilder(at).table('c.s.a', ['id int']).table('c.s.b', ['id int']);
const busy = (at) =>
  idle(at).event('c.s.a', 'c.s.b').statement('SELECT id FROM c.s.b', { user: 'ann' });

async function snapshotOf(estate, keys = {}) {
  const warehouse = await FakeWarehouse.start(estate);
  const project = new Project().useWarehouse(warehouse, {
    snapshot_schema: 'admin.snapshot',
    ...keys,
  });

  const log = (at, stages = STAGES) =>
    warehouse.alter(`
      CREATE TABLE IF NOT EXISTS sys_snapshot_log (stage VARCHAR, logged_at TIMESTAMPTZ);
      INSERT INTO sys_snapshot_log VALUES ${stages.map((stage) => `('${stage}', '${isoTime(at)}')`)}`);

  return { warehouse, project, log };
}

async function checksOf(project) {
  const checks = JSON.parse((await project.cli('doctor', '--format', 'json')).stdout);

  return Object.fromEntries(checks.map((each) => [each.check, each]));
}

describe('its age', () => {
  test('is shown wherever the run is', async () => {
    const { project, log } = await snapshotOf(busy(daysAgo(4)));
    await log(daysAgo(10));
    await log(daysAgo(3.5));

    expect(await project.harvest()).toMatchObject({
      warnings: [],
      snapshots: [
        { source: 'lake', basis: 'record', taken_at: isoTime(daysAgo(3.5)), age_days: 3.5 },
      ],
    });
    expect((await project.cli('runs', '1')).stdout).toContain('admin.snapshot is 3 days old');
    expect((await project.cli('runs')).stdout).toMatch(/SNAPSHOT AGE\n.* 3\.5 days\n/);
    expect((await checksOf(project)).snapshot_age).toMatchObject({ status: 'ok' });
    expect(await (await serveWeb(project)).get('/overview')).toMatchObject({
      is_stale: false,
      snapshots: [{ age_days: 3.5 }],
    });
  });

  test('makes a fresh run stale, and costs no lineage or usage', async () => {
    const { project, log } = await snapshotOf(busy(daysAgo(121)));
    await log(daysAgo(120));

    expect(await project.harvest()).toMatchObject({
      status: 'complete',
      warnings: [{ code: 'snapshot_stale', message: expect.stringContaining('120 days old') }],
      usage: { attributed: 1 },
    });
    expect(await project.flows()).toEqual(['c.s.a -> c.s.b']);
    expect((await project.cli('unused')).stdout).not.toContain('c.s.b');
    expect((await checksOf(project)).snapshot_stale).toMatchObject({ status: 'warning' });

    const web = await serveWeb(project);

    expect(await web.get('/overview')).toMatchObject({ is_stale: true, is_scan_due: false });
    expect(await web.get('/catalog/cache-status')).toMatchObject({
      valid: false,
      reason: expect.stringContaining('120 days old'),
    });
  });

  test.each([
    [7.5, {}, false],
    [8.5, {}, true],
    [20, { snapshot_stale_after_days: 31 }, false],
  ])('of %d days, with %j, is stale: %s', async (days, keys, is_stale) => {
    const { project, log } = await snapshotOf(idle(), keys);
    await log(daysAgo(days));

    expect((await project.harvest()).snapshots).toMatchObject([{ is_stale }]);
  });

  test('is that of its newest event, if it was made by hand', async () => {
    const { project } = await snapshotOf(busy(daysAgo(120)));

    expect(await project.harvest()).toMatchObject({
      warnings: [{ code: 'snapshot_stale' }],
      snapshots: [{ basis: 'newest_event', age_days: 120 }],
    });
    expect(await project.flows()).toEqual(['c.s.a -> c.s.b']);
  });

  test('is unknown with no evidence, and a log that is denied is named', async () => {
    const { warehouse, project } = await snapshotOf(idle());
    warehouse.deny('snapshot_log');

    expect(await project.harvest()).toMatchObject({
      status: 'complete',
      warnings: [
        { message: expect.stringContaining('SELECT ON TABLE admin.snapshot.snapshot_log') },
      ],
      snapshots: [{ basis: 'unknown', taken_at: null, age_days: null }],
    });
  });
});

describe('a refresh that stopped', () => {
  test('in the inventory is not read, and removes nothing', async () => {
    const { warehouse, project, log } = await snapshotOf(idle());
    await log(daysAgo(7));
    await project.harvest();

    await log(daysAgo(1), ['started']);
    await warehouse.alter("DELETE FROM sys_tables WHERE table_name = 'b'");

    expect((await project.harvest()).error).toMatch(/has not finished copying the inventory/);
    expect(await project.tableNames()).toEqual(['c.s.a', 'c.s.b']);
  });

  test('after the inventory costs only the rest, and resuming makes nothing look newer', async () => {
    const { warehouse, project, log } = await snapshotOf(busy(daysAgo(8)));
    await log(daysAgo(7));
    await project.harvest();

    await log(daysAgo(2), ['started', 'inventory']);
    warehouse.load(idle().table('c.s.new', ['id int']));

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      counts: { tables: 3, edges: 1 },
    });

    await log(daysAgo(1));

    expect(await project.harvest(undefined, { resume: true })).toMatchObject({
      status: 'complete',
      snapshots: [{ age_days: 2 }],
    });
  });
});

test('an empty group_membership is not provided, and never empties the groups', async () => {
  const { warehouse, project } = await snapshotOf(idle().add('group_membership'));

  expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
  expect((await checksOf(project)).group_membership).toMatchObject({ status: 'not_provided' });

  warehouse.load(idle().group('staff', 'ann@example.com'));
  await project.harvest();
  warehouse.load(idle().add('group_membership'));

  expect((await project.harvest()).unread).toMatchObject([{ feature: 'group_membership' }]);
  expect(await membersOf(project, 'staff')).toHaveLength(1);
});

test('the script drops nothing, and only ever creates group_membership', async () => {
  const statements = statementsOf(await printedSql('snapshot'));

  expect(statements.filter((text) => /\b(DROP|DELETE|TRUNCATE|OVERWRITE)\b/.test(text))).toEqual(
    [],
  );
  expect(statements.filter((text) => text.includes('group_membership'))).toEqual([
    expect.stringMatching(/^CREATE TABLE IF NOT EXISTS/),
  ]);
});
