import { describe, expect, it } from 'vitest';
import { groupsOf, ORDERS, onlyGroup, ordersIn, SENSORS } from '../../support/duplicates.js';
import { DAY, estateOf, RECENTLY } from '../../support/estates.js';
import { seeded } from '../../support/project.js';

const BY_JOB = { by: ['JOB', 'nightly'] };

const copiesIn = ({ copies }) => copies.map(({ table, keeper }) => `${table} > ${keeper}`).sort();

describe('tables that are alike by design', () => {
  it.each([
    ['shards', ['c.s.events_20240101', 'c.s.events_20240102', 'c.s.events_2024_01_03']],
    ['environment_copy', ['acme_dev.s.orders', 'acme_test.s.orders', 'acme.s.orders']],
    ['environment_copy', ['c.sales_dev.orders', 'c.sales_prod.orders']],
    ['environment_copy', ['dev.s.orders', 'main.s.orders']],
    ['pipeline_stage', ['bronze.s.raw_orders', 'silver.s.orders']],
    ['pipeline_stage', ['c.sales_bronze.orders', 'c.sales_gold.fact_orders']],
    ['pipeline_stage', ['c.bronze.test_results', 'c.silver.test_results']],
  ])('are tagged %s, and hidden: %j', async (tag, tables) => {
    const { project } = await seeded(ordersIn(...tables));

    expect(await project.json('duplicates', '--all')).toMatchObject([{ tags: [tag], copies: [] }]);
    expect(await project.json('duplicates')).toEqual([]);
    expect((await project.cli('duplicates')).stderr).toMatch(/Hid 1 group/);
  });

  it.each(['test_results', 'ad_copy', 'new_hires'])(
    'include the stages of %s, whose name only looks marked',
    async (name) => {
      const [source, target] = [`c.landing.${name}`, `c.clean.${name}`];

      expect(await onlyGroup(ordersIn(source, target).event(source, target, BY_JOB))).toMatchObject(
        {
          tags: ['pipeline_stage'],
          copies: [],
        },
      );
    },
  );

  it('confirms a governance view by its column lineage', async () => {
    const view = 'SELECT order_id AS ref, channel, currency, coupon FROM c.s.orders';
    const columns = ['ref bigint', 'channel string', 'currency string', 'coupon string'];

    expect(
      (await onlyGroup(ordersIn('c.s.orders').table('c.shared.orders', columns, { view }))).tags,
    ).toEqual(['governance_view', 'lineage_confirmed']);
    expect(
      (
        await onlyGroup(
          ordersIn('c.s.orders').table('c.s.v_orders', columns.slice(1), { type: 'VIEW' }),
        )
      ).tags,
    ).toEqual(['governance_view']);
  });

  it.each([
    ['no edge', 'c.team.orders', false],
    ['an edge to a backup', 'c.clean.orders_backup', true],
    ['an edge to a sandbox', 'sandbox.me.orders', true],
    ['an edge to a dated snapshot', 'c.clean.orders_20240101', true],
  ])('stay visible beside a stray copy with %s', async (_, stray, hasEdge) => {
    const estate = ordersIn('c.landing.orders', 'c.clean.orders', stray).event(
      'c.landing.orders',
      'c.clean.orders',
      BY_JOB,
    );
    if (hasEdge) estate.event('c.clean.orders', stray);

    const [group] = await (await seeded(estate)).project.json('duplicates');

    expect(group.by_design).toEqual({
      'c.landing.orders': 'pipeline_stage',
      'c.clean.orders': 'pipeline_stage',
    });
    expect(group.copies.map(({ table }) => table)).toEqual([stray]);
  });

  it('excuse one table in each environment or tier', async () => {
    expect(
      copiesIn(await onlyGroup(ordersIn('prod.s.orders', 'dev.s.orders', 'dev.mine.orders'))),
    ).toEqual(['dev.mine.orders > prod.s.orders']);
    expect(
      (await onlyGroup(ordersIn('silver.s.orders', 'gold.a.orders', 'gold.b.orders'))).copies,
    ).toHaveLength(1);
  });

  it('make a shard a copy only of the shard with its date', async () => {
    const estate = ordersIn('a.s.log_2023', 'a.s.log_2024', 'b.s.log_2024', 'b.s.log_2025');

    expect(copiesIn(await onlyGroup(estate))).toEqual(['b.s.log_2024 > a.s.log_2024']);
  });

  it.each([
    [['c.s.log_2023', 'c.s.log_2024_bak']],
    [['c.s.log_2022', 'c.s.log_2023', 'c.s.log_2024_bak']],
    [['c.s.ab_test_20240101', 'c.s.ab_test_20240102']],
  ])('never make the only table of a date a copy: %j', async (tables) => {
    const group = await onlyGroup(ordersIn(...tables));

    expect(group).toMatchObject({ tags: ['shards'], copies: [] });
    expect(group.by_design[tables.at(-1)]).toBe('shards');
  });

  it('find the copy of a shard that the gold standard has no date for', async () => {
    const estate = ordersIn('a.s.log_2023', 'a.s.log_2024', 'b.s.log_2025', 'c.s.log_2025');

    expect(copiesIn(await onlyGroup(estate))).toEqual(['c.s.log_2025 > b.s.log_2025']);
  });

  it('keep, in place of a backup, the stage or the twin that it was made from', async () => {
    const group = await onlyGroup(
      ordersIn(
        ...['dev.bronze.orders', 'dev.silver.orders', 'dev.silver.orders_bak'],
        ...['prod.bronze.orders', 'prod.silver.orders', 'prod.silver.orders_bak'],
      ),
    );

    expect(copiesIn(group)).toEqual([
      'dev.silver.orders_bak > dev.silver.orders',
      'prod.silver.orders_bak > prod.silver.orders',
    ]);
    expect(group.by_design['prod.silver.orders']).toBe('pipeline_stage');
  });
});

