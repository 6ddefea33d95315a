import { afterEach, describe, expect, test, vi } from 'vitest';
import { callsLeft, spend, whenLeft } from '../../../../src/model/lineage-quota.js';
import { COLUMNS, DAY, estateOf, FOREIGN, numbered, RECENTLY } from '../../../support/estates.js';
import { FORBIDDEN } from '../../../support/fake-rest.js';
import { overRest, unreadOf, warningsOf } from '../../../support/rest.js';

const HOUR = DAY / 24;

const LINEAGE_ONLY = {
  include_grants: false,
  include_table_constraints: false,
  include_usage_statistics: false,
};

/** Harvests, and gives the report with the calls that the lineage step made. */
async function harvestCounting({ project, rest }, options = {}) {
  const report = await project.harvest(undefined, {
    ...options,
    onCommit: (step) => step === 'reconcile' && rest.calls.splice(0),
  });

  return {
    report,
    tables: rest.asked('table-lineage').sort(),
    columns: rest.asked('column-lineage'),
  };
}

function chain(length) {
  const names = numbered('main.s.t', length);
  const estate = estateOf(...names);

  for (const [index, name] of names.slice(1).entries())
    estate.event(names[index], name, { columns: [['id', 'id']] });

  return estate;
}

function later(ms) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true });
}

afterEach(() => vi.useRealTimers());

test('columns are asked about only where another table feeds them, and foreign tables not at all', async () => {
  const estate = estateOf('main.s.loaded', 'main.s.made', 'main.s.merged', 'main.s.old')
    .table('main.s.mirror', COLUMNS, FOREIGN)
    .event('s3://raw/in', 'main.s.loaded')
    .event('main.s.mirror', 'main.s.made', { columns: [['id', 'amount']] })
    .event('main.s.merged', 'main.s.merged')
    .event('main.s.loaded', 'main.s.old', { at: RECENTLY - 200 * DAY })
    .event('main.s.made', 's3://out/report')
    .event('main.s.made', 'elsewhere.s.t');
  const setting = await overRest(estate, LINEAGE_ONLY);

  const { tables, columns } = await harvestCounting(setting);

  expect(tables).toEqual(['main.s.loaded', 'main.s.made', 'main.s.merged', 'main.s.old']);
  expect(columns).toEqual(['main.s.made', 'main.s.made', 'main.s.made']);
  expect((await setting.project.flows()).sort()).toEqual([
    'main.s.made -> elsewhere.s.t',
    'main.s.made -> s3://out/report',
    'main.s.mirror -> main.s.made',
    's3://raw/in -> main.s.loaded',
  ]);
  expect(await setting.project.mappingsInto('main.s.made')).toEqual(['main.s.mirror.id>amount']);
});

test('column_lineage_column_limit bounds the calls for a wide table, and the run says so', async () => {
  const { report, columns } = await harvestCounting(
    await overRest(chain(2), { ...LINEAGE_ONLY, column_lineage_column_limit: 2 }),
  );

  expect(columns).toHaveLength(2);
  expect(warningsOf(report)).toEqual(['column_lineage_cut']);
});

test('a table whose lineage is denied keeps its edges and makes the run partial', async () => {
  const { project, rest } = await overRest(chain(3), LINEAGE_ONLY);
  await project.harvest();

  rest.intercept = ({ route, name }) =>
    route === 'table-lineage' && name === 'main.s.t00001' ? FORBIDDEN : undefined;

  expect(unreadOf(await project.harvest())).toEqual(['table_lineage']);
  expect(await project.flows()).toHaveLength(2);
});

test('a workspace with no lineage API is not taken for one with no lineage', async () => {
  const { project, rest } = await overRest(chain(3), LINEAGE_ONLY);
  rest.intercept = ({ route }) => (route.endsWith('-lineage') ? { status: 404 } : undefined);

  expect(await project.harvest()).toMatchObject({ status: 'partial' });
});

