import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { containerUrn } from '../../../src/publish/datahub/urns.js';
import { addForeignCatalog, COLUMNS, estateOf, FOREIGN } from '../../support/estates.js';
import { FakeRest, FORBIDDEN } from '../../support/fake-rest.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';
import { datasetUrn, FILE_SINK, proposalsOf, proposalsOfExport } from '../../support/proposals.js';

const TABLE = datasetUrn('c.s.t');
const SINKS = { sinks: [FILE_SINK] };

const container = (key) => containerUrn({ platform: 'databricks', ...key });
const kindOf = ({ type }) => /(\w+)Type$/.exec(Object.keys(type.type)[0])[1];
const tagsOf = ({ globalTags }) =>
  globalTags?.tags.map(({ tag }) => tag.replace('urn:li:tag:', ''));

function recipe(workspace, keys = {}) {
  const source = { type: 'unity-catalog', config: { ...workspace.keys, ...keys } };

  return new Project().configure({ source, sink: FILE_SINK });
}

test('a table stands in its schema and catalog, under the instance, and after both', async () => {
  const { of, having } = await proposalsOfExport(estateOf('c.s.t'), {
    platform_instance: 'WS',
    env: 'dev',
    convert_urns_to_lowercase: true,
    ingest_data_platform_instance_aspect: true,
  });

  const instance = 'urn:li:dataPlatformInstance:(urn:li:dataPlatform:databricks,WS)';
  const catalog = container({ instance: 'WS', catalog: 'c' });
  const schema = container({ instance: 'WS', catalog: 'c', unity_schema: 's' });
  const table = datasetUrn('ws.c.s.t', 'databricks', 'DEV');

  expect(having('status')).toEqual([catalog, schema, table]);
  expect(of(schema).containerProperties).toMatchObject({ name: 's', env: 'DEV' });
  expect(of(table)).toMatchObject({
    container: { container: schema },
    browsePathsV2: { path: [instance, catalog, schema].map((urn) => ({ id: urn, urn })) },
    dataPlatformInstance: { instance },
    datasetProperties: { qualifiedName: 'c.s.t' },
  });
});

test('only structs and arrays have v2 paths, and they keep their tags and key marks', async () => {
  const columns = ['Id tinyint!', 'Addr struct<City:string>', 'm map<string,int>', 'v variant'];
  const estate = estateOf('c.s.parent')
    .table('c.s.t', columns, { partitionedBy: ['Id'], columnComments: { Addr: 'Where' } })
    .tag('c.s.t.addr', 'pii', 'a, b')
    .primaryKey('c.s.t', 'Id', 'Addr')
    .primaryKey('c.s.parent', 'id')
    .foreignKey('c.s.t', ['Id'], 'c.s.parent');

  const { of } = await proposalsOfExport(estate);
  const { fields, primaryKeys, foreignKeys } = of(TABLE).schemaMetadata;
  const struct = '[version=2.0].[type=struct].[type=struct].Addr';

  expect(fields.map((field) => [field.fieldPath, kindOf(field), field.isPartOfKey])).toEqual([
    ['Id', 'Number', true],
    [struct, 'Record', true],
    [`${struct}.[type=string].city`, 'String', false],
    ['m', 'Map', false],
    ['v', 'Null', false],
  ]);
  expect(fields[0]).toMatchObject({ nullable: false, isPartitioningKey: true });
  expect([fields[1].description, tagsOf(fields[1])]).toEqual(['Where', ['pii:a%2C b']]);
  expect(of('urn:li:tag:pii:a%2C b').tagKey).toBeDefined();
  expect(primaryKeys).toEqual(['Id', 'Addr']);
  expect(foreignKeys).toMatchObject([
    { foreignFields: [`urn:li:schemaField:(${datasetUrn('c.s.parent')},id)`] },
  ]);
});

test('the last domain that matches wins, for tables and containers', async () => {
  const { of } = await proposalsOfExport(estateOf('c.s.t', 'c.s.u', 'd.s.t'), {
    domain: { wide: { allow: ['c'] }, 'urn:li:domain:narrow': { allow: ['c.s.t'] } },
  });

  expect(
    [TABLE, datasetUrn('c.s.u'), container({ catalog: 'c' }), datasetUrn('d.s.t')].map(
      (urn) => of(urn).domains?.domains[0],
    ),
  ).toEqual(['urn:li:domain:narrow', 'urn:li:domain:wide', 'urn:li:domain:wide', undefined]);
});

