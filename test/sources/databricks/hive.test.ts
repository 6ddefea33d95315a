import { describe, expect, test } from 'vitest';
import { COLUMNS, estateOf, numbered } from '../../support/estates.js';
import { HIVE_DENIAL } from '../../support/fake-hive.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';
import { crashAfter } from '../../support/steps.js';

const ALONE = { catalogs: ['hive_metastore'] };
const LEAN = {
  include_tags: false,
  include_table_constraints: false,
  include_grants: false,
  include_usage_statistics: false,
};
const PROFILING = { enabled: true, method: 'analyze' };
const BROKEN = { sqlError: "[DELTA_PATH_DOES_NOT_EXIST] doesn't exist, or is not a Delta table." };

const ORDERS = 'hive_metastore.sales.orders';
const RECENT = 'hive_metastore.sales.recent';
const STAFF = 'hive_metastore.hr.staff';
const UNITY = 'main.shop.items';

async function workspace(estate = estateOf(UNITY)) {
  const warehouse = await FakeWarehouse.start(estate);

  warehouse.hive
    .table('sales.orders', COLUMNS, { Statistics: '1536 bytes, 4 rows' })
    .view('sales.recent', ['id bigint'], `SELECT id FROM ${ORDERS}`)
    .table('hr.staff', ['name string']);

  return warehouse;
}

async function connected(keys = {}, estate = undefined) {
  const warehouse = await workspace(estate);

  return {
    warehouse,
    hive: warehouse.hive,
    project: new Project().useWarehouse(warehouse, { ...LEAN, ...keys }),
  };
}

test('reads Hive beside Unity Catalog, with one statement a table', async () => {
  const { project, hive } = await connected();

  expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
  expect(await project.tableNames()).toEqual([STAFF, ORDERS, RECENT, UNITY]);
  expect(await project.mappingsInto(RECENT)).toEqual([`${ORDERS}.id>id`]);
  expect(hive.asked).toHaveLength(1 + 2 * 2 + 3);

  expect(await project.json('show', ORDERS)).toMatchObject({
    table_type: 'MANAGED',
    format: 'DELTA',
    owner: 'root',
    created_at: '2022-06-22T05:14:56.000Z',
    location: 'dbfs:/user/hive/warehouse/sales.db/orders',
    properties: { Catalog: 'hive_metastore', Statistics: '1536 bytes, 4 rows' },
    profiles: [],
    consumers: null,
    not_provided: expect.arrayContaining(['table_grants']),
  });
  expect((await project.cli('show', ORDERS)).stdout).toContain(
    'Grants on Hive tables are not read',
  );
});

test.each([
  [
    [
      ['# Partition Information', ''],
      ['# col_name', 'data_type'],
      ['note', 'string'],
    ],
  ],
  [
    [
      ['', ''],
      ['# Partitioning', ''],
      ['Part 0', 'note'],
    ],
  ],
])('tells partitions from columns and other sections: %j', async (partitioning) => {
  const { project, hive } = await connected(ALONE);
  const sections = [...partitioning, ['# Metadata Columns', ''], ['_metadata', 'struct<a:int>']];

  hive.table('sales.orders', ['`a-b` int', 'note string'], {}, { sections });
  await project.harvest();

  expect(await project.columnsOf(ORDERS)).toEqual(['a-b int', 'note string']);
  expect((await project.json('show', ORDERS)).partition_columns).toEqual(['note']);
});

test('asks for the text of a view whose description lacks it', async () => {
  const { project, hive } = await connected(ALONE);
  const created = `CREATE VIEW ${RECENT} AS SELECT * FROM spark_catalog.hr.staff`;

  hive.table('sales.recent', ['name string'], { Type: 'VIEW' }, { created });
  await project.harvest();

  expect(await project.flows()).toEqual([`${STAFF} -> ${RECENT}`]);
});

test("reads a view's short names as the session that made it did", async () => {
  const { project, hive } = await connected();

  hive.view('sales.recent', ['id bigint'], 'SELECT id FROM items', {
    'View Catalog and Namespace': 'main.shop',
  });
  await project.harvest();

  expect(await project.flows()).toEqual([`${UNITY} -> ${RECENT}`]);
});

