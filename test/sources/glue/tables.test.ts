import { describe, expect, test } from 'vitest';
import { numbered } from '../../support/estates.js';
import { awsError, glueTable, linkTable, OTHER, OWN, REGION } from '../../support/fake-aws.js';
import { codesOf, HERE, THERE, withGlue } from '../../support/glue.js';
import { glueSource, Project } from '../../support/project.js';
import { crashAfter } from '../../support/steps.js';

const DUMMY = ['col array<string>'];

async function harvestedTables(tables, keys = {}) {
  const { aws, project } = await withGlue(keys);
  aws.database('db', tables);

  return {
    aws,
    project,
    report: await project.harvest(),
    show: (name) => project.json('show', `${HERE}.db.${name}`),
  };
}

test('a table keeps its owner, times, parameters, location and partition keys', async () => {
  const { show } = await harvestedTables([
    glueTable('orders', [{ Name: 'id', Type: 'bigint', Comment: 'Key' }], {
      Location: 's3a://Lake/Orders/',
      Owner: 'etl',
      Description: 'All orders',
      CreateTime: 1_700_000_000.5,
      Parameters: { classification: 'parquet' },
      PartitionKeys: [
        { Name: 'region', Type: 'string' },
        { Name: 'day', Type: 'date' },
      ],
    }),
  ]);

  expect(await show('ORDERS')).toMatchObject({
    full_name: `${HERE}.db.orders`,
    table_type: 'EXTERNAL',
    format: 'PARQUET',
    owner: 'etl',
    comment: 'All orders',
    created_at: '2023-11-14T22:13:20.500Z',
    location: 's3://lake/Orders',
    properties: { classification: 'parquet' },
    columns: [{ name: 'id', comment: 'Key' }, { name: 'region' }, { name: 'day' }],
    partition_columns: ['region', 'day'],
    consumers: null,
    not_provided: expect.arrayContaining(['table_grants', 'table_lineage']),
  });
});

test('a table with only a name, and an empty database, are kept', async () => {
  const { aws, project } = await withGlue();
  aws
    .database('db', [
      { Name: 'bare' },
      { Name: 'keys', PartitionKeys: [{ Name: 'day' }] },
      { Name: '' },
    ])
    .database('empty');

  const report = await project.harvest();

  expect(report).toMatchObject({
    status: 'complete',
    counts: { schemas: 2, tables: 2, columns: 0 },
  });
  expect(codesOf(report)).toEqual(['columns_unknown', 'row_skipped']);
  expect(await project.json('show', `${HERE}.db.bare`)).toMatchObject({
    table_type: 'UNKNOWN',
    columns_known: false,
  });
  expect(aws.inputsOf('GetTables')).toHaveLength(2);
});

test("Spark's schema is read whole or in parts, with nested types, and never its placeholders", async () => {
  const fields = [
    { name: 'id', type: 'long', nullable: false, metadata: { comment: 'Key' } },
    {
      name: 'tags',
      type: {
        type: 'map',
        keyType: 'string',
        valueType: { type: 'array', elementType: 'integer' },
      },
    },
    { name: 'geo', type: { type: 'struct', fields: [{ name: 'a.b', type: 'decimal(9,6)' }] } },
  ];
  const schema = (value) => ({
    'spark.sql.sources.schema': value,
    'spark.sql.sources.schema.partCol.0': 'id',
  });

  const spark = glueTable('spark', DUMMY, {
    Parameters: schema(JSON.stringify({ type: 'struct', fields })),
  });
  Object.assign(spark.StorageDescriptor, {
    Location: 's3://lake/db/spark-__PLACEHOLDER__',
    SerdeInfo: { Parameters: { path: 's3://lake/real' } },
  });

  const { project, report, show } = await harvestedTables([
    spark,
    glueTable('no_fields', DUMMY, {
      Location: 's3://lake/x-__PLACEHOLDER__',
      Parameters: schema('{"type":"struct","fields":[]}'),
    }),
    glueTable('broken', DUMMY, { Location: 'shop.public.orders', Parameters: schema('{"type":') }),
  ]);

  expect(await project.columnsOf(`${HERE}.db.spark`)).toEqual([
    'id long',
    'tags map<string,array<integer>>',
    'geo struct<`a.b`:decimal(9,6)>',
  ]);
  expect(await show('spark')).toMatchObject({
    location: 's3://lake/real',
    partition_columns: ['id'],
  });

  for (const name of ['no_fields', 'broken']) {
    expect(await show(name)).toMatchObject({ columns_known: false, location: null });
  }
  expect(codesOf(report)).toEqual(['columns_unknown', 'schema_unreadable']);
});

