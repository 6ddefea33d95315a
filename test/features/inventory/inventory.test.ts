import { describe, expect, test } from 'vitest';
import { sampleEstate } from '../../../src/demo/sample-estate.js';
import { COLUMNS, estateOf, RECENTLY } from '../../support/estates.js';
import { seeded } from '../../support/project.js';

describe('a table', () => {
  test('is stored with its columns, keys, tags, grants and use', async () => {
    const { project } = await seeded(sampleEstate(RECENTLY));
    const table = await project.json('show', 'SCHOOL.Gold.dim_students');

    expect(table).toMatchObject({
      full_name: 'school.gold.dim_students',
      table_type: 'MANAGED',
      owner: 'data_platform',
      comment: 'One row for each version of a student.',
      primary_key: ['student_id', 'valid_from'],
      foreign_keys: [
        {
          columns: ['school_id'],
          parent_table: 'school.gold.dim_schools',
          parent_columns: ['school_id'],
        },
      ],
      schema_tags: [{ name: 'tier', value: 'gold' }],
      catalog_tags: [{ name: 'domain', value: 'education' }],
      consumers: 6,
      last_write: new Date(RECENTLY - 3_600_000).toISOString(),
      unread: [],
      not_provided: [],
    });
    expect(table.columns[0]).toMatchObject({
      name: 'student_id',
      type_name: 'string',
      nullable: false,
      position: 0,
    });
    expect(table.columns[3].tags).toEqual([{ name: 'pii', value: 'high' }]);
    expect(table.permissions).toEqual([
      {
        principal: 'account users',
        privileges: ['BROWSE', 'USE_CATALOG'],
        inherited_from: 'catalog',
      },
      {
        principal: 'analytics_team',
        privileges: ['SELECT', 'USE_SCHEMA'],
        inherited_from: 'schema',
      },
      { principal: 'data_engineering', privileges: ['ALL_PRIVILEGES'], inherited_from: 'catalog' },
      {
        principal: 'reporting_team',
        privileges: ['SELECT', 'USE_SCHEMA'],
        inherited_from: 'table',
      },
    ]);

    expect((await project.json('show', 'school.gold.fact_exam_results')).partition_columns).toEqual(
      ['academic_year'],
    );
    expect((await project.json('show', 'school.gold.school_directory')).view_definition).toMatch(
      /^SELECT school_id.*\nFROM /,
    );
  });

  test('pairs the columns of a composite foreign key by position', async () => {
    const estate = estateOf('c.s.parent', 'c.s.child')
      .primaryKey('c.s.parent', 'region', 'id')
      .foreignKey('c.s.child', ['parent_id', 'parent_region'], 'c.s.parent', [2, 1]);

    const { project } = await seeded(estate);

    expect((await project.json('show', 'c.s.child')).foreign_keys).toMatchObject([
      { columns: ['parent_id', 'parent_region'], parent_columns: ['id', 'region'] },
    ]);
  });

  test('with no columns has unknown columns, which is not none', async () => {
    const { project, report } = await seeded(estateOf().table('c.s.t', [], { type: 'FOREIGN' }));

    expect(await project.json('show', 'c.s.t')).toMatchObject({
      columns_known: false,
      columns: [],
    });
    expect((await project.cli('show', 'c.s.t')).stdout).toContain('unknown: the source lists none');
    expect(report.warnings).toMatchObject([{ code: 'columns_unknown', count: 1 }]);
  });

  test('whose name cannot be stored costs one warning', async () => {
    const { project, report } = await seeded(estateOf('c.s.good', 'c.s.b\0d'));

    expect(await project.tableNames()).toEqual(['c.s.good']);
    expect(report).toMatchObject({ status: 'complete', warnings: [{ code: 'row_skipped' }] });
  });

  test('on the path of another is its alias, and one in a folder below is not', async () => {
    const estate = estateOf()
      .table('c.s.a', COLUMNS, { path: 's3://l/a' })
      .table('d.s.a', COLUMNS, { path: 's3a://l/a/' })
      .table('c.s.nested', COLUMNS, { path: 's3://l/a/y=1' })
      .table('c.s.ab', COLUMNS, { path: 's3://l/ab' });

    const { project } = await seeded(estate);

    expect(
      (await project.everyTable()).map(({ full_name, aliases }) => [full_name, aliases]),
    ).toEqual([
      ['c.s.a', ['d.s.a']],
      ['c.s.ab', []],
      ['c.s.nested', []],
      ['d.s.a', ['c.s.a']],
    ]);
    expect(await project.json('duplicates', '--all')).toEqual([]);
  });
});

