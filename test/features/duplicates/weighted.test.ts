import { describe, expect, it } from 'vitest';
import { sampleLakehouse } from '../../../src/demo/sample-estate.js';
import {
  groupsOf,
  membersOf,
  ORDERS,
  onlyGroup,
  ordersIn,
  SENSORS,
} from '../../support/duplicates.js';
import { estateOf, FOREIGN, numbered, RECENTLY } from '../../support/estates.js';

const scoreOf = async (estate, settings) => (await onlyGroup(estate, settings)).pairs[0];

describe('the weighted scorer', () => {
  it('gives a perfect copy 1, and says why', async () => {
    expect(await scoreOf(ordersIn('a.sales.orders', 'b.crm.orders'))).toEqual({
      table_a: 'a.sales.orders',
      table_b: 'b.crm.orders',
      column_similarity: 1,
      type_similarity: 1,
      name_similarity: 1,
      lineage_similarity: 0,
      composite_score: 1,
      reasons: ['All 8 columns match.', 'They have the same name.'],
    });
  });

  it('sees through spelling styles, plurals, run-together names and ingestion columns', async () => {
    const estate = estateOf()
      .table('a.shop.invoiceline', [
        'InvoiceLineID int',
        'UnitPrice decimal(9,2)',
        'trackid int',
        'Qty smallint',
      ])
      .table('b.music.invoice_lines', [
        'invoice_line_id bigint',
        'unit_price double',
        'track_id long',
        'quantity int',
        '_fivetran_synced timestamp',
        'etl_batch string',
      ]);

    expect(await scoreOf(estate)).toMatchObject({ composite_score: 1 });
  });

  it('scores the example in the manual', async () => {
    const columns = ORDERS.slice(0, 7).with(4, 'currency int');

    expect(
      await scoreOf(ordersIn('c.sales.orders').table('c.crm.orders_old', columns)),
    ).toMatchObject({
      column_similarity: 0.935,
      type_similarity: 0.857,
      composite_score: 0.781,
    });
    expect(
      await scoreOf(ordersIn('c.sales.orders').table('c.sales.orders_old', columns)),
    ).toMatchObject({
      composite_score: 0.93,
    });
  });

  it('counts a rare column for more than id and created_at', async () => {
    const common = ['id int', 'created_at timestamp', 'updated_at timestamp'];
    const rare = ['isbn string', 'shelf string', 'binding string'];
    const pairWith = (shared, other) =>
      estateOf()
        .table('a.x.books', [...common, ...rare])
        .table('b.y.books', [...shared, ...other]);

    expect(await membersOf(pairWith(rare, []))).toEqual([['a.x.books', 'b.y.books']]);
    expect(await membersOf(pairWith(common, []))).toEqual([]);
  });

  it('leaves out namesakes that share only an id', async () => {
    const wide = (prefix) => [
      'id int',
      ...numbered(prefix, 50).map((name) => `${name}${prefix} string`),
    ];

    const estate = estateOf().table('a.x.users', wide('left')).table('b.x.users', wide('right'));

    expect(await membersOf(estate)).toEqual([]);
  });

  it('finds a staging model that selects and renames, by the schema in its name', async () => {
    const estate = ordersIn('raw.webshop.order').table('dbt.staging.stg_webshop__order', [
      'id string',
      'customer_id string',
      'order_placed_at timestamp',
      'order_coupon string',
    ]);

    expect(await scoreOf(estate)).toMatchObject({ name_similarity: 1 });
  });

  it('finds a copy under a wholly different name, if its columns are distinctive', async () => {
    expect(await membersOf(ordersIn('a.sales.orders', 'b.finance.extract'))).toHaveLength(1);

    const plain = ['id int', 'name string', 'created_at timestamp'];
    const lookups = estateOf().table('a.x.colours', plain).table('b.y.regions', plain);

    expect(await membersOf(lookups)).toEqual([]);
  });

  it('finds copies inside one schema, but not siblings with equal columns', async () => {
    const copies = ['orders', 'orders_backup', 'orders_old', 'orders_v2', 'tmp_orders'];
    const siblings = ['orders_eu', 'orders_us', 'refunds'];

    const group = await onlyGroup(
      ordersIn(...[...copies, ...siblings].map((name) => `c.s.${name}`)),
    );

    expect(group.tables).toEqual(copies.map((name) => `c.s.${name}`));
    expect(group).toMatchObject({ label: 'Orders', tags: [], gold_standard: 'c.s.orders' });
  });

  it('pairs each sibling with its own copy', async () => {
    const names = ['ad_report', 'ad_group_report'];
    const estate = ordersIn(...names.flatMap((name) => [`a.ads.${name}`, `b.ads.${name}`]));

    expect(await membersOf(estate)).toEqual([
      ['a.ads.ad_group_report', 'b.ads.ad_group_report'],
      ['a.ads.ad_report', 'b.ads.ad_report'],
    ]);
  });

  it('does not chain two groups through a table that is like both', async () => {
    const estate = ordersIn('a.s.feed', 'b.s.feed')
      .table('c.s.feed', [...ORDERS, ...SENSORS])
      .table('d.s.feed', SENSORS)
      .table('e.s.feed', SENSORS);

    expect(await membersOf(estate)).toEqual([
      ['a.s.feed', 'b.s.feed', 'c.s.feed'],
      ['d.s.feed', 'e.s.feed'],
    ]);
  });

  it('takes its weights and synonyms from the config', async () => {
    const estate = estateOf()
      .table('a.x.guests', ['guest_ref int', 'room string'])
      .table('b.y.visitors', ['badge int', 'room string']);

    expect(await membersOf(estate)).toEqual([]);
    expect(
      await scoreOf(estate, { synonyms: { guest: ['visitor'], guest_ref: ['badge'] } }),
    ).toMatchObject({ composite_score: 1 });

    const retyped = estateOf()
      .table('a.x.t', SENSORS)
      .table(
        'b.x.t',
        SENSORS.map((column) => column.replace(/ .*/, ' date')),
      );

    expect(await scoreOf(retyped)).toMatchObject({ type_similarity: 0, composite_score: 0.688 });
    expect(await scoreOf(retyped, { weights: { types: 0 } })).toMatchObject({ composite_score: 1 });
  });

  it('never matches a table whose columns are unknown, or are all from a loader', async () => {
    const estate = estateOf()
      .table('a.s.t', [], FOREIGN)
      .table('b.s.t', [], FOREIGN)
      .table('a.s.u', ['_loaded_at timestamp'])
      .table('b.s.u', ['_loaded_at timestamp']);

    expect(await membersOf(estate)).toEqual([]);
  });

  it('counts aliases once, and never as a pair', async () => {
    const aliases = () =>
      estateOf()
        .table('a.s.orders', ORDERS, { path: 's3://lake/orders', comment: 'Orders.' })
        .table('b.s.orders', ORDERS, { path: 's3a://lake/orders/' });

    expect(await membersOf(aliases())).toEqual([]);

    const group = await onlyGroup(
      aliases()
        .table('c.s.orders', ORDERS)
        .event('b.s.orders', null, { by: ['JOB', 'j'] }),
    );

    expect(group.tables).toEqual(['a.s.orders', 'c.s.orders']);
    expect(group.aliases).toEqual({ 'a.s.orders': ['b.s.orders'] });
    expect(group.gold_parts['a.s.orders'].consumers).toBe(10);
  });

  it('finds a copy in Glue of a table in Unity Catalog', async () => {
    const columns = ORDERS.map((column) => column.split(' ')).map(([Name, Type]) => ({
      Name,
      Type,
    }));
    const CatalogId = '111122223333';

    const estate = ordersIn('main.sales.orders')
      .file('glue/eu-west-1/databases.json', { DatabaseList: [{ Name: 'legacy', CatalogId }] })
      .file('glue/eu-west-1/tables.json', {
        TableList: [
          {
            Name: 'orders',
            DatabaseName: 'legacy',
            CatalogId,
            StorageDescriptor: { Columns: columns },
          },
        ],
      });

    expect(await membersOf(estate)).toEqual([
      [`glue:eu-west-1:${CatalogId}.legacy.orders`, 'main.sales.orders'],
    ]);
  });

  it('makes one group of the sample students, with the governed table to keep', async () => {
    const groups = await groupsOf(sampleLakehouse(RECENTLY));
    const group = groups.find(({ tables }) => tables.includes('school.silver.students'));

    expect(group.tables).toEqual(
      expect.arrayContaining([
        'school.team_reporting.pupils',
        'school.team_analytics.student_data',
      ]),
    );
    expect(group).toMatchObject({ label: 'Students', gold_standard: 'school.gold.dim_students' });
  });
});