test('views in plain SQL and in several dialects keep their text', async () => {
  const Representations = [{ Dialect: 'ATHENA', ViewOriginalText: 'SELECT 2' }];

  const { show } = await harvestedTables([
    glueTable('hive', undefined, { TableType: 'VIRTUAL_VIEW', ViewExpandedText: 'SELECT 1' }),
    glueTable('multi', undefined, { TableType: undefined, ViewDefinition: { Representations } }),
  ]);

  expect(await show('hive')).toMatchObject({ table_type: 'VIEW', view_definition: 'SELECT 1' });
  expect(await show('multi')).toMatchObject({ table_type: 'VIEW', view_definition: 'SELECT 2' });
});

describe('a view is joined to its table', () => {
  const SubObjects = [`arn:aws:glue:${REGION}:${OWN}:table/db/trips`];
  const athena = { Dialect: 'ATHENA', ViewOriginalText: 'SELECT km FROM "db"."trips"' };
  const redshift = { Dialect: 'REDSHIFT', ViewOriginalText: 'SELECT km FROM "ext_db"."trips";' };
  const stale = { Dialect: 'SPARK', ViewOriginalText: 'SELECT km FROM db.old', IsStale: true };

  const inDialects = (...Representations) => ({ ViewDefinition: { SubObjects, Representations } });

  const byTrino = (originalSql) => ({
    ViewOriginalText: `/* Presto Materialized View: ${btoa(JSON.stringify({ originalSql, catalog: 'iceberg', schema: 'db' }))} */`,
  });

  test.each([
    ["when Redshift's text comes first", inDialects(redshift, athena), ['km']],
    ["when Redshift's text is the only one", inDialects(redshift), ['km']],
    ['when a stale text comes first', inDialects(stale, athena), ['km']],
    ['when Glue gives no text', inDialects(), []],
    ['when Trino names its own catalog', byTrino('SELECT km FROM iceberg.db.trips'), ['km']],
  ])('%s', async (_, fields, columns) => {
    const { project } = await harvestedTables([
      glueTable('trips', ['km double']),
      glueTable('v', ['km double'], { TableType: 'VIRTUAL_VIEW', ...fields }),
    ]);

    expect(await project.flows()).toEqual([`${HERE}.db.trips -> ${HERE}.db.v`]);
    expect(await project.mappingsInto(`${HERE}.db.v`)).toEqual(
      columns.map((column) => `${HERE}.db.trips.${column}>${column}`),
    );
  });
});

test('patterns match database and database.table, and an unchanged catalog is not written again', async () => {
  const { project, report } = await harvestedTables([glueTable('keep'), glueTable('tmp_a')], {
    table_pattern: { deny: ['db\\.tmp_'] },
  });

  expect(await project.tableNames()).toEqual([`${HERE}.db.keep`]);
  expect(report.left_out).toMatchObject([{ message: '1 table excluded by the config' }]);

  await project.harvest();
  const { db } = await project.store();
  expect(
    await db.selectFrom('inventory').select('id').where('opened_run', '=', 2).execute(),
  ).toEqual([]);
});

