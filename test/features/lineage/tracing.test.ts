import { describe, expect, test } from 'vitest';
import { COLUMNS, estateOf, numbered } from '../../support/estates.js';
import { forFile } from '../../support/lifetime.js';
import { seeded } from '../../support/project.js';
import { ago, only, recurringEstate, same } from '../impact/estate.js';

const CHAIN = numbered('c.chain.t', 9);

const traced = forFile(async () => {
  const job = { by: ['JOB', 'nightly'] };

  const estate = recurringEstate(
    'c.s.raw',
    'c.s.valuation',
    'c.s.udf',
    'c.s.report',
    'c.s.hub',
    ...CHAIN,
  )
    .table('c.s.prices', COLUMNS, { path: 's3://lake/prices' })
    .table('c.t.quotes', COLUMNS, { path: 's3://lake/prices' })
    .table('c.s.dear', ['id bigint'], { view: 'SELECT id FROM c.s.prices WHERE amount > 9' })
    .table('c.s.starts', ['order_id bigint', 'order_start_date date'])
    .table('c.s.ends', ['order_id bigint', 'order_end_date date'])
    .daily('c.s.raw', 'c.s.prices', { ...job, columns: [['id', 'amount']] })
    .daily('c.t.quotes', 'c.s.valuation', { ...job, columns: [['amount', 'note']] })
    .daily('c.s.valuation', 'c.s.udf', job)
    .daily('c.s.udf', 'c.s.report', { ...job, columns: same('id') })
    .event('c.s.prices', null, { by: ['DASHBOARD_V3', 'ops'], columns: only('amount') })
    .event('c.s.prices', null, { by: ['DASHBOARD_V3', 'ids'], columns: only('id') });

  for (const [index, table] of CHAIN.slice(1).entries()) estate.event(CHAIN[index], table);
  for (const mart of numbered('c.marts.m', 300))
    estate.event('c.s.hub', mart, { columns: same('id') });

  return seeded(estate);
});

describe("a column's path", () => {
  test('has filters, readers and aliases, and an edge with no mappings as possible', async () => {
    const { stdout } = await traced.project.cli('lineage', 'c.s.prices', '--column', 'amount');

    expect(stdout).toBe(`┌─ c.s.raw  (id; by job nightly)
c.s.prices (amount)
├─ c.s.dear  (in a filter or a join; view)
├─ c.t.quotes  (amount; alias)
│  └─ c.s.valuation  (note; by job nightly)
│     └─ c.s.udf  (by job nightly; possible)
│        └─ c.s.report  (by job nightly; possible)
└─ dashboard ops
`);
  });

  test('takes a direction', async () => {
    const edges = await traced.project.json(
      'lineage',
      'c.s.valuation',
      '--column',
      'note',
      '--upstream',
    );

    expect(edges.map(({ source, columns }) => `${source}.${columns[0].source}`)).toEqual([
      'c.t.quotes.amount',
      'c.s.prices.amount',
      'c.s.raw.id',
    ]);
  });

  test('is given whole, however many use the column', async () => {
    expect(await traced.project.json('lineage', 'c.s.hub', '--column', 'id')).toHaveLength(300);
  });
});

test("a table's tree runs down the page in the order of flow", async () => {
  const project = traced.project;
  const tree = async (...args) => (await project.cli('lineage', ...args)).stdout;

  expect(await tree('c.s.udf', '--depth', '2')).toBe(`   ┌─ c.t.quotes  (by job nightly)
┌─ c.s.valuation  (by job nightly)
c.s.udf
└─ c.s.report  (by job nightly)
`);
  expect(await tree('c.s.udf', '--downstream')).toBe('c.s.udf\n└─ c.s.report  (by job nightly)\n');
  expect(await tree('--consumer', 'ops')).toBe('┌─ c.s.prices\ndashboard ops\n');
  expect(await project.flows('--consumer', 'nightly')).toContain('c.s.udf -> c.s.report');
});

test('compare finds a flow at any distance, and calls a guess at a rename a guess', async () => {
  const project = traced.project;

  expect((await project.json('compare', CHAIN[8], CHAIN[0])).lineage.indirect_flow).toEqual({
    direction: 'b_to_a',
    path: CHAIN,
  });

  const { stdout } = await project.cli('compare', 'c.s.starts', 'c.s.ends');

  expect(stdout).toMatch(/order_start_date .* order_end_date .* a guess/);
  expect(stdout).not.toMatch(/renamed/i);
});

test("LIVE in a view's text stands for its own schema, unless a schema has that name", async () => {
  const estate = estateOf('c.fleet.trips', 'c.fleet.depots', 'c.live.depots').table(
    'c.fleet.km',
    ['km double', 'id bigint'],
    {
      type: 'MATERIALIZED_VIEW',
      view: 'SELECT t.amount AS km, d.id FROM LIVE.trips t, live.depots d',
    },
  );

  expect(await (await seeded(estate)).project.mappingsInto('c.fleet.km')).toEqual([
    'c.fleet.trips.amount>km',
    'c.live.depots.id>id',
  ]);
});

test('a statement is read through the temporary views that its own session made before it', async () => {
  const estate = estateOf('c.s.trips', 'c.s.other', 'c.s.later', 'c.s.costs');

  const run = (session_id, seconds, sql) =>
    estate.statement(sql, { at: ago(0) - 60_000 + seconds * 1000, more: { session_id } });

  run(
    'one',
    1,
    '/* dbt */ create or replace temporary view `base` as select id, amount from c.s.trips where note = 1 -- end',
  );
  run('one', 2, 'CREATE TEMP VIEW staged AS SELECT id, amount * 2 AS amount FROM base;');
  run('two', 3, 'CREATE TEMP VIEW staged AS SELECT id, amount FROM c.s.other');
  run(
    'one',
    4,
    'MERGE INTO c.s.costs d USING staged s ON s.id = d.id WHEN NOT MATCHED THEN INSERT *',
  );
  run('one', 5, 'CREATE OR REPLACE TEMP VIEW staged AS SELECT id, amount FROM c.s.later');

  const { project } = await seeded(estate);

  expect(await project.mappingsInto('c.s.costs')).toEqual([
    'c.s.trips.amount>amount',
    'c.s.trips.id>id',
  ]);
  expect((await project.json('impact', 'c.s.trips', '--column', 'note')).tables).toMatchObject([
    { table: 'c.s.costs' },
  ]);
});
