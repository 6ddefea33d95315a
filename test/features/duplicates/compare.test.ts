import { describe, expect, it } from 'vitest';
import { ordersIn } from '../../support/duplicates.js';
import { estateOf } from '../../support/estates.js';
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

  it("spells B's columns as B does, and compares the types of those that are renamed", async () => {
    const { project } = await seeded(
      estateOf()
        .table('c.s.a', ['Amount double', 'buyer_id bigint'])
        .table('c.s.b', ['AMOUNT double', 'customer string'])
        .event('c.s.a', 'c.s.b', { columns: [['buyer_id', 'customer']] }),
    );
    const { stdout } = await project.cli('compare', 'c.s.a', 'c.s.b');

    expect(stdout).toMatch(/Amount +double +AMOUNT +double\n/);
    expect(stdout).toMatch(/buyer_id +bigint +customer +string +renamed, by lineage; types differ/);
  });

  it('describes a table against itself, two aliases, and two tables that feed each other', async () => {
    const { project } = await seeded(
      estateOf('c.s.a', 'c.s.b', 'c.s.between')
        .table('c.s.files', ['id int'], { path: 's3://lake/x' })
        .table('c.t.files', ['id int'], { path: 's3://lake/x' })
        .event('c.s.files', 'c.t.files')
        .event('c.s.a', 'c.s.b')
        .event('c.s.b', 'c.s.between')
        .event('c.s.between', 'c.s.a'),
    );
    const textOf = async (a, b) => (await project.cli('compare', a, b)).stdout;

    expect(await textOf('c.s.a', 'C.S.A')).toBe('A and B are the same table, c.s.a.\n');
    expect(await textOf('c.s.a', 'c.s.b')).toMatch(/A feeds B.*\n {2}- B also feeds A\./);

    const ofAliases = await textOf('c.s.files', 'c.t.files');

    expect(ofAliases).toContain('They are aliases');
    expect(ofAliases).not.toMatch(/feeds [AB]|Neither/);
  });
});