describe('storage lineage', () => {
  const tables = [
    glueTable('files', ['id int'], { Location: 's3://lake/files/' }),
    glueTable('ice', ['id int'], {
      Location: 's3://lake/ice',
      Parameters: { table_type: 'iceberg' },
    }),
  ];

  test.each([
    [{}, []],
    [
      { emit_storage_lineage: true },
      [
        ['s3://lake/files', `${HERE}.db.files`, 1],
        ['iceberg:db.ice', `${HERE}.db.ice`, 1],
      ],
    ],
    [
      {
        emit_s3_lineage: true,
        glue_s3_lineage_direction: 'downstream',
        include_column_lineage: false,
      },
      [
        [`${HERE}.db.ice`, 'iceberg:db.ice', 0],
        [`${HERE}.db.files`, 's3://lake/files', 0],
      ],
    ],
  ])('with %j', async (keys, edges) => {
    const { project } = await harvestedTables(tables, keys);

    expect(
      (await project.json('lineage')).map(({ source, target, columns }) => [
        source,
        target,
        columns.length,
      ]),
    ).toEqual(edges);
  });
});

describe('resource links', () => {
  async function shared(keys = {}) {
    const { aws, project } = await withGlue(keys);

    aws.database('crm', [glueTable('leads', ['id int', 'name string'])], {
      account: OTHER,
      region: 'us-east-1',
    });
    aws.database('shared', [
      linkTable('link', OTHER, 'crm', 'leads', 'us-east-1'),
      linkTable('dangling', OTHER, 'crm', 'gone'),
    ]);

    return { aws, project };
  }

  test("get their columns from the owner's region, and keep them when that is denied", async () => {
    const { aws, project } = await shared();

    expect(codesOf(await project.harvest())).toEqual([
      'columns_unknown',
      'dangling_link',
      'dangling_link',
    ]);
    expect(await project.json('show', `${HERE}.shared.link`)).toMatchObject({
      columns: [{ name: 'id' }, { name: 'name' }],
      columns_from: `glue:us-east-1:${OTHER}.crm.leads`,
      sources: ['glue'],
    });
    expect(await project.columnsOf(`${HERE}.shared.dangling`)).toBeNull();

    aws.deny('GetTable');
    const { status, warnings } = await project.harvest();

    expect(status).toBe('complete');
    expect(warnings[0].message).toMatch(/earlier ones are kept. AWS denied glue:GetTable/);
    expect(await project.columnsOf(`${HERE}.shared.link`)).toEqual(['id int', 'name string']);
  });

  test("name the key when the owner's catalog is encrypted", async () => {
    const { aws, project } = await shared();

    aws.intercept = ({ operation }) =>
      operation === 'GetTable' ? awsError('GlueEncryptionException') : undefined;

    expect((await project.harvest()).warnings[0].message).toMatch(/allow kms:Decrypt/);
  });

  test('stay without columns, and cost no call, when that is switched off', async () => {
    const { aws, project } = await shared({ resolve_resource_link_schema: false });
    await project.harvest();

    expect(await project.columnsOf(`${HERE}.shared.link`)).toBeNull();
    expect(aws.inputsOf('GetTable')).toEqual([]);
    expect(await project.flows()).toHaveLength(2);
  });

  test("of a database keep the link's name and take the owner's stamp", async () => {
    const { aws, project } = await withGlue({
      platform_instance: 'ours',
      catalog_to_platform_instance: {
        [`arn:aws:glue:${REGION}:${OTHER}`]: { platform_instance: 'theirs', env: 'qa' },
      },
    });

    aws.database('crm', [glueTable('leads')], { account: OTHER });
    aws
      .database('renamed', [], { TargetDatabase: { CatalogId: OTHER, DatabaseName: 'crm' } })
      .database('own', [glueTable('t')]);
    await project.harvest();

    expect(await project.everyTable()).toMatchObject([
      { full_name: `${HERE}.own.t`, platform_instance: 'ours', env: null },
      {
        full_name: `${HERE}.renamed.leads`,
        platform_instance: 'theirs',
        env: 'QA',
        points_to: `${THERE}.crm.leads`,
      },
    ]);
    expect(await project.json('lineage')).toMatchObject([
      { kind: 'COPY', source: `${THERE}.crm.leads`, source_kind: 'missing' },
    ]);
  });

  test('that point at each other end', async () => {
    const { project } = await harvestedTables([
      linkTable('a', OWN, 'db', 'b'),
      linkTable('b', OWN, 'db', 'a'),
    ]);

    expect(await project.json('show', `${HERE}.db.a`)).toMatchObject({
      columns_known: false,
      aliases: [`${HERE}.db.b`],
    });
  });
});