describe('inherited grants', () => {
  const inherited = {
    table_catalog: 'c',
    table_schema: 's',
    table_name: 't',
    grantee: 'analysts',
    inherited_from: 'CATALOG',
  };

  test('count once, at the level that made them', async () => {
    const estate = estateOf('c.s.t')
      .grant('c', 'analysts', 'USE CATALOG')
      .add('table_privileges', { ...inherited, privilege_type: 'USE_CATALOG' });

    const { project } = await seeded(estate);

    expect((await project.json('show', 'c.s.t')).permissions).toEqual([
      { principal: 'analysts', privileges: ['USE_CATALOG'], inherited_from: 'catalog' },
    ]);
    expect((await project.json('diff')).grants.added).toHaveLength(1);
  });

  test('are kept when that level was not provided', async () => {
    const { project } = await seeded(
      estateOf('c.s.t').add('table_privileges', { ...inherited, privilege_type: 'SELECT' }),
    );

    expect((await project.json('show', 'c.s.t')).permissions).toEqual([
      { principal: 'analysts', privileges: ['SELECT'], inherited_from: 'catalog' },
    ]);
  });
});

describe('filters', () => {
  const estate = () =>
    estateOf(
      'sales.eu.orders',
      'sales.tmp.orders',
      'sales_old.eu.orders',
      'my_sales.eu.orders',
      'samples.tpch.orders',
    ).table('sales.eu.report', COLUMNS, { view: 'SELECT 1' });

  test.each([
    [
      { catalog_pattern: { allow: ['SALES'] } },
      ['sales.eu.orders', 'sales.eu.report', 'sales.tmp.orders', 'sales_old.eu.orders'],
    ],
    [
      {
        catalog_pattern: { allow: ['sales'], deny: ['.*_old'] },
        schema_pattern: { deny: ['sales\\.tmp'] },
      },
      ['sales.eu.orders', 'sales.eu.report'],
    ],
    [
      {
        catalogs: ['Sales', 'my_sales'],
        catalog_pattern: { deny: ['my'] },
        table_pattern: { deny: ['.*orders'] },
      },
      ['sales.eu.report'],
    ],
    [
      { catalogs: ['sales'], view_pattern: { deny: ['.*'] } },
      ['sales.eu.orders', 'sales.tmp.orders'],
    ],
    [{ include_tables: false }, ['sales.eu.report']],
    [{ catalogs: ['samples'] }, ['samples.tpch.orders']],
  ])('%j', async (keys, expected) => {
    const { project, report } = await seeded(estate(), keys);

    expect(await project.tableNames()).toEqual(expected);
    expect(report.status).toBe('complete');
  });

  test('that match nothing give a warning', async () => {
    const { report } = await seeded(estate(), { catalog_pattern: { allow: [] } });

    expect(report.warnings).toMatchObject([{ code: 'no_catalogs' }]);
  });

  test('keep the text of a denied view out of the store', async () => {
    const { project } = await seeded(estate(), { view_pattern: { deny: ['.*'] } });
    const { db } = await project.store();

    expect(
      await db.selectFrom('inventory').selectAll().where('kind', '=', 'views').execute(),
    ).toEqual([]);
  });

  test('a catalog that is named and not listed makes the run partial, until the config drops it', async () => {
    const { project, report } = await seeded(estate(), { catalogs: ['sales', 'salse'] });

    expect(report).toMatchObject({
      status: 'partial',
      unread: [{ catalog: 'salse', last_good_read: null }],
    });
    expect((await project.useExport({ catalogs: ['sales'] }).seed()).status).toBe('complete');
  });

  test('see a catalog without its platform instance', async () => {
    const withEdge = estate().event('sales.tmp.orders', 'sales.eu.orders');
    const { project } = await seeded(withEdge, {
      platform_instance: 'Prod',
      catalogs: ['sales'],
      include_views: false,
    });

    expect(await project.tableNames()).toEqual(['Prod:sales.eu.orders', 'Prod:sales.tmp.orders']);
    expect(await project.flows('prod:sales.eu.orders')).toEqual([
      'Prod:sales.tmp.orders -> Prod:sales.eu.orders',
    ]);
  });
});

test("Databricks' own objects are left out and counted", async () => {
  const estate = estateOf(
    'c.s.event_log_archive',
    'c.s.event_log_0a1b2c3d_0a1b_0a1b_0a1b_0a1b2c3d4e5f',
    'c.information_schema.tables',
    'system.access.audit',
    'samples.tpch.orders',
    '__databricks_internal_catalog.s.t',
  );

  const { project, report } = await seeded(estate);

  expect(await project.tableNames()).toEqual(['c.s.event_log_archive']);
  expect(report.left_out).toMatchObject([
    { code: 'information_schema', count: 1 },
    { code: 'side_table', count: 1 },
    { code: 'system_catalog', count: 3 },
  ]);
  expect(report.warnings).toEqual([]);
});