test('keeps passwords, unwanted SQL and times of access out of the properties', async () => {
  const { project, hive } = await connected({ ...ALONE, store_sql: false });

  hive.table('hr.staff', ['name string'], {
    'Storage Properties': '[password=hunter2, user=a]',
    'Last Access': 'Mon Mar 04 10:00:00 UTC 2024',
  });
  await project.harvest();

  expect(JSON.stringify(await project.everyTable())).not.toMatch(/hunter2|SELECT id|Mar 04/);
  expect(await project.flows()).toEqual([`${ORDERS} -> ${RECENT}`]);
});

test('describes nothing that the filters leave out, and counts it', async () => {
  const { project, hive } = await connected({
    schema_pattern: { deny: ['hive_metastore.hr'] },
    include_views: false,
  });

  const { left_out } = await project.harvest();

  expect(await project.tableNames()).toEqual([ORDERS, UNITY]);
  expect(hive.asked.join()).not.toMatch(/hr|recent/);
  expect(left_out).toContainEqual(expect.objectContaining({ code: 'filtered_table', count: 1 }));
});

test('alone, it asks nothing of the system catalog', async () => {
  const { project, warehouse } = await connected(ALONE);

  expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
  expect(await project.tableNames()).toEqual([STAFF, ORDERS, RECENT]);
  expect((await project.cli('doctor')).code).toBe(0);
  expect(warehouse.statements.filter(({ text }) => text.includes('system.'))).toEqual([]);
});

test('ignores what the system tables say of hive_metastore', async () => {
  const { project, warehouse } = await connected({}, estateOf(UNITY, ORDERS, 'hive_metastore.a.b'));

  expect(await project.harvest()).toMatchObject({ status: 'complete', counts: { tables: 4 } });
  expect(warehouse.reads('tables')).toHaveLength(1);
});

test('removes what is dropped, and all of it once it is switched off', async () => {
  const { project, hive, warehouse } = await connected();
  await project.harvest();

  hive.tables.delete('hr.staff');
  expect(await project.harvest()).toMatchObject({ status: 'complete', counts: { tables: 3 } });

  project.useWarehouse(warehouse, { include_hive_metastore: false });
  expect(await project.harvest()).toMatchObject({ status: 'complete', counts: { tables: 1 } });
});

test('a table on the path of a Unity table is its alias', async () => {
  const estate = estateOf().table(UNITY, COLUMNS, { path: 's3://lake/items' });
  const { project, hive } = await connected({}, estate);

  hive.table('sales.orders', COLUMNS, { Type: 'EXTERNAL', Location: 's3a://lake/items/' });
  await project.harvest();

  expect((await project.json('show', ORDERS)).aliases).toEqual([UNITY]);
  expect(await project.json('duplicates')).toEqual([]);
});

test('resumes after the last table that was stored', async () => {
  const { project, hive } = await connected({ ...ALONE, page_size: 2 });
  for (const name of numbered('sales.t', 10)) hive.table(name, COLUMNS);

  const crashed = await project.harvest(undefined, { onCommit: crashAfter(8, 'readInventory') });
  const described = () => hive.asked.filter((text) => text.startsWith('DESCRIBE EXTENDED')).length;

  expect(crashed.status).toBe('failed');
  expect(described()).toBe(7);
  expect(await project.harvest()).toMatchObject({ resumed: true, counts: { tables: 13 } });
  expect(described()).toBe(13);
});