describe('the gold standard', () => {
  const old = { alteredAt: RECENTLY - 400 * DAY };

  it('shows its four parts and the adjustment for trust', async () => {
    const estate = estateOf()
      .table('c.sales.orders', ORDERS.slice(2), { ...old, owner: 'sales', comment: 'Each order.' })
      .table('c.sales.tmp_orders', ORDERS)
      .tag('c.sales.orders', 'system.certification_status', 'certified')
      .event('c.sales.tmp_orders', null, { by: ['NOTEBOOK', 'n'] });

    const group = await onlyGroup(estate);

    expect(group.gold_scores).toEqual({ 'c.sales.orders': 27.5, 'c.sales.tmp_orders': -15 });
    expect(group.gold_parts).toEqual({
      'c.sales.orders': {
        completeness: 7.5,
        freshness: 0,
        consumers: 0,
        position: 0,
        trust: 20,
        marks: ['certified', 'documented', 'owned'],
      },
      'c.sales.tmp_orders': {
        completeness: 10,
        freshness: 10,
        consumers: 10,
        position: 0,
        trust: -45,
        marks: ['scratch'],
      },
    });
    expect(group.gold_reason).toBe(
      'Keep c.sales.orders: it is certified, documented and owned; c.sales.tmp_orders is a scratch table.',
    );
  });

  it.each(['sandbox.sales.orders', 'c.sales.orders_bak', 'c_dev.sales.orders', 'a.retired.orders'])(
    'is never %s, though that is fresher, wider, busier and upstream',
    async (rival) => {
      const estate = estateOf()
        .table('c.sales.orders', ORDERS.slice(1), old)
        .table(rival, ORDERS, { owner: 'someone', comment: 'Mine.' })
        .tag('a.retired', 'deprecated')
        .event(rival, 'c.sales.orders', { by: ['JOB', 'j'] });

      expect((await onlyGroup(estate)).gold_standard).toBe('c.sales.orders');
    },
  );

  it.each([
    ['c.s.orders', 'c.s.orders_20260101', -25],
    ['c.lab.blood_test', 'c.sandbox.blood_test', -25],
    ['c.lab.blood_test', 'c.lab.blood_test_bak', -25],
  ])('is %s and not the fresher %s', async (original, copy, points) => {
    const group = await onlyGroup(ordersIn(copy).table(original, ORDERS, old));

    expect(copiesIn(group)).toEqual([`${copy} > ${original}`]);
    expect(group.gold_scores[copy]).toBe(points);
  });

  it('is not a view of a backup', async () => {
    const estate = ordersIn('c.s.orders_bak')
      .table('c.s.orders', ORDERS, old)
      .table('c.bi.v_orders', ORDERS, { view: 'SELECT * FROM c.s.orders_bak' });

    expect(await onlyGroup(estate)).toMatchObject({
      gold_standard: 'c.s.orders',
      copies: [{ table: 'c.s.orders_bak', keeper: 'c.s.orders' }],
    });
  });

  it('takes no notice of a tag that says false', async () => {
    const group = await onlyGroup(
      ordersIn('a.s.orders', 'b.s.orders').tag('b.s.orders', 'certified', 'false'),
    );

    expect(group.gold_reason).toBe(
      'Keep a.s.orders: it ties with another, and comes first by age or name.',
    );
  });
});