describe('what could not be read', () => {
  async function threeDatabases(keys = {}) {
    const { aws, project } = await withGlue(keys);

    for (const name of ['a', 'a-b', 'c'])
      aws.database(
        name,
        numbered('t', 3).map((table) => glueTable(table)),
      );
    aws.pageSize = 2;

    return { aws, project };
  }

  test('a database refused half way keeps its tables, and --resume reads it and new ones alone', async () => {
    const { aws, project } = await threeDatabases();
    const { started_at } = await project.harvest();
    const before = await project.tableNames();

    aws
      .database(
        'a',
        ['new', 'newer', 'newest'].map((name) => glueTable(name)),
      )
      .database('a-b', [glueTable('t00000')]);
    aws.deny('GetTables', ({ DatabaseName, NextToken }) => DatabaseName === 'a' && NextToken);

    for (const _ of [1, 2]) {
      expect(await project.harvest()).toMatchObject({
        status: 'partial',
        unread: [{ catalog: HERE, schema: 'a', last_good_read: started_at }],
        warnings: [
          { message: expect.stringMatching(/the database glue:.*\.a .*Allow glue:GetTables/) },
        ],
      });
    }

    expect(await project.tableNames()).toEqual(
      before.filter((name) => !/a-b\.t0000[12]/.test(name)),
    );
    expect((await project.json('show', `${HERE}.a.t00000`)).unread).toHaveLength(1);
    expect((await project.json('show', `${HERE}.c.t00000`)).unread).toEqual([]);

    aws.database('d', [glueTable('t')]).intercept = () => undefined;
    aws.calls.length = 0;

    expect(await project.harvest(undefined, { resume: true })).toMatchObject({
      status: 'complete',
      counts: { tables: 8 },
    });
    expect(new Set(aws.inputsOf('GetTables').map((input) => input.DatabaseName))).toEqual(
      new Set(['a', 'd']),
    );
  });

  test('a database that is dropped goes, even one that was unread', async () => {
    const { aws, project } = await threeDatabases();
    await project.harvest();

    aws.intercept = ({ input }) =>
      input.DatabaseName === 'c' ? awsError('EntityNotFoundException') : undefined;
    expect(await project.harvest()).toMatchObject({ status: 'partial', counts: { tables: 9 } });

    aws.dropDatabase('c');
    expect(await project.harvest()).toMatchObject({
      status: 'complete',
      counts: { schemas: 2, tables: 6 },
    });
  });

  test('a crash costs the page in hand, and a token that has lapsed only its database', async () => {
    for (const lapses of [false, true]) {
      const { aws, project } = await threeDatabases({ extract_transforms: false });

      await project.harvest(undefined, { onCommit: crashAfter(7, 'readInventory') });

      let refusals = Number(lapses);
      aws.intercept = ({ input }) =>
        input.NextToken && refusals-- > 0 ? awsError('InvalidInputException') : undefined;

      expect(await project.harvest()).toMatchObject({
        status: 'complete',
        resumed: true,
        counts: { tables: 9 },
      });
      expect(aws.inputsOf('GetTables')).toHaveLength(lapses ? 8 : 6);
    }
  });

  test('a list that never ends is unread', async () => {
    const { aws, project } = await threeDatabases();
    aws.intercept = ({ input }) =>
      input.DatabaseName === 'c' ? { reply: { NextToken: 'again' } } : undefined;

    expect(await project.harvest()).toMatchObject({ status: 'partial', unread: [{ schema: 'c' }] });
  });
});