describe('the quota', () => {
  const fourAnHour = { ...LINEAGE_ONLY, lineage_api_quota: { tables_per_hour: 4 } };

  test('is warned of first and kept to, and --resume goes on from where it ran out', async () => {
    const setting = await overRest(chain(7), fourAnHour);
    const first = await harvestCounting(setting);

    expect(first.tables).toEqual(numbered('main.s.t', 4));
    expect(first.report).toMatchObject({
      status: 'partial',
      warnings: [
        { code: 'scope_unread' },
        {
          code: 'lineage_quota',
          message: expect.stringMatching(/needs 7 calls for tables.*about 2 hours/),
        },
      ],
      unread: [{ feature: 'table_lineage', reason: expect.stringContaining('is used up until') }],
    });
    expect(await setting.project.flows()).toHaveLength(3);

    expect((await harvestCounting(setting, { resume: true })).tables).toEqual([]);

    later(HOUR + 120_000);
    const last = await harvestCounting(setting, { resume: true });

    expect(last.tables).toEqual(numbered('main.s.t', 7).slice(4));
    expect(last.report.status).toBe('complete');
    expect(await setting.project.flows()).toHaveLength(6);
  });

  test('a plain run goes on from there too, and comes round to the first tables', async () => {
    const setting = await overRest(chain(7), fourAnHour);
    await setting.project.harvest();

    later(HOUR + 120_000);

    expect((await harvestCounting(setting)).tables.map((name) => name.at(-1))).toEqual([
      '0',
      '4',
      '5',
      '6',
    ]);
  });

  test('for columns never leaves a table half asked about', async () => {
    const setting = await overRest(chain(5), {
      ...LINEAGE_ONLY,
      lineage_api_quota: { columns_per_day: 7 },
    });
    const { report, columns } = await harvestCounting(setting);

    expect(columns).toHaveLength(6);
    expect(report.unread).toMatchObject([{ reason: expect.stringContaining('quota for columns') }]);
  });

  test('with wait, has the step tried again when it is back', async () => {
    const setting = await overRest(chain(7), {
      ...LINEAGE_ONLY,
      lineage_api_quota: { tables_per_hour: 4, wait: true },
    });

    expect(await setting.project.harvest()).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('used up until'),
    });

    later(HOUR + 120_000);
    setting.rest.calls.splice(0);

    expect(await setting.project.harvest()).toMatchObject({ status: 'complete', resumed: true });
    expect(setting.rest.asked('table-lineage')).toHaveLength(3);
  });

  test('is a sliding hour inside a sliding day, with a little to spare', () => {
    const allowance = { hour: 100, day: 150 };
    const spending = spend(spend([], 98, 0), 40, 2 * HOUR);

    expect(callsLeft(spend([], 0, 0), allowance, 0)).toBe(98);
    expect(callsLeft(spending, allowance, 4 * HOUR)).toBe(9);
    expect(whenLeft(spending, allowance, 10, 4 * HOUR)).toBe(DAY);
  });
});

test('a metric view whose source cannot be placed gets its upstreams from the lineage API', async () => {
  const yaml = (source) =>
    `version: 1.1\nsource: ${source}\nmeasures:\n  - { name: total, expr: SUM(amount) }`;
  const estate = estateOf('main.sales.orders')
    .table('main.kpi.lost', ['total double'], { type: 'METRIC_VIEW', view: yaml('orders') })
    .table('main.kpi.placed', ['total double'], { type: 'METRIC_VIEW', view: yaml('sales.orders') })
    .event('main.sales.orders', 'main.kpi.lost', {
      at: RECENTLY - 200 * DAY,
      columns: [['amount', 'total']],
    });
  const { project } = await overRest(estate, LINEAGE_ONLY);

  await project.harvest();

  expect(await project.mappingsInto('main.kpi.lost')).toEqual(['main.sales.orders.amount>total']);
  expect(await project.mappingsInto('main.kpi.placed')).toEqual(['main.sales.orders.amount>total']);
});
