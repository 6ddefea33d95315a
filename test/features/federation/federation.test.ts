import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addForeignCatalog, COLUMNS, estateOf, FOREIGN } from '../../support/estates.js';
import { FakeAws, glueTable, linkTable, OTHER, OWN, REGION } from '../../support/fake-aws.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { codesOf, HERE, THERE } from '../../support/glue.js';
import { glueSource, harvested, Project, seeded } from '../../support/project.js';
import { storeText } from '../../support/scenario.js';

const IN_GLUE = { aws_region: REGION, aws_account_id: OWN };

const exportSource = (name, keys = {}) => ({
  name,
  type: 'export',
  config: { path: name, ...keys },
});

function mirror(type, options = {}, connectionOptions = {}, columns = ['id int']) {
  return addForeignCatalog(
    estateOf().table('f.sales.orders', columns, FOREIGN),
    'f',
    type,
    options,
    connectionOptions,
  );
}

test('every type of connection leads to its dataset, by a COPY edge with column edges', async () => {
  const database = { database: 'AppDb' };

  const cases = [
    ['BIGQUERY', { dataProjectId: 'My-Project' }, 'bigquery:my-project.sales.orders'],
    ['DATABRICKS', { catalog: 'remote' }, 'databricks:remote.sales.orders'],
    ['GLUE', {}, 'glue:sales.orders'],
    ['HIVE_METASTORE', {}, 'hive:sales.orders'],
    ['MYSQL', {}, 'mysql:sales.orders'],
    ['ORACLE', { service_name: 'ORCL' }, 'oracle:orcl.sales.orders'],
    ['POSTGRESQL', database, 'postgres:appdb.sales.orders'],
    ['REDSHIFT', database, 'redshift:appdb.sales.orders'],
    ['SALESFORCE_DATA_CLOUD', { dataspace: 'default' }, 'salesforce:default.sales.orders'],
    ['SNOWFLAKE', database, 'snowflake:appdb.sales.orders'],
    ['SQLDW', database, 'mssql:appdb.sales.orders'],
    ['SQLSERVER', database, 'mssql:appdb.sales.orders'],
    ['TERADATA', database, 'teradata:appdb.sales.orders'],
  ];

  const estate = estateOf();

  for (const [type, options] of cases) {
    const catalog = type.toLowerCase();

    addForeignCatalog(
      estate.table(`${catalog}.sales.orders`, ['id int'], FOREIGN),
      catalog,
      type,
      options,
      { password: 'marker' },
    );
  }

  const { project, report } = await seeded(estate);

  expect(await project.json('lineage')).toMatchObject(
    cases.map(([type, , source]) => ({
      source,
      source_kind: 'external',
      target: `${type.toLowerCase()}.sales.orders`,
      kind: 'COPY',
      columns: [{ source: 'id', target: 'id' }],
    })),
  );
  expect(codesOf(report)).toEqual(cases.map(() => 'dangling_link'));
  expect((await project.json('show', 'postgresql.sales.orders')).federation).toEqual({
    catalog_type: 'FOREIGN_CATALOG',
    connection: 'postgresql_conn',
    connection_type: 'POSTGRESQL',
    platform: 'postgres',
    remote_database: 'AppDb',
  });
  expect(await storeText(project)).not.toContain('marker');
});

describe('what the connection does not say', () => {
  test.each([
    [
      'an unknown type',
      mirror('DB2'),
      /unknown type DB2\. Set platform in federation_connection_details\.f_conn/,
    ],
    ['a missing option', mirror('POSTGRESQL'), /no option database\. Set database/],
    ['a hidden connection', mirror(null), /f_conn is hidden/],
  ])(
    '%s costs one warning and the link, which the config can restore',
    async (_, estate, message) => {
      const { project, report } = await seeded(estate);

      expect(report).toMatchObject({
        status: 'complete',
        counts: { edges: 0 },
        warnings: [{ message: expect.stringMatching(message) }],
      });

      const f_conn = {
        platform: 'postgres',
        platform_instance: 'Prod',
        database: 'App',
        convert_urns_to_lowercase: false,
      };
      await project.useExport({ federation_connection_details: { f_conn } }).seed();

      expect(await project.flows()).toEqual(['postgres:Prod.App.sales.orders -> f.sales.orders']);
    },
  );

  test("a hidden connection's engine shows in its tables' format", async () => {
    const estate = estateOf().table('f.s.t', COLUMNS, { ...FOREIGN, format: 'MYSQL_FORMAT' });
    const { project } = await seeded(addForeignCatalog(estate, 'f', null));

    expect(await project.flows()).toEqual(['mysql:s.t -> f.s.t']);
  });
});

