import { describe, expect, test } from 'vitest';
import { firstUnreadDay } from '../../../src/model/watermarks.js';
import { DAY, estateOf, RECENTLY } from '../../support/estates.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { Project, seeded } from '../../support/project.js';

const ago = (days) => RECENTLY - days * DAY;

describe('the first day to read', () => {
  const holding = (lineage) => ({
    signatures: { lineage, history: { '2026-01-20': 'h' }, audit: {} },
  });
  const reached = {
    basis: 'same',
    firstDay: '2026-01-01',
    end: Date.parse('2026-03-10T07:00:00Z'),
    ...holding({ '2026-01-01': 'a', '2026-02-01': 'b' }),
  };
  const next = { ...reached, firstDay: '2026-01-05', end: Date.parse('2026-03-14T07:00:00Z') };

  test.each([
    ['two days before the watermark', {}, '2026-03-08'],
    ['the same when old days have dropped out', holding({ '2026-02-01': 'b' }), '2026-03-08'],
    ['the same when a file has no rows', holding({}), '2026-03-08'],
    ['the day before one that was taken out', holding({ '2026-01-01': 'a' }), '2026-01-31'],
    ['the day before one that was rewritten', holding({ '2026-02-01': 'c' }), '2026-01-31'],
    ['the first when undated events differ', holding({ '': 'c' }), '2026-01-05'],
    ['the first when the window has widened', { firstDay: '2025-12-31' }, '2025-12-31'],
    ['the first when the config has changed', { basis: 'other' }, '2026-01-05'],
    ['the first when time has gone back', { end: reached.end - 1 }, '2026-01-05'],
    ['never before the window', { firstDay: '2026-03-13' }, '2026-03-13'],
  ])('is %s', (_, change, day) => {
    expect(firstUnreadDay(reached, { ...next, ...change })).toBe(day);
  });
});

/** A load and a read on each day from `first` days ago to `last` days ago. */
function busy(first, last, ...moreTables) {
  const estate = estateOf('c.s.a', 'c.s.b', 'c.s.once', ...moreTables);

  estate.event('c.s.a', 'c.s.once', { at: ago(12) });
  estate.statement('SELECT * FROM c.s.hidden', { at: ago(9) });

  for (let days = first; days >= last; days -= 1) {
    estate.event('c.s.a', 'c.s.b', { at: ago(days), sql: `INSERT INTO c.s.b SELECT ${days}` });
    estate.statement('SELECT * FROM c.s.b', { at: ago(days), user: `reader${days % 3}` });
    estate.statement('not SQL', { at: ago(days) });
  }

  return estate;
}

const rowsOf = ({ steps }, step) => steps.find(({ name }) => name === step).rows;

async function whatIsKnown(project, { usage, warnings }) {
  return {
    usage,
    warnings,
    edges: await project.json('lineage'),
    tables: await project.everyTable(),
    queries: await project.json('queries'),
    unused: await project.json('unused'),
  };
}

test('reading only the new days gives what reading them all does, and old days expire', async () => {
  const keys = { lineage_lookback_days: 10, usage_lookback_days: 10 };
  const { project, report: first } = await seeded(busy(14, 4), keys);
  expect(await project.flows()).toContain('c.s.a -> c.s.once');

  const second = await project.seed(busy(14, 0));
  const whole = await seeded(busy(14, 0), keys);

  expect(await whatIsKnown(project, second)).toEqual(
    await whatIsKnown(whole.project, whole.report),
  );
  expect(await project.flows()).toEqual(['c.s.a -> c.s.b']);
  expect(rowsOf(second, 'readUsage')).toBeLessThan(rowsOf(first, 'readUsage'));
});

test('an export whose past has changed is read again from there', async () => {
  const { project } = await seeded(busy(14, 0));

  await project.seed(busy(14, 0).event('c.s.once', 'c.s.b', { at: ago(20) }));

  expect(await project.flows()).toContain('c.s.once -> c.s.b');
});

test('a table that comes into view brings its earlier usage', async () => {
  const { project } = await seeded(busy(14, 0));

  await project.seed(busy(14, 0, 'c.s.hidden'));

  expect((await project.json('show', 'c.s.hidden')).usage.days).toMatchObject([{ reads: 1 }]);
});

test('switching column lineage off takes the stored mappings away', async () => {
  const estate = () => busy(1, 0).event('c.s.b', 'c.s.a', { columns: [['id', 'id']], at: ago(5) });
  const { project } = await seeded(estate());
  expect(await project.mappingsInto('c.s.a')).toHaveLength(1);

  await project.useExport({ include_column_lineage: false }).seed(estate());

  expect(await project.mappingsInto('c.s.a')).toEqual([]);
});

describe('on a warehouse', () => {
  const late = () =>
    busy(14, 0)
      .event('c.s.b', 'c.s.once', { at: ago(1) })
      .event('c.s.once', 'c.s.a', { at: ago(6) });

  async function afterLateEvents() {
    const warehouse = await FakeWarehouse.start(busy(14, 0));
    const project = new Project().useWarehouse(warehouse);

    await project.harvest();
    warehouse.load(late());

    return { warehouse, project };
  }

  test('events are still found two days late, and --fresh finds any', async () => {
    const { project } = await afterLateEvents();

    await project.seed();
    expect(await project.flows()).toContain('c.s.b -> c.s.once');
    expect(await project.flows()).not.toContain('c.s.once -> c.s.a');

    await project.seed(undefined, { fresh: true });
    expect(await project.flows()).toContain('c.s.once -> c.s.a');
  });

  test('a change to what is read starts from the beginning', async () => {
    const { warehouse, project } = await afterLateEvents();

    await project.useWarehouse(warehouse, { lineage_lookback_days: 91 }).harvest();

    expect(await project.flows()).toContain('c.s.once -> c.s.a');
  });
});
