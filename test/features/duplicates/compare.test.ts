import { describe, expect, it } from 'vitest';
import { ordersIn } from '../../support/duplicates.js';
import { seeded } from '../../support/project.js';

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