test('over REST, a denial keeps what was known and makes the run partial', async () => {
  const warehouse = await FakeWarehouse.start(mirror('GLUE', {}, IN_GLUE));
  const project = new Project().useWarehouse(warehouse);
  const edges = [`${HERE}.sales.orders -> f.sales.orders`];

  await project.harvest();
  expect(await project.flows()).toEqual(edges);

  for (const [list, status] of [
    ['connections', 403],
    ['catalogs', 403],
    ['catalogs', 500],
  ]) {
    warehouse.lists[list] = status;
    const report = await project.harvest();

    expect(report).toMatchObject({ status: 'partial', unread: [{ feature: 'foreign_catalogs' }] });
    expect(await project.flows()).toEqual(edges);
  }
});

test('two mirrors of one table are aliases, and its namesake on another server is not', async () => {
  const estate = estateOf();

  for (const [catalog, host] of [
    ['a', 'one'],
    ['b', 'ONE'],
    ['c', 'two'],
  ]) {
    addForeignCatalog(
      estate.table(`${catalog}.s.orders`, COLUMNS, FOREIGN),
      catalog,
      'MYSQL',
      {},
      { host },
    );
  }

  const { project } = await seeded(estate);

  expect((await project.everyTable()).map(({ aliases }) => aliases)).toEqual([
    ['b.s.orders'],
    ['a.s.orders'],
    [],
  ]);
  expect(
    (await project.json('duplicates', '--all')).flatMap(({ pairs }) =>
      pairs.map(({ table_b }) => table_b),
    ),
  ).toEqual(['c.s.orders']);
});

describe('backfill from Glue', () => {
  async function federated(estate, keys = {}) {
    const aws = await FakeAws.start();
    const columns = [
      { Name: 'ID', Type: 'bigint', Comment: 'Governed there' },
      'total decimal(9,2)',
    ];

    aws.database('sales', [
      glueTable('orders', columns, { PartitionKeys: [{ Name: 'day', Type: 'date' }] }),
    ]);

    const project = new Project().configure({
      sources: [exportSource('export', keys), glueSource(aws, { platform_instance: 'lake' })],
    });

    return {
      aws,
      project,
      report: await project.seed(estate),
      show: () => project.json('show', 'f.sales.orders'),
    };
  }

  test('gives real types and only the structure, until Unity Catalog syncs', async () => {
    const { project, report, show } = await federated(mirror('GLUE', {}, IN_GLUE, []));

    expect(report).toMatchObject({
      warnings: [],
      counts: { tables: 2, columns: 6, duplicate_groups: 0 },
    });
    expect(await project.columnsOf('f.sales.orders')).toEqual([
      'ID bigint',
      'total decimal(9,2)',
      'day date',
    ]);
    expect(await show()).toMatchObject({
      columns_from: `${HERE}.sales.orders`,
      columns: [{ comment: null }, {}, { partition_index: null }],
      sources: ['export'],
    });

    await project.seed(mirror('GLUE', {}, IN_GLUE, ['id int', 'extra string']));

    expect(await show()).toMatchObject({
      columns_from: null,
      columns: [{ type_name: 'int' }, { name: 'extra' }],
    });
    expect(await project.json('lineage')).toMatchObject([
      { columns: [{ source: 'ID', target: 'id' }] },
    ]);
  });

  test.each([
    ['include_federation_lineage', { edges: 0, columns: 3, marked: true }],
    ['include_federation_column_backfill', { edges: 1, columns: 0, marked: true }],
    ['emit_federation_structured_properties', { edges: 1, columns: 3, marked: false }],
  ])('%s: false turns off that alone', async (key, expected) => {
    const { report, show } = await federated(mirror('GLUE', {}, IN_GLUE, []), { [key]: false });
    const { columns, federation, aliases } = await show();

    expect({
      edges: report.counts.edges,
      columns: columns.length,
      marked: federation !== null,
    }).toEqual(expected);
    expect(aliases).toEqual([`${HERE}.sales.orders`]);
  });

  test.each([
    ['another account', { ...IN_GLUE, aws_account_id: OTHER }, {}, `${THERE}.sales.orders`],
    ['no account', {}, {}, 'glue:sales.orders'],
    ['an instance', {}, { platform_instance: 'lake' }, `${HERE}.sales.orders`],
    ['an account in the config', {}, { aws_account_id: OWN }, `${HERE}.sales.orders`],
  ])('never guesses, given %s', async (_, options, f_conn, target) => {
    const { show } = await federated(mirror('GLUE', {}, options, []), {
      federation_connection_details: { f_conn },
    });

    expect(await show()).toMatchObject({
      points_to: target,
      columns_known: target.startsWith(HERE),
    });
  });
});

