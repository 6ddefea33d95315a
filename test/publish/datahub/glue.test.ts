import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FakeAws, glueTable, OTHER, OWN, REGION } from '../../support/fake-aws.js';
import { FakeGms } from '../../support/fake-gms.js';
import { codesOf, dataflow } from '../../support/glue.js';
import { glueSource, Project } from '../../support/project.js';
import { storeText } from '../../support/scenario.js';

const dataset = (name, platform = 'glue', env = 'PROD') =>
  `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},${env})`;

const ORDERS = dataset('sales.orders');
const arnOf = (account) => `arn:aws:glue:${REGION}:${account}`;

/** A recipe over a fake AWS, with a fake DataHub for its sink. */
async function withRecipe(keys = {}) {
  const [aws, gms] = [await FakeAws.start(), await FakeGms.start()];
  const project = new Project().configure({
    pipeline_name: 'lake',
    source: { type: 'glue', config: { ...aws.keys, ...keys } },
    sink: gms.sink(),
  });

  const run = async () => ({ harvest: await project.harvest(), sink: await project.publish() });

  return { aws, gms, project, run };
}

const upstreamsOf = (gms, urn) =>
  gms.aspect(urn, 'upstreamLineage')?.upstreams.map((edge) => edge.dataset);

const pathsOf = (gms, urn) =>
  gms.aspect(urn, 'schemaMetadata')?.fields.map(({ fieldPath }) => fieldPath);

const columnOf = (field) => /,([^,]*)\)$/.exec(field)[1];

const mappingsOf = (gms, urn) =>
  gms
    .aspect(urn, 'upstreamLineage')
    .fineGrainedLineages.map(
      ({ upstreams, downstreams }) => `${upstreams.map(columnOf)}>${downstreams.map(columnOf)}`,
    );