describe('what cannot be read', () => {
  test('a workspace without legacy access is no cause for remark', async () => {
    const { project, hive } = await connected();
    hive.tables.clear();

    expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
    expect((await project.cli('doctor')).stdout).not.toMatch(/hive/i);
  });

  test('a metastore that has gone is kept until its removal is accepted', async () => {
    const { project, hive } = await connected();
    await project.harvest();
    hive.tables.clear();

    expect(await project.harvest()).toMatchObject({ status: 'partial', counts: { tables: 4 } });
    expect(await project.harvest(undefined, { acceptRemovals: true })).toMatchObject({
      status: 'complete',
      counts: { tables: 1 },
    });
  });

  test.each([BROKEN, HIVE_DENIAL])('an odd table costs one warning: %j', async (fault) => {
    const { project, hive } = await connected();
    hive.faults.set('sales.orders', fault);

    expect(await project.harvest()).toMatchObject({
      status: 'complete',
      warnings: [{ code: 'hive_table_unread', message: expect.stringContaining(ORDERS) }],
    });
    expect(await project.columnsOf(ORDERS)).toBeNull();
  });

  test('odd tables keep their earlier columns, text and statistics', async () => {
    const { project, hive } = await connected({ profiling: PROFILING, ...ALONE });
    await project.harvest();
    const before = await project.everyTable();

    hive.faults.set('sales.orders', BROKEN).set('sales.recent', BROKEN);

    expect((await project.harvest()).warnings).toHaveLength(2);
    expect(await project.everyTable()).toEqual(before);
  });

  test.each([
    ['', 'ON CATALOG hive_metastore TO `harvester`'],
    ['hr', 'ON SCHEMA hive_metastore.`hr` TO `harvester`'],
    ['hr.staff', 'ON SCHEMA hive_metastore.`hr` TO `harvester`'],
  ])('a denial of "%s" removes nothing, and gives the grant', async (name, grant) => {
    const { project, hive, warehouse } = await connected();
    await project.harvest();

    hive.faults.set(name, HIVE_DENIAL);
    await warehouse.load(estateOf(UNITY, 'main.shop.more'));

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      counts: { tables: 5 },
      warnings: [{ code: 'scope_unread', message: expect.stringContaining(grant) }],
    });

    hive.faults.clear();
    hive.table('hr.leavers', COLUMNS);

    expect(await project.harvest(undefined, { resume: true })).toMatchObject({
      status: 'complete',
      counts: { tables: 6 },
    });
  });

  test.each(['', 'hr'])('doctor gives the grant for "%s"', async (name) => {
    const { project, hive } = await connected();
    hive.faults.set(name, HIVE_DENIAL);

    expect(await project.cli('doctor')).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('GRANT USAGE, READ_METADATA'),
    });
  });

  test('a metastore that is down costs only itself', async () => {
    const { project, hive } = await connected();
    hive.faults.set('', { sqlError: 'Unable to instantiate HiveMetaStoreClient' });

    expect(await project.harvest()).toMatchObject({ status: 'partial', counts: { tables: 1 } });
  });

  test('an outage in the middle of a read is not taken for odd tables', async () => {
    const { project, hive, warehouse } = await connected(ALONE);

    warehouse.intercept = ({ statement }) => {
      if (statement?.text.includes('`orders`')) hive.faults.set('', { sqlError: 'Timed out' });
    };
    expect((await project.harvest()).status).toBe('failed');

    warehouse.intercept = () => undefined;
    hive.faults.clear();
    expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
  });
});