describe('a copy that more principals can read', () => {
  const estate = () =>
    ordersIn('c.sales.orders', 'c.open.orders_copy')
      .add('catalogs', { catalog_name: 'c', catalog_owner: 'admins' })
      .add('schemata')
      .add('table_privileges')
      .grant('c', 'account users', 'USE_CATALOG', 'USE_SCHEMA')
      .grant('c', 'finance', 'SELECT')
      .grant('c.open', 'interns', 'SELECT');

  it('is flagged', async () => {
    const { project } = await seeded(estate());

    expect((await project.json('duplicates'))[0].copies[0].extra_readers).toEqual(['interns']);
    expect((await project.cli('duplicates')).stdout).toContain('wider access: interns');
  });

  it('is not flagged from grants that may be only those of the reader', async () => {
    const { project } = await seeded(estate(), { sees_all_grants: false });

    expect((await project.json('duplicates'))[0].copies[0].extra_readers).toBeNull();
    expect((await project.cli('cleanup', '--format', 'csv')).stdout).toContain(
      'possibly incomplete',
    );
    expect((await project.cli('compare', 'c.sales.orders', 'c.open.orders_copy')).stdout).toContain(
      'Access (possibly incomplete)',
    );
  });
});

describe('from run to run', () => {
  const estate = (...schemas) => ordersIn(...schemas.map((schema) => `c.${schema}.orders`));

  it('a group keeps its id as members and other groups come and go', async () => {
    const { project } = await seeded(estate('m', 'n'));
    await project.seed(estate('a', 'm').table('b.a.probes', SENSORS).table('b.b.probes', SENSORS));

    expect(
      (await project.json('duplicates')).map(({ group_id, label }) => [group_id, label]),
    ).toEqual([
      [1, 'Orders'],
      [2, 'Probes'],
    ]);
  });

  it('a group that has gone for a run comes back under its number', async () => {
    const both = () => estate('m', 'n').table('b.a.probes', SENSORS).table('b.b.probes', SENSORS);
    const { project } = await seeded(both());
    const numbers = async () =>
      (await project.json('duplicates')).map(({ group_id, label }) => [group_id, label]);
    const first = await numbers();

    await project.seed(estate('m').table('b.a.probes', SENSORS));
    expect(await numbers()).toEqual([]);

    await project.seed(both());
    expect(await numbers()).toEqual(first);
  });

  it('a dismissal lasts until a new member joins', async () => {
    const { project } = await seeded(estate('a', 'b', 'c'));
    const shown = async () => (await project.json('duplicates')).length;

    expect((await project.cli('dismiss', '1', '--reason', 'Kept for the audit')).code).toBe(0);
    expect(await shown()).toBe(0);
    expect((await project.json('cleanup')).copies).toEqual([]);
    expect((await project.json('duplicates', '--all'))[0].dismissal.rationale).toBe(
      'Kept for the audit',
    );

    await project.seed(estate('a', 'b'));
    expect(await shown()).toBe(0);

    await project.seed(estate('a', 'b', 'd'));
    expect(await shown()).toBe(1);
  });

  it('a dismissal can be taken back, and needs a reason and a real group', async () => {
    const { project } = await seeded(estate('a', 'b'));

    expect(await project.cli('dismiss', '1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--reason'),
    });
    expect(await project.cli('dismiss', '99999999999', '--reason', 'x')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('There is no group'),
    });

    await project.cli('dismiss', '#1', '--reason', 'Fine');
    expect(await project.json('dismiss')).toMatchObject([{ group_key: 'c.a.orders,c.b.orders' }]);

    await project.cli('dismiss', '1', '--undo');
    expect(await project.json('duplicates')).toHaveLength(1);
  });
});

