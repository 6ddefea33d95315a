import { expect, test } from 'vitest';
import { ExportBuilder } from '../../../src/demo/export-builder.js';
import { dayOf, isoTime } from '../../../src/model/time.js';
import { COLUMNS, DAY, RECENTLY } from '../../support/estates.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { harvested, Project } from '../../support/project.js';
import { overRest } from '../../support/rest.js';

const FUTURE = RECENTLY + 36 * 365 * DAY;
const LONG_AGO = RECENTLY - 200 * DAY;

/** A load at `now`, and a row in each relation of events that is dated decades ahead. */
function misdated(now) {
  return new ExportBuilder(now)
    .table('c.s.a', COLUMNS)
    .table('c.s.b', COLUMNS)
    .event('c.s.a', 'c.s.b', { sql: 'INSERT INTO c.s.b TABLE c.s.a' })
    .event('c.s.b', 'c.s.a', { at: FUTURE, sql: 'SELECT 1', columns: [['id', 'id']] });
}

async function expectOnlyThePast(project, { status, warnings }, now) {
  expect(status).toBe('complete');
  expect(await project.json('lineage')).toMatchObject([
    { target: 'c.s.b', last_seen: isoTime(now) },
  ]);
  expect((await project.json('show', 'c.s.a')).usage.reads).toBe(1);

  const reported = warnings.filter(({ code }) => code === 'time_in_future');

  expect(reported.map(({ message }) => /^1 row of (\w+)/.exec(message)?.[1])).toEqual([
    'column_lineage',
    'query_history',
    'table_lineage',
  ]);
}

test('events in the future do not move the window of an export, and are reported', async () => {
  const { project, report } = await harvested(misdated(LONG_AGO));

  await expectOnlyThePast(project, report, LONG_AGO);
  expect((await project.json('show', 'c.s.a')).usage.last_day).toBe(dayOf(LONG_AGO));
});

test.each([
  ['a warehouse', {}, RECENTLY],
  ['a snapshot with no log', { snapshot_schema: 'admin.snapshot' }, LONG_AGO],
])('events in the future do not move the window of %s, and are reported', async (_, keys, now) => {
  const project = new Project().useWarehouse(await FakeWarehouse.start(misdated(now)), keys);

  await expectOnlyThePast(project, await project.harvest(), now);
});

test('what the lineage API dates in the future is left out, and reported', async () => {
  const { project } = await overRest(misdated(RECENTLY));
  const { warnings } = await project.harvest();

  expect(await project.flows()).toEqual(['c.s.a -> c.s.b']);
  expect(warnings).toContainEqual(expect.objectContaining({ code: 'time_in_future' }));
});

test('a table that is dated in the future is kept, and reported', async () => {
  const estate = new ExportBuilder(RECENTLY).table('c.s.t', COLUMNS, { alteredAt: FUTURE });
  const { project, report } = await harvested(estate);

  expect(await project.tableNames()).toEqual(['c.s.t']);
  expect(report.warnings).toMatchObject([{ code: 'time_in_future', count: 1 }]);
});