describe('two workspaces on one metastore', () => {
  const sourceOf = (warehouse, keys = {}) => ({
    type: 'unity-catalog',
    config: { ...warehouse.keys, ...keys },
  });

  async function pair(estate = undefined) {
    return [await workspace(estate), await workspace(estate)];
  }

  async function hiveOf(project) {
    const names = await project.tableNames();

    return names.filter((name) => name.endsWith('.orders')).map((name) => name.split('.')[0]);
  }

  test.each(['one config', 'two configs'])('keep their Hive tables apart in %s', async (how) => {
    const [first, second] = await pair();
    const project = new Project();
    second.hive.table('sales.orders', ['id bigint']);

    const harvest = async (...warehouses) => {
      const sources = warehouses.map((warehouse) => sourceOf(warehouse));

      for (const some of how === 'one config' ? [sources] : sources.map((source) => [source])) {
        expect((await project.configure({ sources: some }).harvest()).status).toBe('complete');
      }

      return project.map();
    };

    const map = await harvest(first, second);
    const prefix = (await hiveOf(project))[0].replace('hive_metastore', '');

    expect(map.tables).toHaveLength(7);
    expect(await project.columnsOf(ORDERS)).toEqual(COLUMNS);
    expect(await project.columnsOf(prefix + ORDERS)).toEqual(['id bigint']);
    expect((await project.json('show', ORDERS)).aliases).toEqual([]);
    expect((await project.flows()).sort()).toEqual([
      `${prefix}${ORDERS} -> ${prefix}${RECENT}`,
      `${ORDERS} -> ${RECENT}`,
    ]);
    expect(await harvest(second, first)).toEqual(map);
  });

  test('are kept apart under one platform_instance too', async () => {
    const sources = (await pair()).map((each) => sourceOf(each, { platform_instance: 'eu' }));
    const project = new Project().configure({ sources });

    expect(await project.harvest()).toMatchObject({ counts: { tables: 7 } });
    expect(await hiveOf(project)).toEqual([
      expect.stringMatching(/^eu:.+:hive_metastore$/),
      'eu:hive_metastore',
    ]);
  });

  test("lineage means the reader's own Hive, even if another source reads it", async () => {
    const estate = estateOf(UNITY).event(ORDERS, UNITY);
    const [first, second] = await pair(estate);

    const project = new Project().configure({
      sources: [
        sourceOf(first, ALONE),
        sourceOf(second, { ...ALONE, platform_instance: 'eu' }),
        sourceOf(second, { include_hive_metastore: false }),
      ],
    });

    expect((await project.harvest()).status).toBe('complete');
    expect((await project.flows()).filter((flow) => flow.endsWith(UNITY))).toEqual([
      `eu:${ORDERS} -> ${UNITY}`,
    ]);
  });

  test('a statement counts as use of the table of its own workspace', async () => {
    const first = await workspace();
    const second = await workspace(estateOf(UNITY).statement(`SELECT id FROM ${ORDERS}`));
    const project = new Project().configure({ sources: [sourceOf(first), sourceOf(second)] });
    await project.harvest();

    const [catalog] = await hiveOf(project);

    expect((await project.json('show', `${catalog}.sales.orders`)).usage.reads).toBe(1);
    expect((await project.cli('unused')).stdout).toMatch(/:hive_metastore.hr.staff +unknown/);
  });
});

describe('profiling', () => {
  const statistics = { id: { distinct_count: '5', num_nulls: '1', max: '9' } };

  test('reads stored statistics, until it is switched off', async () => {
    const { project, hive, warehouse } = await connected({ ...ALONE, profiling: PROFILING });

    hive.table('sales.orders', COLUMNS, { Statistics: '1536 bytes, 4 rows' }, { statistics });
    await project.harvest();

    const id = { unique_count: 5, unique_proportion: 1, null_count: 1, null_proportion: 0.25 };

    expect((await project.json('show', ORDERS)).profiles).toEqual([
      {
        partition: null,
        row_count: 4,
        column_count: 3,
        size_in_bytes: 1536,
        columns: [{ name: 'id', ...id, max: '9' }],
      },
    ]);
    expect((await project.cli('show', ORDERS)).stdout).toMatch(/4 rows +1\.5 KiB/);

    await project.useWarehouse(warehouse, ALONE).harvest();
    expect((await project.json('show', ORDERS)).profiles).toEqual([]);
  });

  test.each([
    [{ profile_table_level_only: true }, 1],
    [{ pattern: { deny: ['hive_metastore.sales'] } }, 0],
  ])('asks about no column with %j', async (keys, profiles) => {
    const { project, hive } = await connected({ ...ALONE, profiling: { ...PROFILING, ...keys } });
    await project.harvest();

    expect((await project.json('show', ORDERS)).profiles).toHaveLength(profiles);
    expect(hive.asked).not.toContain('DESCRIBE EXTENDED sales.orders id');
  });
});

test.each([
  [{}, undefined],
  [{ include_hive_metastore: true }, /include_hive_metastore: .*Set warehouse_id/],
  [ALONE, /catalogs: .*Set warehouse_id/],
  [{ ...ALONE, include_hive_metastore: false }, /though catalogs names it/],
  [{ warehouse_id: 'w', catalogs: ['main'], include_hive_metastore: true }, /Add it there/],
  [{ profiling: { enabled: true } }, /profiling.method: only analyze/],
  [{ profiling: { ...PROFILING, call_analyze: true } }, /never runs ANALYZE/],
  [{ profiling: PROFILING }, undefined],
])('warns of a setting that can have no effect: %j', (keys, pattern) => {
  const noWarehouse = { keys: { workspace_url: 'https://127.0.0.1:1', token: 'dummy' } };
  const { warnings } = new Project().useWarehouse(noWarehouse, keys).config();

  expect(warnings).toEqual(pattern ? [expect.stringMatching(pattern)] : []);
});