describe('owners', () => {
  const ROBOT = '0b6f1c2d-0000-4000-8000-000000000001';
  const OWNERS = ['ann@example.com', 'engineers', 'jdoe', ROBOT];

  const estate = () =>
    OWNERS.reduce((built, owner, at) => built.table(`c.s.t${at}`, COLUMNS, { owner }), estateOf());
  const ownersIn = ({ of }) =>
    OWNERS.map((_, at) => of(datasetUrn(`c.s.t${at}`)).ownership.owners[0].owner.slice(7));

  test('in a recipe are looked up in SCIM, which shows no members to one who is no admin', async () => {
    const warehouse = await FakeWarehouse.start(estate());

    warehouse.rest = new FakeRest(estate());
    warehouse.scim.lists.Groups = [{ id: '1', displayName: 'engineers' }];
    warehouse.scim.lists.ServicePrincipals = [
      { id: '2', applicationId: ROBOT, displayName: 'ETL' },
    ];

    expect(ownersIn(await proposalsOf(recipe(warehouse, { include_ownership: true })))).toEqual([
      'corpuser:ann@example.com',
      'corpGroup:engineers',
      'corpuser:jdoe',
      'corpuser:ETL',
    ]);
  });

  test('are told by their names where no membership is read', async () => {
    expect(ownersIn(await proposalsOfExport(estate()))).toEqual([
      'corpuser:ann@example.com',
      'corpGroup:engineers',
      'corpGroup:jdoe',
      `corpuser:${ROBOT}`,
    ]);
  });
});

describe('table properties', () => {
  const PROPERTIES = { team: 'web', 'fs.password': 'hunter2', 'delta.constraints.sane': 'id > 7' };

  async function workspace() {
    const estate = estateOf().table('c.s.t', COLUMNS, { owner: 'ann', alteredAt: 1500 });
    const warehouse = await FakeWarehouse.start(estate);

    warehouse.rest = Object.assign(new FakeRest(estate), { properties: { 'c.s.t': PROPERTIES } });

    return warehouse;
  }

  test('come over REST for a recipe, with no password and no unwanted SQL', async () => {
    const { of } = await proposalsOf(recipe(await workspace(), { store_sql: false }));

    expect(of(TABLE).ownership).toBeUndefined();
    expect(of(TABLE).datasetProperties.customProperties).toEqual({
      data_source_format: 'DELTA',
      table_type: 'MANAGED',
      team: 'web',
      'fs.password': '*****',
      owner: 'ann',
      created_at: '1970-01-01 00:00:01.500000+00:00',
      updated_at: '1970-01-01 00:00:01.500000+00:00',
    });
  });

  test.each([
    [{}, undefined],
    [{ include_table_properties: true }, 'web'],
    [{ warehouse_id: undefined }, 'web'],
  ])('are otherwise read only if asked for or free: %j', async (keys, team) => {
    const warehouse = await workspace();
    const { of } = await proposalsOf(new Project().useWarehouse(warehouse, keys, SINKS));

    expect(of(TABLE).datasetProperties.customProperties.team).toBe(team);
    expect(warehouse.rest.asked('tables').length > 0).toBe(team !== undefined);
  });

  test('stay as they were when REST is denied', async () => {
    const warehouse = await workspace();
    const project = recipe(warehouse);
    await project.harvest();

    warehouse.rest.intercept = ({ route }) => (route === 'tables' ? FORBIDDEN : undefined);
    const { of } = await proposalsOf(project);

    expect(of(TABLE).datasetProperties.customProperties.team).toBe('web');
  });
});

describe('include_metastore', () => {
  const KEYS = { include_metastore: true, workspace_name: 'ws' };

  test('puts the workspace and the metastore in each name', async () => {
    const rest = await FakeRest.start(estateOf('c.s.t').event('far.s.u', 'c.s.t'));
    rest.intercept = ({ route }) =>
      route === 'metastore_summary' ? { body: { name: 'eu main' } } : undefined;

    const { of } = await proposalsOf(recipe(rest, KEYS));
    const metastore = container({ metastore: 'eu main' });
    const { browsePathsV2, upstreamLineage } = of(datasetUrn('ws.eu_main.c.s.t'));

    expect(of(metastore).subTypes.typeNames).toEqual(['Metastore']);
    expect(browsePathsV2.path.map(({ urn }) => urn)).toEqual([
      metastore,
      container({ metastore: 'eu main', catalog: 'c' }),
      container({ metastore: 'eu main', catalog: 'c', unity_schema: 's' }),
    ]);
    expect(upstreamLineage.upstreams[0].dataset).toBe(datasetUrn('ws.eu_main.far.s.u'));
  });

  test('publishes nothing under a name that lacks the metastore', async () => {
    const rest = await FakeRest.start(estateOf('c.s.t'));
    const project = new Project().useWarehouse(rest, {}, SINKS);
    await project.harvest();

    project.useWarehouse(rest, KEYS, SINKS);

    expect((await project.publish()).error).toMatch(/include_metastore.*lakemap harvest/);
    expect(JSON.stringify(await project.harvest())).toMatch(/include_metastore needs the name/);
  });
});