describe('tables', () => {
  test("a table's storage is printed as Python prints it, and its own account is in its ARN", async () => {
    const { aws, gms, run } = await withRecipe();

    aws.database('sales', [
      {
        Name: 'orders',
        CatalogId: OTHER,
        CreateTime: 1000,
        UpdateTime: 2000,
        Parameters: { classification: 'csv' },
        StorageDescriptor: {
          Location: '',
          Compressed: false,
          NumberOfBuckets: -1,
          SortColumns: [{ SortOrder: 1, Column: 'id' }],
          SerdeInfo: { Parameters: { delim: '\t', quote: "'" }, SerializationLibrary: 'Lazy' },
        },
      },
    ]);
    await run();

    expect(gms.aspect(ORDERS, 'datasetProperties')).toEqual({
      name: 'orders',
      qualifiedName: `${arnOf(OTHER)}:table/sales/orders`,
      created: { time: 1_000_000 },
      lastModified: { time: 2_000_000 },
      tags: [],
      customProperties: {
        classification: 'csv',
        Location: '',
        Compressed: 'False',
        NumberOfBuckets: '-1',
        SortColumns: "[{'Column': 'id', 'SortOrder': 1}]",
        SerdeInfo: `{'SerializationLibrary': 'Lazy', 'Parameters': {'delim': '\\t', 'quote': "'"}}`,
      },
    });
    expect(gms.rows(ORDERS, 'operation').map((row) => row.operationType)).toEqual([
      'CREATE',
      'UPDATE',
    ]);
  });

  test('the platform, the instance and the environment shape the URNs, and the first domain wins', async () => {
    const { aws, gms, run } = await withRecipe({
      platform: 'athena',
      platform_instance: 'Eu',
      env: 'dev',
      domain: {
        'urn:li:domain:billing': { allow: ['sales.orders'] },
        'urn:li:domain:all': { allow: ['sales'] },
      },
    });

    aws.database('sales', [glueTable('orders')]);
    await run();

    const orders = dataset('Eu.sales.orders', 'athena', 'DEV');
    const { container } = gms.aspect(orders, 'container');

    expect(gms.aspect(orders, 'domains')).toEqual({ domains: ['urn:li:domain:billing'] });
    expect(gms.aspect(container, 'domains')).toEqual({ domains: ['urn:li:domain:all'] });
    expect(gms.aspect(container, 'containerProperties').customProperties).toEqual({
      platform: 'athena',
      instance: 'Eu',
      env: 'DEV',
      database: 'sales',
    });
  });

  test.each([
    [false, ['[version=2.0].[type=struct].[type=array].[type=string].col']],
    [true, ['[version=2.0].[type=long].id', '[version=2.0].[type=null].extras']],
  ])("Delta's fields have DataHub's paths, with its schema read: %s", async (isRead, paths) => {
    const { aws, gms, run } = await withRecipe({ extract_delta_schema_from_parameters: isRead });
    const fields = [
      { name: 'id', type: 'long' },
      { name: 'extras', type: { type: 'map', keyType: 'string', valueType: 'string' } },
    ];

    const Parameters = {
      'spark.sql.sources.provider': 'delta',
      'spark.sql.sources.schema': JSON.stringify({ type: 'struct', fields }),
    };

    aws.database('sales', [glueTable('orders', ['col array<string>'], { Parameters })]);
    await run();

    expect(pathsOf(gms, ORDERS)).toEqual(paths);
  });

  test("a table has S3's tags and Lake Formation's, and an inherited one says from where", async () => {
    const { aws, gms, run } = await withRecipe({
      use_s3_bucket_tags: true,
      extract_lakeformation_tags: true,
      propagate_lakeformation_tags: true,
    });

    aws.database('sales', [glueTable('orders', ['id int'], { Location: 's3://lake/orders' })]);
    aws.tags.set('lake', { cost: 'low' });
    aws.tags.set('sales', { LFTagOnDatabase: [{ TagKey: 'team', TagValues: ['crm'] }] });
    aws.tags.set('sales.orders', { LFTagsOnTable: [{ TagKey: 'tier', TagValues: ['1'] }] });
    await run();

    const { container } = gms.aspect(ORDERS, 'container');
    const origins = ({ tags }) =>
      Object.fromEntries(tags.map((each) => [each.tag, each.attribution?.sourceDetail.origin]));

    expect(origins(gms.aspect(ORDERS, 'globalTags'))).toStrictEqual({
      'urn:li:tag:cost:low': undefined,
      'urn:li:tag:tier:1': undefined,
      'urn:li:tag:team:crm': container,
    });
    expect(origins(gms.aspect(ORDERS, 'schemaMetadata').fields[0].globalTags)).toEqual({
      'urn:li:tag:tier:1': ORDERS,
      'urn:li:tag:team:crm': container,
    });
    expect(gms.aspect('urn:li:tag:team:crm', 'tagKey')).toEqual({ name: 'team:crm' });
  });

  test("a column's parameters are defined, and then set on its field", async () => {
    const { aws, gms, run } = await withRecipe({ extract_column_parameters: true });

    aws.database('sales', [
      glueTable('orders', [{ Name: 'id', Type: 'int', Parameters: { 'pii level': '2' } }]),
    ]);

    const { sink } = await run();
    const propertyUrn = 'urn:li:structuredProperty:io.datahubproject.glue.column.pii_level';
    const field = `urn:li:schemaField:(${ORDERS},[version=2.0].[type=int].id)`;

    expect(sink.refused).toBe(0);
    expect(gms.aspect(propertyUrn, 'propertyDefinition').displayName).toBe('pii level');
    expect(gms.aspect(field, 'structuredProperties').properties).toEqual([
      { propertyUrn, values: [{ string: '2' }] },
    ]);
  });

  test('each partition has a profile, named by all of its keys, and sent again only if it changes', async () => {
    const { aws, gms, run } = await withRecipe({ profiling: { enabled: true, row_count: 'rows' } });
    const PartitionKeys = ['year', 'area'].map((Name) => ({ Name, Type: 'string' }));
    const partitions = (inAsia) => [
      { Values: ['2024', 'eu'], Parameters: { rows: '5' } },
      { Values: ['2024', 'asia'], Parameters: { rows: inAsia } },
    ];

    aws.database('sales', [glueTable('orders', ['id int'], { PartitionKeys })]);

    for (const inAsia of ['7', '8.5']) {
      aws.partitions.set('sales.orders', partitions(inAsia));
      await run();
    }

    const rows = gms.rows(ORDERS, 'datasetProfile');

    expect(rows.map((row) => `${row.partitionSpec.partition} ${row.rowCount}`).sort()).toEqual([
      "{'year': '2024', 'area': 'asia'} 7",
      "{'year': '2024', 'area': 'asia'} 8",
      "{'year': '2024', 'area': 'eu'} 5",
    ]);
  });
});