test("backfill from a second workspace, and never from the first one's namesake", async () => {
  const estate = mirror('DATABRICKS', { catalog: 'main' }, {}, []).table('main.sales.orders', [
    'local int',
  ]);
  const project = new Project().writeExport(estate);

  project.writeExport(estateOf('main.sales.orders'), join(project.folder, 'remote'));

  const harvestWith = (f_conn) =>
    project
      .configure({
        sources: [
          exportSource('export', { federation_connection_details: { f_conn } }),
          exportSource('remote', { platform_instance: 'us' }),
        ],
      })
      .seed();

  expect((await harvestWith({})).warnings.at(-1).message).toMatch(/give its platform_instance/);
  expect(await project.columnsOf('f.sales.orders')).toBeNull();

  expect((await harvestWith({ platform_instance: 'us' })).warnings).toEqual([]);
  expect(await project.columnsOf('f.sales.orders')).toEqual(COLUMNS);
});

test('a table, its links, its mirror and an external table are one, in any order of reading', async () => {
  const aws = await FakeAws.start();

  aws.database('crm', [glueTable('leads', COLUMNS, { Location: 's3://lake/leads/' })]);
  aws.database('shared', [linkTable('leads', OWN, 'crm', 'leads')], { account: OTHER });
  aws.database('linked', [], {
    account: OTHER,
    TargetDatabase: { CatalogId: OWN, DatabaseName: 'crm' },
  });

  const estate = estateOf('main.s.report')
    .table('main.s.leads', COLUMNS, { path: 's3a://lake/leads' })
    .table('f.shared.leads', [], FOREIGN)
    .event('s3://lake/leads/day=1', 'main.s.report');

  addForeignCatalog(estate, 'f', 'GLUE', {}, { ...IN_GLUE, aws_account_id: OTHER });

  const sources = [
    exportSource('export'),
    glueSource(aws, {}, 'owner'),
    glueSource(aws, { catalog_id: OTHER }, 'consumer'),
  ];
  const names = [
    'f.shared.leads',
    `${HERE}.crm.leads`,
    `${THERE}.linked.leads`,
    `${THERE}.shared.leads`,
    'main.s.leads',
  ];
  const maps = [];

  for (const runs of [
    [sources],
    sources.map((source) => [source]),
    sources.toReversed().map((source) => [source]),
  ]) {
    const project = new Project().writeExport(estate);
    for (const each of runs) await project.configure({ sources: each }).seed();

    maps.push({ ...(await project.map()), tables: await project.everyTable() });
  }

  const [{ tables, groups, edges }] = maps;

  expect(tables.slice(0, 5)).toMatchObject(
    names.map((name) => ({
      full_name: name,
      aliases: names.filter((other) => other !== name),
      columns_known: true,
    })),
  );
  expect(groups).toMatchObject([{ tables: ['main.s.leads', 'main.s.report'], copies: [] }]);
  expect(edges.at(-1)).toMatchObject({ source: 'main.s.leads', target: 'main.s.report' });
  expect(maps.slice(1)).toEqual([maps[0], maps[0]]);
});