test('Hive tables have its types and statistics, and no owner', async () => {
  const warehouse = await FakeWarehouse.start(estateOf());
  warehouse.hive.table('s.t', ['n decimal(9,2)'], { Statistics: '64 bytes, 4 rows' });

  const keys = { catalogs: ['hive_metastore'], profiling: { enabled: true, method: 'analyze' } };
  const { of } = await proposalsOf(new Project().useWarehouse(warehouse, keys, SINKS));
  const table = of(datasetUrn('hive_metastore.s.t'));

  expect(table.ownership).toBeUndefined();
  expect(table.datasetProfile).toMatchObject({ rowCount: 4, sizeInBytes: 64 });
  expect(table.schemaMetadata.fields.map(kindOf)).toEqual(['Number']);
  expect(table.datasetProperties.customProperties).toMatchObject({
    table_type: 'HIVE_MANAGED_TABLE',
    created_at: '2022-06-22 05:14:56',
    Owner: 'root',
  });
});

describe('Delta siblings', () => {
  const estate = () =>
    estateOf()
      .table('c.s.a', COLUMNS, { path: 's3a://lake/a/' })
      .table('c.s.again', COLUMNS, { path: 's3://lake/a/' })
      .table('c.s.azure', COLUMNS, { path: 'abfss://box@acct.dfs.core.windows.net/b' })
      .table('c.s.managed', COLUMNS, { path: 's3://lake/m', type: 'MANAGED' })
      .table('c.s.parquet', COLUMNS, { path: 's3://lake/p', format: 'PARQUET' })
      .event('c.s.managed', 'c.s.a');

  test('are made for external Delta tables on any object storage', async () => {
    const delta_lake_options = { platform_instance_name: 'dl', env: 'QA' };
    const { of, having } = await proposalsOfExport(estate(), { delta_lake_options });

    const [shared, azure] = ['dl.lake/a/', 'dl.box@acct.dfs.core.windows.net/b'].map((name) =>
      datasetUrn(name, 'delta-lake', 'QA'),
    );

    expect(
      having('siblings')
        .filter((urn) => urn.includes('delta-lake'))
        .sort(),
    ).toEqual([azure, shared]);
    expect(of(shared)).toEqual({
      siblings: { siblings: [datasetUrn('c.s.a'), datasetUrn('c.s.again')], primary: true },
    });
    expect(of(datasetUrn('c.s.a'))).toMatchObject({
      siblings: { siblings: [shared], primary: false },
      upstreamLineage: {
        upstreams: [
          { dataset: shared, type: 'VIEW' },
          { dataset: datasetUrn('c.s.managed'), type: 'TRANSFORMED' },
        ],
      },
    });
  });

  test('can be switched off', async () => {
    const { all } = await proposalsOfExport(estate(), { emit_siblings: false });

    expect(JSON.stringify(all)).not.toMatch(/delta-lake|siblings/);
  });
});

describe('a foreign catalog', () => {
  const estate = () =>
    addForeignCatalog(estateOf().table('pg.s.t', COLUMNS, FOREIGN), 'pg', 'POSTGRESQL', {
      database: 'Shop',
    });

  const valuesIn = ({ of }) =>
    of(container({ catalog: 'pg' })).structuredProperties?.properties.map(
      ({ propertyUrn, values }) => `${propertyUrn.split(':').at(-1)}=${values[0].string}`,
    );

  test('is marked, after the definitions, and its tables lead from what they mirror', async () => {
    const published = await proposalsOfExport(estate(), {
      federation_structured_property_namespace: 'f',
      federation_connection_details: { pg_conn: { platform_instance: 'Main', env: 'qa' } },
    });
    const order = published.all.map(({ aspectName }) => aspectName);

    expect(valuesIn(published)).toEqual([
      'f.catalog_type=FOREIGN_CATALOG',
      'f.connection=pg_conn',
      'f.platform=postgres',
      'f.remote_database=Shop',
    ]);
    expect(published.having('propertyDefinition')).toHaveLength(4);
    expect(order.lastIndexOf('propertyDefinition')).toBeLessThan(
      order.indexOf('structuredProperties'),
    );
    expect(published.of(datasetUrn('pg.s.t')).upstreamLineage.upstreams).toMatchObject([
      { dataset: datasetUrn('Main.shop.s.t', 'postgres', 'QA'), type: 'COPY' },
    ]);
  });

  test('is not marked with a platform that the definition does not allow', async () => {
    const published = await proposalsOfExport(estate(), {
      federation_connection_details: { pg_conn: { platform: 'cockroachdb' } },
    });

    expect(valuesIn(published).join()).toMatch(/connection=pg_conn,[\w.]+remote_database/);
  });

  test('can be left unmarked', async () => {
    const published = await proposalsOfExport(estate(), {
      emit_federation_structured_properties: false,
    });

    expect([valuesIn(published), published.having('propertyDefinition')]).toEqual([undefined, []]);
  });
});