describe('identity', () => {
  test('one catalog read under two instances is two datasets, each with lineage of its own', async () => {
    const [aws, gms] = [await FakeAws.start(), await FakeGms.start()];
    const Parameters = { table_type: 'ICEBERG' };

    aws.database('sales', [
      glueTable('orders', ['id int'], { Location: 's3://lake/orders', Parameters }),
      glueTable('recent', ['id int'], {
        TableType: 'VIRTUAL_VIEW',
        ViewOriginalText: 'SELECT id FROM orders',
      }),
    ]);

    const project = new Project().configure({
      sources: ['a', 'b'].map((platform_instance) =>
        glueSource(aws, { platform_instance, emit_storage_lineage: true }, platform_instance),
      ),
      sinks: [gms.sink()],
    });

    await project.harvest();
    await project.publish();

    for (const instance of ['a', 'b']) {
      const orders = dataset(`${instance}.sales.orders`);

      expect(upstreamsOf(gms, orders)).toEqual([dataset(`${instance}.sales.orders`, 'iceberg')]);
      expect(upstreamsOf(gms, dataset(`${instance}.sales.recent`))).toEqual([orders]);
    }
  });

  test("a link leads from its owner's dataset, as catalog_to_platform_instance names that", async () => {
    const { aws, gms, run } = await withRecipe({
      platform_instance: 'mine',
      catalog_to_platform_instance: { [arnOf(OTHER)]: { platform_instance: 'theirs', env: 'QA' } },
    });
    const link = (Name, Region) => ({
      Name,
      TargetTable: { CatalogId: OTHER, DatabaseName: 'crm', Name, Region },
    });

    aws.database('crm', [glueTable('near')], { account: OTHER });
    aws.database('sales', [link('near'), link('far', 'us-east-1')]);
    await run();

    for (const name of ['near', 'far']) {
      expect(upstreamsOf(gms, dataset(`mine.sales.${name}`))).toEqual([
        dataset(`theirs.crm.${name}`, 'glue', 'QA'),
      ]);
    }
    expect(pathsOf(gms, dataset('mine.sales.near'))).toEqual(['[version=2.0].[type=long].id']);
  });

  test.each([true, false])(
    'a database link has edges only from an owner that is read: %s',
    async (include_shared_databases) => {
      const { aws, gms, run } = await withRecipe({ include_shared_databases });

      aws.database('crm', [glueTable('orders')], { account: OTHER });
      aws.database('sales', [], { TargetDatabase: { CatalogId: OTHER, DatabaseName: 'crm' } });
      await run();

      expect(pathsOf(gms, ORDERS)).toHaveLength(1);
      expect(upstreamsOf(gms, ORDERS)).toEqual(
        include_shared_databases ? [dataset('crm.orders')] : undefined,
      );
    },
  );

  test('of two catalogs that give one URN the first keeps it, with a warning', async () => {
    const { aws, gms, run } = await withRecipe({ include_shared_databases: true });

    aws.database('sales', [glueTable('orders')]);
    aws.database('sales', [glueTable('orders'), glueTable('refunds')], { account: OTHER });

    expect(codesOf((await run()).sink)).toEqual(['urn_taken']);
    expect(gms.aspect(ORDERS, 'datasetProperties').qualifiedName).toContain(OWN);
    expect(gms.aspect(dataset('sales.refunds'), 'status')).toEqual({ removed: false });
    expect((await run()).sink.sent).toBe(0);
  });
});