test('two configs with no name that reach two accounts build one map', async () => {
  const { aws } = await withGlue();
  const project = new Project().configure({ sources: [{ ...glueSource(aws), name: undefined }] });

  aws.database('db', [glueTable('ours')]).database('db', [glueTable('theirs')], { account: OTHER });
  await project.harvest();

  aws.intercept = ({ operation }) =>
    operation === 'GetDatabases'
      ? { reply: { DatabaseList: [{ Name: 'db', CatalogId: OTHER }] } }
      : undefined;

  expect((await project.harvest()).status).toBe('complete');
  expect(await project.tableNames()).toEqual([`${HERE}.db.ours`, `${THERE}.db.theirs`]);
});

describe('configs with no name', () => {
  async function unnamed() {
    const { aws, project } = await withGlue();
    const CodeGenConfigurationNodes = {
      in: { CatalogSource: { Database: 'db', Table: 'a' } },
      out: { CatalogTarget: { Inputs: ['in'], Database: 'db', Table: 'b' } },
    };

    aws
      .database('db', [glueTable('a'), glueTable('b')])
      .database('x', [glueTable('t')], { account: OTHER });
    aws.jobs = [{ Name: 'copy', CodeGenConfigurationNodes }];

    const harvest = (keys = {}, options = {}) =>
      project
        .configure({ sources: [{ ...glueSource(aws, keys), name: undefined }] })
        .harvest(undefined, options);

    const signInToOther = () => {
      aws.intercept = ({ operation }) =>
        operation === 'GetDatabases'
          ? { reply: { DatabaseList: [{ Name: 'x', CatalogId: OTHER }] } }
          : undefined;
    };

    return { aws, project, harvest, signInToOther };
  }

  test('switch off only their own jobs', async () => {
    const { aws, project, harvest, signInToOther } = await unnamed();
    await harvest();

    signInToOther();
    await harvest({ extract_transforms: false });
    expect(await project.flows()).toEqual([`${HERE}.db.a -> ${HERE}.db.b`]);

    aws.intercept = () => undefined;
    await harvest({ extract_transforms: false });
    expect(await project.flows()).toEqual([]);
  });

  test("are not partial for each other's databases", async () => {
    const { aws, harvest, signInToOther } = await unnamed();

    aws.deny('GetTables');
    expect((await harvest()).status).toBe('partial');

    signInToOther();
    expect(await harvest()).toMatchObject({ status: 'complete', unread: [], warnings: [] });
  });

  test('hold back a catalog that is no longer shared, until removals are accepted', async () => {
    const { project, harvest } = await unnamed();
    await harvest({ include_shared_databases: true });

    expect(await harvest()).toMatchObject({ status: 'partial', unread: [{ catalog: THERE }] });
    expect((await harvest({}, { acceptRemovals: true })).status).toBe('complete');
    expect(await project.tableNames()).toEqual([`${HERE}.db.a`, `${HERE}.db.b`]);
  });
});

test('a table whose entry is skipped stays as it was, with its profile', async () => {
  const table = (columns) => glueTable('a', columns, { Parameters: { numRows: '5' } });
  const { aws, project, show } = await harvestedTables([table(['id int'])], {
    profiling: { enabled: true, row_count: 'numRows' },
  });

  aws.database('db', [table(['new int', { Type: 'int' }])]);
  const report = await project.harvest();

  expect(report.status).toBe('complete');
  expect(codesOf(report)).toContain('row_skipped');
  expect(await show('a')).toMatchObject({
    columns: [{ name: 'id' }],
    profiles: [{ row_count: 5 }],
  });
});

test('links that the config has since ignored do not trip the fail-safe', async () => {
  const { aws, project } = await withGlue();

  aws
    .database(
      'crm',
      numbered('t', 5).map((name) => glueTable(name)),
      { account: OTHER },
    )
    .database('linked', [], { TargetDatabase: { CatalogId: OTHER, DatabaseName: 'crm' } })
    .database('own', [glueTable('t')]);
  await project.harvest();

  expect((await project.useGlue(aws, { ignore_resource_links: true }).harvest()).status).toBe(
    'complete',
  );
  expect(await project.tableNames()).toEqual([`${HERE}.own.t`]);
});