describe('a metric view', () => {
  const yaml = stringify({
    version: 1.1,
    source: 'c.s.orders',
    comment: 'Takings',
    materialization: { mode: 'relaxed' },
    dimensions: [{ name: 'Note', expr: 'source.note', comment: 'Why' }],
    measures: [
      { name: 'total', expr: 'sum(amount)', window: [{ order: 'Note', range: 'all' }] },
      { name: 'share', expr: 'MEASURE(TOTAL) / count(id)' },
    ],
  });

  const estate = () =>
    estateOf('c.s.orders').table('c.s.t', ['note string', 'total double', 'share double'], {
      type: 'METRIC_VIEW',
      view: yaml,
    });

  const mappingsOf = ({ upstreamLineage: { fineGrainedLineages = [] } }) =>
    fineGrainedLineages
      .map(({ upstreams, downstreams }) => `${upstreams}>${downstreams}`)
      .map((text) => text.replace(/urn:[^,]*,c\.s\.(\w+),PROD\),(\w+)\)/g, '$1.$2'))
      .sort();

  test('has its YAML, tagged fields, and edges between its measures', async () => {
    const view = (await proposalsOfExport(estate())).of(TABLE);

    expect(view).toMatchObject({
      subTypes: { typeNames: ['Metric View'] },
      viewProperties: { materialized: true, viewLanguage: 'YAML', viewLogic: yaml },
      datasetProperties: {
        description: 'Takings',
        customProperties: { 'metric_view.field.total.window.range': 'all' },
      },
      upstreamLineage: { upstreams: [{ dataset: datasetUrn('c.s.orders'), type: 'TRANSFORMED' }] },
    });
    expect(view.schemaMetadata.fields.map((field) => [field.description, tagsOf(field)])).toEqual([
      ['Why', ['Dimension']],
      [undefined, ['Measure', 'Window Measure']],
      [undefined, ['Measure']],
    ]);
    expect(mappingsOf(view)).toEqual([
      'orders.amount>t.total',
      'orders.id>t.share',
      'orders.note>t.note',
      't.total>t.share',
    ]);
  });

  test('has no mappings without column lineage', async () => {
    const { of } = await proposalsOfExport(estate(), { include_column_lineage: false });

    expect(mappingsOf(of(TABLE))).toEqual([]);
  });

  test('is a plain table with the flag off', async () => {
    const view = (await proposalsOfExport(estate(), { include_metric_views: false })).of(TABLE);

    expect([view.subTypes.typeNames, view.viewProperties]).toEqual([['Table'], undefined]);
  });
});

test('duplicates are marked with their group, keeper and role, until they are dismissed', async () => {
  const columns = ['order_id bigint', 'buyer_id bigint', 'total double', 'placed_at timestamp'];
  const estate = estateOf()
    .table('a.s.orders', columns)
    .table('b.s.orders', columns)
    .table('dev.s.orders', columns);

  const project = new Project().useExport({ publish_duplicates: true }, SINKS);
  const { of, having } = await proposalsOf(project, estate);
  const [{ group_id, gold_standard }] = await project.json('duplicates');

  expect(having('propertyDefinition')).toHaveLength(3);
  expect(having('structuredProperties')).toHaveLength(2);
  expect(of(datasetUrn('b.s.orders')).structuredProperties.properties).toEqual([
    {
      propertyUrn: 'urn:li:structuredProperty:lakemap.duplicate_group',
      values: [{ string: String(group_id) }],
    },
    {
      propertyUrn: 'urn:li:structuredProperty:lakemap.gold_standard',
      values: [{ string: gold_standard }],
    },
    {
      propertyUrn: 'urn:li:structuredProperty:lakemap.duplicate_role',
      values: [{ string: 'looks alike' }],
    },
  ]);

  await project.cli('dismiss', String(group_id), '--reason', 'Kept apart by law');

  expect((await proposalsOf(project)).having('structuredProperties')).toEqual([]);
});