describe('lineage', () => {
  const FOLDER = dataset('lake/orders', 's3');
  const stored = (name, columns, Location = 's3://lake/orders/') =>
    glueTable(name, columns, { Location });

  test('downstream, every table on a folder leads into it', async () => {
    const { aws, gms, run } = await withRecipe({
      emit_storage_lineage: true,
      glue_storage_lineage_direction: 'downstream',
    });

    aws.database('sales', [stored('orders'), stored('again', undefined, 's3a://lake/orders')]);
    await run();

    expect(upstreamsOf(gms, FOLDER)).toEqual([dataset('sales.again'), ORDERS]);
    expect(upstreamsOf(gms, ORDERS)).toBeUndefined();
    expect(gms.aspect(FOLDER, 'status')).toBeUndefined();
  });

  test('columns are paired with those that DataHub has for the files, and still when it is down', async () => {
    const { aws, gms, project, run } = await withRecipe({ emit_storage_lineage: true });

    aws.database('sales', [stored('orders', ['userid int', 'at struct<x:int>', 'day date'])]);
    await run();

    expect(mappingsOf(gms, ORDERS)).toEqual(['userid>userid', 'at>at', 'at.x>at.x', 'day>day']);

    gms.put(FOLDER, 'schemaMetadata', { fields: [{ fieldPath: 'userId' }] });
    await run();

    expect(mappingsOf(gms, ORDERS)).toEqual(['userId>userid']);

    gms.isDown = true;
    expect(codesOf(await project.harvest())).toContain('backfill_unavailable');

    gms.isDown = false;
    expect((await project.publish()).sent).toBe(0);
  });

  test("a view's edge has its query, and says how each column is made", async () => {
    const { aws, gms, run } = await withRecipe();
    const ViewOriginalText = 'SELECT o.id AS key, round(total, 2) AS total FROM orders o';

    aws.database('sales', [
      glueTable('orders', ['id int', 'total double']),
      glueTable('v', ['key int', 'total double'], { TableType: 'VIRTUAL_VIEW', ViewOriginalText }),
    ]);
    await run();

    const { upstreams, fineGrainedLineages } = gms.aspect(dataset('sales.v'), 'upstreamLineage');

    expect(gms.aspect(upstreams[0].query, 'queryProperties').statement.value).toBe(
      ViewOriginalText,
    );
    expect(fineGrainedLineages.map((each) => each.transformOperation).sort()).toEqual([
      'COPY: `o`.`id` AS `key`',
      'SQL: round(total, 2) AS total',
    ]);
  });
});

describe('jobs', () => {
  const step = (id) => `urn:li:dataJob:(urn:li:dataFlow:(glue,load,PROD),${id})`;
  const SCRIPT = 'connect({"password_prod": "hunter2", "user": "etl"})';

  const VISUAL = {
    a: { S3CatalogSource: { Name: 'a', Database: 'sales', Table: 'orders' } },
    b: { Filter: { Name: 'b', Inputs: ['a'] } },
    c: { S3DirectTarget: { Name: 'c', Inputs: ['b'], Path: 's3://out/all/' } },
  };

  function addJob(aws, { graph, ...more } = {}) {
    aws.database('sales', [glueTable('orders')]);
    aws.jobs = [{ Name: 'load', Command: { ScriptLocation: 's3://code/load.py' }, ...more }];
    aws.objects.set('code/load.py', SCRIPT);
    if (graph) aws.graphs.set(SCRIPT, graph);
  }

  const catalogNode = { database: '"sales"', table_name: '"orders"' };
  const fileNode = { connection_type: '"s3"', connection_options: '{"path": "s3://out/f.csv"}' };

  test('a transform is a step, between datasets that are named as DataHub names them', async () => {
    const { aws, gms, run } = await withRecipe({
      target_platform_configs: { postgres: { platform_instance: 'pg', env: 'QA' } },
    });
    const jdbcNode = {
      connection_type: '"postgresql"',
      connection_options: '{"url": "jdbc:postgresql://db/Shop", "dbtable": "Users"}',
    };

    addJob(aws, { graph: dataflow([jdbcNode], [catalogNode, fileNode]) });
    await run();

    expect(gms.aspect(step('Join-Join0'), 'dataJobInputOutput')).toEqual({
      inputDatasets: [dataset('pg.Shop.public.Users', 'postgres', 'QA')],
      outputDatasets: [ORDERS, dataset('out/f_csv', 's3')],
      inputDatajobs: [],
    });
    expect(upstreamsOf(gms, ORDERS)).toBeUndefined();
  });

  test('a copy with no transform has lineage too', async () => {
    const { aws, gms, run } = await withRecipe();
    const graph = dataflow([catalogNode], [fileNode]);

    graph.DagEdges = [{ Source: 'DataSource0', Target: 'DataSink0' }];
    addJob(aws, { graph });
    await run();

    expect(gms.aspect(step('load'), 'dataJobInputOutput')).toMatchObject({
      inputDatasets: [ORDERS],
      outputDatasets: [dataset('out/f_csv', 's3')],
    });
  });

  test('a visual job whose script has no graph is one step, with its ends and its masked script', async () => {
    const { aws, gms, run } = await withRecipe();

    addJob(aws, { CodeGenConfigurationNodes: VISUAL });
    await run();

    expect(gms.aspect(step('load'), 'dataJobInputOutput')).toMatchObject({
      inputDatasets: [ORDERS],
      outputDatasets: [dataset('out/all', 's3')],
    });
    expect(gms.aspect(step('load'), 'dataTransformLogic').transforms[0].queryStatement.value).toBe(
      'connect({"password_prod": "*****", "user": "etl"})',
    );
  });

  test('a visual job keeps its lineage, and can change, while its script is refused', async () => {
    const { aws, gms, run } = await withRecipe();

    addJob(aws, { CodeGenConfigurationNodes: VISUAL });
    await run();

    aws.deny('GetObject');
    aws.jobs[0].CodeGenConfigurationNodes = { b: VISUAL.b, c: VISUAL.c };

    expect(codesOf((await run()).harvest)).toEqual(['job_script_unread']);
    expect(gms.aspect(step('load'), 'dataJobInputOutput')).toMatchObject({
      inputDatasets: [],
      outputDatasets: [dataset('out/all', 's3')],
    });
  });

  test.each([{ store_job_scripts: false }, { store_sql: false }, { mask_sql_literals: true }])(
    'no script is stored with %o',
    async (keys) => {
      const { aws, gms, project, run } = await withRecipe(keys);

      addJob(aws);
      await run();

      expect(gms.aspect(step('load'), 'dataJobInfo').name).toBe('load');
      expect(gms.aspect(step('load'), 'dataTransformLogic')).toBeUndefined();
      expect(await storeText(project)).not.toContain('password_prod');
    },
  );
});