describe('lineage', () => {
  const RENAMED = ORDERS.map((column, index) => column.replace(/^\S+/, `f${index}`));
  const mappings = (columns) =>
    ORDERS.map((column, index) => [column, columns[index]].map((each) => each.split(' ')[0]));

  it('proves renamed columns', async () => {
    const estate = () => ordersIn('a.sales.orders').table('b.bi.extract', RENAMED);

    expect(await membersOf(estate().event('a.sales.orders', 'b.bi.extract'))).toEqual([]);

    const pair = await scoreOf(
      estate().event('a.sales.orders', 'b.bi.extract', { columns: mappings(RENAMED) }),
    );

    expect(pair).toMatchObject({ column_similarity: 1, lineage_similarity: 1 });
    expect(pair.reasons[1]).toMatch(/^8 columns renamed, as column lineage proves/);
  });

  it('proves them through a common source that is not in the map', async () => {
    const estate = ordersIn('a.sales.orders')
      .table('b.bi.extract', RENAMED)
      .event('x.y.feed', 'a.sales.orders', { columns: mappings(ORDERS) })
      .event('x.y.feed', 'b.bi.extract', { columns: mappings(RENAMED) });

    expect(await onlyGroup(estate)).toMatchObject({ tags: ['own_rows', 'shared_source'] });
  });

  it('never lowers a score', async () => {
    const estate = () => ordersIn('a.x.orders').table('b.y.orders', ORDERS.slice(1));
    const alone = await scoreOf(estate());

    expect(alone.composite_score).toBeLessThan(1);
    expect(
      await scoreOf(estate().event('p.p.p', 'a.x.orders').event('q.q.q', 'b.y.orders')),
    ).toEqual(alone);
  });
});

describe('at size', () => {
  it('keeps a few links for each of 5,000 copies', async () => {
    const group = await onlyGroup(
      ordersIn(...numbered('c.tenant', 5000).map((schema) => `${schema}.orders`)),
    );

    expect(group.tables).toHaveLength(5000);
    expect(group.pairs_truncated).toBe(true);
    expect(group.pairs.length).toBeLessThanOrEqual(3 * 5000);
    expect(new Set(group.pairs.flatMap((pair) => [pair.table_a, pair.table_b])).size).toBe(5000);
  });

  it('makes one group of 600 copies that each have a column of their own', async () => {
    const estate = estateOf();
    for (const name of numbered('s', 600))
      estate.table(`c.${name}.orders`, [...ORDERS, `extra_${name} int`]);

    expect((await onlyGroup(estate)).tables).toHaveLength(600);
  });
});