describe('schemas that duplicate each other', () => {
  const withSchemas = (...schemas) => {
    const estate = estateOf();

    for (const schema of schemas) {
      estate.table(`${schema}.orders`, ORDERS).table(`${schema}.probes`, SENSORS);
      estate.table(`${schema}.rooms`, ['room string', 'floor int', 'seats int']);
    }

    return estate;
  };

  it('are reported, with what only one has, and can be dismissed', async () => {
    const { project } = await seeded(
      withSchemas('a.shop', 'b.shop_copy').table('a.shop.notes', ['body string']),
    );

    expect(await project.json('duplicates', '--schemas')).toMatchObject([
      {
        schemas: ['a.shop', 'b.shop_copy'],
        table_counts: { 'a.shop': 4, 'b.shop_copy': 3 },
        pairs: [{ table_similarity: 0.75, column_similarity: 1, only_a: ['notes'], only_b: [] }],
      },
    ]);
    expect(await project.json('duplicates', '--schemas', '--threshold', '0.8')).toEqual([]);

    await project.cli('dismiss', 'A.shop', '--reason', 'Migration');
    expect(await project.json('duplicates', '--schemas')).toEqual([]);
    expect(await project.json('duplicates')).toHaveLength(3);
  });

  it('can be dismissed when only a lower threshold shows them', async () => {
    const { project } = await seeded(
      withSchemas('a.shop', 'b.shop')
        .table('a.shop.notes', ['body string'])
        .table('b.shop.fees', ['fee double']),
    );
    const shown = () => project.json('duplicates', '--schemas', '--threshold', '0.5');

    expect(await shown()).toHaveLength(1);
    expect((await project.cli('dismiss', 'a.shop', '--reason', 'Migration')).code).toBe(0);
    expect(await shown()).toEqual([]);
  });

  it('are hidden when they are environments of one', async () => {
    const { project } = await seeded(withSchemas('dev.shop', 'prod.shop'));

    expect(await project.json('duplicates', '--schemas')).toEqual([]);
    expect(await project.json('duplicates', '--schemas', '--all')).toMatchObject([
      { tags: ['environment_copy'] },
    ]);
  });
});

describe('field reports', () => {
  it('34: a table on the same files, or on a folder of them, is no copy', async () => {
    const estate = estateOf();
    const paths = { a: 's3://l/a', b: 's3://l/a/', c: 's3://l/a/y=1', d: 's3://l/ab' };
    for (const [schema, path] of Object.entries(paths))
      estate.table(`c.${schema}.orders`, ORDERS, { path });

    expect(await groupsOf(estate)).toMatchObject([
      { tables: ['c.a.orders', 'c.d.orders'], aliases: { 'c.a.orders': ['c.b.orders'] } },
    ]);
  });

  it('35: an abbreviated backup is grouped with its original, and a namesake is not', async () => {
    const estate = ordersIn('c.sales.orders', 'c.tmp.ord_bak').table('c.hr.orders', [
      'order_id bigint',
      'employee string',
      'uniform_size string',
      'approver string',
    ]);

    const group = await onlyGroup(estate);

    expect(group).toMatchObject({
      tables: ['c.sales.orders', 'c.tmp.ord_bak'],
      gold_standard: 'c.sales.orders',
    });
    expect(group.pairs[0].reasons).toEqual([
      'All 8 columns match.',
      'orders and ord_bak are forms of one name.',
    ]);
  });
});