describe('a second run', () => {
  test('sends nothing where nothing has changed', async () => {
    const { aws, gms, run } = await withRecipe({
      emit_storage_lineage: true,
      extract_column_parameters: true,
      profiling: { enabled: true, row_count: 'rows' },
    });

    aws.jobs = [{ Name: 'load' }];
    aws.database('sales', [
      glueTable('orders', [{ Name: 'id', Type: 'int', Parameters: { a: '1' } }], {
        Location: 's3://lake/orders',
        Parameters: { rows: '3' },
        CreateTime: 1000,
      }),
      glueTable('v', ['id int'], {
        TableType: 'VIRTUAL_VIEW',
        ViewOriginalText: 'SELECT id FROM orders',
      }),
    ]);

    // The database, two datasets, a query, a definition, a field, a profile, a flow and its step.
    expect((await run()).sink.sent).toBe(9);
    gms.takeWrites();

    expect((await run()).sink).toMatchObject({ sent: 0, unchanged: 9 });
    expect(gms.takeWrites()).toEqual([]);
  });

  test.each([true, false])(
    'soft-deletes a dropped table only with stateful ingestion: %s',
    async (enabled) => {
      const { aws, gms, run } = await withRecipe({ stateful_ingestion: { enabled } });

      aws.database('sales', [glueTable('orders'), glueTable('kept')]);
      await run();

      aws.database('sales', [glueTable('kept')]);
      await run();

      expect(gms.aspect(ORDERS, 'status')).toEqual({ removed: enabled });
      expect(gms.aspect(dataset('sales.kept'), 'status')).toEqual({ removed: false });
    },
  );
});

test("an export's Glue files are published as a Glue source's replies are", async () => {
  const project = new Project().useExport(
    {},
    { sinks: [{ type: 'file', config: { filename: 'out.json' } }] },
  );
  const folder = join(project.exportFolder, 'glue', REGION);
  const owned = { CatalogId: OWN, DatabaseName: 'sales' };

  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'databases.json'),
    JSON.stringify({ DatabaseList: [{ Name: 'sales', CatalogId: OWN }] }),
  );
  writeFileSync(
    join(folder, 'sales.json'),
    JSON.stringify({ TableList: [glueTable('orders', ['id int'], owned)] }),
  );

  await project.harvest();
  await project.publish();

  const proposals = JSON.parse(readFileSync(join(project.folder, 'out.json'), 'utf8'));
  const schema = proposals.find(({ aspectName }) => aspectName === 'schemaMetadata');

  expect(schema.entityUrn).toBe(ORDERS);
  expect(schema.aspect.json.fields[0].fieldPath).toBe('[version=2.0].[type=int].id');
});
