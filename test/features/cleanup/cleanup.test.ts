import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { ORDERS, ordersIn } from '../../support/duplicates.js';
import { DAY, RECENTLY } from '../../support/estates.js';
import { seeded } from '../../support/project.js';

const verdicts = async (estate, keys) =>
  Object.fromEntries(
    (await (await seeded(estate, keys)).project.json('cleanup')).copies.map(
      ({ table, verdict }) => [table, verdict],
    ),
  );

describe('lakemap cleanup', () => {
  const READ = { sql: 'SELECT * FROM c.s.orders', user: 'bi@example.com', by: ['DASHBOARD', 'd'] };
  const withBackup = () => ordersIn('c.s.orders', 'c.s.orders_bak');

  it('says who uses each copy, and what it feeds', async () => {
    const estate = withBackup()
      .table('c.s.orders_old', ORDERS, { owner: 'sales' })
      .table('c.s.orders_copy', ORDERS)
      .event('c.s.orders', null, READ)
      .event('c.s.orders_old', null, { ...READ, sql: 'SELECT * FROM c.s.orders_old' })
      .table('c.s.totals', ['total double'], {
        view: 'SELECT sum(basket_total) AS total FROM c.s.orders_copy',
      });

    const { copies } = await (await seeded(estate)).project.json('cleanup');
    const of = (name) => copies.find(({ table }) => table === `c.s.${name}`);

    expect(copies).toHaveLength(3);
    expect(of('orders_bak')).toMatchObject({
      keeper: 'c.s.orders',
      verdict: 'no use seen',
      last_use: null,
    });
    expect(of('orders_copy')).toMatchObject({ verdict: 'held', downstream: ['c.s.totals'] });
    expect(of('orders_old')).toMatchObject({
      verdict: 'in use',
      owner: 'sales',
      readers: ['bi@example.com'],
      last_use: new Date(RECENTLY).toISOString().slice(0, 10),
    });
  });

  it.each([
    ['there is neither usage nor lineage', () => withBackup(), {}],
    ['there is no usage', () => withBackup().event('c.s.orders', null), {}],
    ['there is no lineage', () => withBackup().statement(READ.sql), {}],
    [
      'usage is off',
      () => withBackup().event('c.s.orders', null, READ),
      { include_usage_statistics: false },
    ],
  ])('says "unknown" when %s', async (_, estate, keys) => {
    expect(await verdicts(estate(), keys)).toEqual({ 'c.s.orders_bak': 'unknown' });
  });

  it('counts a read under another name, or from before the usage window', async () => {
    const estate = ordersIn('c.s.orders', 'c.s.orders_old')
      .table('c.s.orders_bak', ORDERS, { path: 's3://l/bak', owner: 'sales' })
      .table('c.tmp.orders_bak', ORDERS, { path: 's3://l/bak' })
      .event('c.s.orders', null, READ)
      .event('c.tmp.orders_bak', null, { by: ['JOB', 'j'] })
      .event('c.s.orders_old', null, { by: ['JOB', 'j'], at: RECENTLY - 60 * DAY });

    expect(await verdicts(estate)).toEqual({
      'c.s.orders_bak': 'in use',
      'c.s.orders_old': 'in use',
    });
  });

  it('keeps formulas as text in CSV', async () => {
    const estate = ordersIn('c.s.orders').table('=cmd.s.orders_bak', ORDERS, { owner: '@SUM(A1)' });
    const { stdout } = await (await seeded(estate)).project.cli('cleanup', '--format', 'csv');

    expect(parse(stdout, { columns: true })).toMatchObject([
      { table: "'=cmd.s.orders_bak", owner: "'@SUM(A1)" },
    ]);
  });

  it('writes one statement for each copy, whatever its name and owner hold', async () => {
    const estate = ordersIn('c.s.orders')
      .table('c.tmp`; drop table x; --.orders', ORDERS, { owner: 'me\nDROP TABLE y;' })
      .table('c.tmp.orders', ORDERS, { view: 'SELECT * FROM far.far.away' });

    const { project } = await seeded(estate, { platform_instance: 'eu' });
    const { stdout } = await project.cli('cleanup', '--format', 'sql');
    const tag = "SET TAGS ('system.certification_status' = 'deprecated');";

    expect(
      stdout
        .split('\n')
        .filter((line) => line && !line.startsWith('--'))
        .sort(),
    ).toEqual([
      `ALTER TABLE \`c\`.\`tmp\`\`; drop table x; --\`.\`orders\` ${tag}`,
      `ALTER VIEW \`c\`.\`tmp\`.\`orders\` ${tag}`,
    ]);
    expect((await project.cli('tables', '--format', 'sql')).code).toBe(2);
  });
});

describe('lakemap compare', () => {
  const estate = () =>
    ordersIn('c.s.orders')
      .table('c.bi.orders', [
        'OrderID int',
        'buyer bigint',
        'currency varchar(3)',
        'channel string',
        'week int',
      ])
      .table('c.bi.final_cut', ['week int'])
      .event('c.raw.feed', 'c.s.orders')
      .event('c.raw.feed', 'c.bi.orders')
      .event('c.s.orders', 'c.bi.orders', {
        by: ['JOB', 'nightly'],
        sql: 'INSERT INTO c.bi.orders TABLE t',
        columns: [['customer_id', 'buyer']],
      })
      .event('c.bi.orders', 'c.bi.final_cut')
      .grant('c', 'account users', 'USE_CATALOG', 'USE_SCHEMA')
      .grant('c.bi', 'analysts', 'SELECT');

  it('gives the columns with their renames, the permissions and the lineage', async () => {
    const { project } = await seeded(estate());
    const comparison = await project.json('compare', 'C.S.Orders', 'c.bi.orders');
    const column = (name) => comparison.column_diff.find((each) => each.column === name);

    expect(comparison).toMatchObject({
      shared_columns: 2,
      only_a_columns: 6,
      only_b_columns: 3,
      renamed_columns: 2,
    });
    expect(column('order_id').renamed).toEqual({ column: 'OrderID', basis: 'name' });
    expect(column('buyer').renamed).toEqual({ column: 'customer_id', basis: 'lineage' });
    expect(column('currency')).toMatchObject({
      status: 'shared',
      type_b: 'varchar(3)',
      type_match: false,
    });

    expect(
      comparison.permissions_diff.find(({ principal }) => principal === 'analysts'),
    ).toMatchObject({
      match: false,
      access_a: [],
      access_b: ['READ'],
    });

    expect(comparison.lineage).toMatchObject({
      direct_flow: {
        direction: 'a_to_b',
        entity_types: ['JOB'],
        sql: 'INSERT INTO c.bi.orders TABLE t',
      },
      shared_upstream: ['c.raw.feed'],
      consumer_counts: { a: 1, b: 0 },
      column_mappings: [{ source_col: 'customer_id', target_col: 'buyer' }],
    });
  });

  it('names the tables between two, and a table that does not exist', async () => {
    const { project } = await seeded(estate());

    expect((await project.cli('compare', 'c.bi.final_cut', 'c.s.orders')).stdout).toContain(
      'B feeds A, through c.bi.orders.',
    );
    expect(await project.cli('compare', 'c.s.orders', 'c.s.ordres')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('c.s.orders'),
    });
  });
});