test("a path that Unity's lineage names resolves to a Glue table, whatever Unity's patterns", async () => {
  const aws = await FakeAws.start();
  aws.database(
    'db',
    ['in', 'out'].map((name) => glueTable(name, COLUMNS, { Location: `s3://lake/${name}` })),
  );

  const project = new Project().configure({
    sources: [exportSource('export', { catalogs: ['main'] }), glueSource(aws)],
  });
  await project.seed(
    estateOf('main.s.t')
      .event('s3://lake/in/part=1', 'main.s.t')
      .event('main.s.t', 's3a://lake/out/'),
  );

  expect(await project.flows()).toEqual([
    `main.s.t -> ${HERE}.db.out`,
    `${HERE}.db.in -> main.s.t`,
  ]);
});

test('a workspace on another host is not taken for the one that a connection names', async () => {
  const estates = {
    a: mirror('DATABRICKS', { catalog: 'main' }, { host: 'partner.example.invalid' }, []),
    b: estateOf('main.sales.orders'),
  };
  const sources = [];

  for (const [name, estate] of Object.entries(estates)) {
    sources.push({ name, type: 'unity-catalog', config: (await FakeWarehouse.start(estate)).keys });
  }

  const project = new Project().configure({ sources });

  expect(codesOf(await project.seed())).toContain('dangling_link');
  expect(await project.flows()).toEqual(['databricks:main.sales.orders -> f.sales.orders']);
  expect(await project.json('show', 'f.sales.orders')).toMatchObject({
    aliases: [],
    columns_known: false,
  });
});

test("a link and an external table on its owner's path are one, with the owner not harvested", async () => {
  const aws = await FakeAws.start();

  aws.database('crm', [glueTable('leads', COLUMNS, { Location: 's3://lake/leads/' })], {
    account: OTHER,
  });
  aws.database('shared', [linkTable('leads', OTHER, 'crm', 'leads')]);

  const project = new Project()
    .configure({ sources: [exportSource('export'), glueSource(aws)] })
    .writeExport(estateOf().table('main.s.leads', COLUMNS, { path: 's3://lake/leads' }));

  for (const denied of ['nothing', 'GetTable']) {
    aws.deny(denied);

    expect((await project.seed()).counts.duplicate_groups).toBe(0);
    expect((await project.json('show', 'main.s.leads')).aliases).toEqual([`${HERE}.shared.leads`]);
  }
});

test.each([
  ['connections', { name: 'f_conn', connection_type: 'POSTGRESQL' }],
  ['catalogs', { name: 'f', catalog_type: 'FOREIGN_CATALOG' }],
  ['catalogs', { name: 'f', catalog_type: 'FOREIGN_CATALOG', connection_name: 'f_conn' }],
])('an entry of %s that is reduced to %j keeps what was known', async (list, entry) => {
  const estate = mirror('POSTGRESQL', { database: 'app' }, { host: 'one' });

  addForeignCatalog(
    estate.table('g.sales.orders', ['id int'], FOREIGN),
    'g',
    'POSTGRESQL',
    { database: 'app' },
    { host: 'one' },
  );

  const { project } = await harvested(estate);
  const file = `rest/${list}.json`;

  await project.harvest(estate.file(file, [entry, estate.files.get(file)[1]]));

  expect(await project.json('show', 'f.sales.orders')).toMatchObject({
    points_to: 'postgres:app.sales.orders',
    aliases: ['g.sales.orders'],
  });
});
