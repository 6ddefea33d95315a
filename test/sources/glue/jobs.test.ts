import { describe, expect, test } from 'vitest';
import { datasetName } from '../../../src/model/names.js';
import { datasetIn, parseJdbcUrl } from '../../../src/sources/glue/jobs/jdbc.js';
import { parseLiteral } from '../../../src/sources/glue/jobs/python-literal.js';
import { awsError, glueTable, OTHER, OWN, REGION } from '../../support/fake-aws.js';
import { codesOf, dataflow, HERE, THERE, withGlue } from '../../support/glue.js';
import { storeText } from '../../support/scenario.js';

const inCatalog = (table) => ({ database: '"db"', table_name: `'${table}'` });

async function withScriptJob(graph, keys = {}) {
  const { aws, project } = await withGlue(keys);
  const script = 'connect("db", "admin", "script-marker")';

  aws.database('db', [glueTable('a'), glueTable('b', undefined, { Location: 's3://lake/b' })]);
  aws.jobs = [
    {
      Name: 'load',
      Command: { ScriptLocation: 's3://code/my job.py' },
      DefaultArguments: { '--pw': 'argument-marker' },
    },
  ];
  aws.objects.set('code/my job.py', script);
  if (graph) aws.graphs.set(script, graph);

  return { aws, project };
}

test('a visual job joins each source to the sinks that it reaches, and needs no script', async () => {
  const { aws, project } = await withGlue();
  const redshift = {
    Connection: { Value: 'dw' },
    Schema: { Value: 'mart' },
    Table: { Value: 'facts' },
  };

  const CodeGenConfigurationNodes = {
    a: { S3CatalogSource: { Database: 'db', Table: 'a' } },
    files: { S3CsvSource: { Paths: ['s3://in/one/', 's3://in/two/day=1'] } },
    shop: {
      DirectJDBCSource: {
        Database: 'shop',
        Table: 'orders',
        ConnectionName: 'pg',
        ConnectionType: 'postgresql',
      },
    },
    stream: { DirectKafkaSource: {} },
    sql: { SparkSQL: { Inputs: ['a', 'files', 'stream'], SqlQuery: 'select 1' } },
    out: { S3DirectTarget: { Inputs: ['sql'], Path: 's3a://lake/b/' } },
    dw: { AmazonRedshiftTarget: { Inputs: ['shop'], Data: redshift } },
  };

  aws.database('db', [glueTable('a'), glueTable('b', undefined, { Location: 's3://lake/b' })]);
  aws.connections.set('dw', 'jdbc:redshift://host:5439/warehouse');
  aws.jobs = ['one', 'two'].map((Name) => ({
    Name,
    CodeGenConfigurationNodes,
    Command: { ScriptLocation: 's3://code/x.py' },
  }));
  aws.pageSize = 1;

  expect((await project.harvest()).warnings).toMatchObject([{ code: 'job_end_unknown', count: 2 }]);
  expect(await project.flows()).toEqual([
    `${HERE}.db.a -> ${HERE}.db.b`,
    `s3://in/one -> ${HERE}.db.b`,
    `s3://in/two -> ${HERE}.db.b`,
    'postgres:shop.public.orders -> redshift:warehouse.mart.facts',
  ]);
  expect((await project.json('lineage'))[0]).toMatchObject({
    kind: 'TRANSFORMED',
    jobs: ['one', 'two'],
    origins: ['job'],
  });
  expect(aws.inputsOf('GetObject')).toEqual([]);
  expect(aws.inputsOf('GetConnection')).toEqual(
    ['dw', 'pg'].map((Name) => ({ Name, HidePassword: true })),
  );

  aws.jobs = [];
  await project.harvest();
  expect(await project.flows()).toEqual([]);
});

test.each([
  [
    {
      DynamoDBELTConnectorSource: {
        ConnectionOptions: { DynamodbTableArn: `arn:aws:dynamodb:us-east-2:${OTHER}:table/Trips` },
      },
    },
    `dynamodb:${OTHER}.us-east-2.Trips`,
  ],
  [{ DirectKinesisSource: { StreamingOptions: { StreamName: 'clicks' } } }, 'kinesis:clicks'],
  [{ DirectKafkaSource: { StreamingOptions: { Assign: '{"orders": [0, 1]}' } } }, 'kafka:orders'],
  [
    {
      AthenaConnectorSource: {
        ConnectionType: 'marketplace.athena',
        SchemaName: 'logs',
        ConnectionTable: 'all',
      },
    },
    'athena:logs.all',
  ],
  [
    {
      ConnectorDataSource: {
        ConnectionType: 'mongodb',
        Data: { database: 'shop', collection: 'carts' },
      },
    },
    'mongodb:shop.carts',
  ],
  [
    {
      ConnectorDataSource: {
        ConnectionType: 'azuresql',
        Data: { connectionName: 'crm', dbtable: 'dbo.Orders' },
      },
    },
    'mssql:crm.dbo.orders',
  ],
  [{ DynamoDBCatalogSource: { Database: 'db', Table: 'a' } }, `${HERE}.db.a`],
])('the visual node %j reads %s', async (source, dataset) => {
  const { aws, project } = await withGlue();
  const out = { S3CatalogTarget: { Inputs: ['source'], Database: 'db', Table: 'b' } };

  aws.database('db', [glueTable('a'), glueTable('b')]);
  aws.jobs = [{ Name: 'load', CodeGenConfigurationNodes: { source, out } }];

  expect((await project.harvest()).warnings).toEqual([]);
  expect(await project.flows()).toEqual([`${dataset} -> ${HERE}.db.b`]);
});

test("a script's DynamoDB table is in the job's own account and region", async () => {
  const source = {
    connection_type: '"dynamodb"',
    connection_options: '{"dynamodb.input.tableName": "Trips"}',
  };
  const { project } = await withScriptJob(dataflow([source], [inCatalog('b')]));
  await project.harvest();

  expect(await project.flows()).toEqual([`dynamodb:${OWN}.${REGION}.Trips -> ${HERE}.db.b`]);
});

test('a script job has catalog, S3 and JDBC ends, and none of its passwords is stored', async () => {
  const jdbc = (options) => ({ connection_type: '"postgresql"', connection_options: options });

  const { aws, project } = await withScriptJob(
    dataflow(
      [
        inCatalog('a'),
        {
          connection_type: '"s3"',
          connection_options: "{'paths': ['s3://in/x', prefix + '/y'], 'recurse': True}",
        },
        jdbc(
          '{"url": "jdbc:postgresql://h:5432/shop?password=url-marker", "user": args["u"], "password": "option-marker", "dbtable": "sales.orders"}',
        ),
        jdbc('{"connectionName": "crm", "dbtable": "leads"}'),
        jdbc('{"connectionName": "crm", "query": "select * from leads"}'),
        { database: "args['db']", table_name: '"a"' },
      ],
      [inCatalog('b')],
    ),
    { target_platform_configs: { mssql: { platform_instance: 'prod' } } },
  );

  const serde = {
    Parameters: { url: 'jdbc:mysql://admin:serde-marker@h/db', password: 'table-marker' },
  };

  aws.connections.set(
    'crm',
    'jdbc:sqlserver://h:1433;password={a;connection-marker};databaseName=crm',
  );
  aws.database('other', [
    { Name: 'jdbc', StorageDescriptor: { SerdeInfo: serde, Columns: [{ Name: 'id' }] } },
  ]);

  expect((await project.harvest()).warnings).toMatchObject([{ code: 'job_end_unknown', count: 1 }]);
  expect((await project.json('lineage')).map(({ source }) => source)).toEqual([
    `${HERE}.db.a`,
    'mssql:prod.crm.dbo.leads',
    'postgres:shop.sales.orders',
    's3://in/x',
  ]);
  expect(await storeText(project)).not.toContain('marker');
});

test('a script that Glue cannot parse costs a warning, which does not quote it', async () => {
  const { project } = await withScriptJob();
  const report = await project.harvest();

  expect([report.status, ...codesOf(report)]).toEqual(['complete', 'job_without_graph']);
  expect(await storeText(project)).not.toContain('marker');
});

test.each([
  ['GetObject', awsError('AccessDenied'), 'complete', /Allow s3:GetObject/],
  ['GetObject', awsError('KMS.DisabledException'), 'complete', /^The job load .*KMS.Disabled/],
  ['GetObject', awsError('InvalidBucketName'), 'complete', /^The job load .*InvalidBucketName/],
  ['GetObject', awsError('InvalidRequest'), 'complete', /^The job load .*InvalidRequest/],
  [
    'GetDataflowGraph',
    { ...awsError('InternalServiceException'), status: 500 },
    'partial',
    /GetDataflowGraph failed with HTTP 500/,
  ],
  [
    'GetJobs',
    awsError('AccessDeniedException'),
    'partial',
    /Allow glue:GetJobs.*extract_transforms: false/,
  ],
])('when %s fails, the earlier lineage stays', async (failing, fault, status, message) => {
  const { aws, project } = await withScriptJob(dataflow([inCatalog('a')], [inCatalog('b')]));
  await project.harvest();

  aws.intercept = ({ operation }) => (operation === failing ? fault : undefined);

  expect(await project.harvest()).toMatchObject({
    status,
    warnings: expect.toSatisfy(
      (all) => all.length > 0 && all.every((each) => message.test(each.message)),
    ),
  });
  expect(await project.flows()).toEqual([`${HERE}.db.a -> ${HERE}.db.b`]);
});

test("with catalog_id, a job's tables are still in the caller's account", async () => {
  const graph = dataflow([{ ...inCatalog('a'), catalog_id: `"${OTHER}"` }], [inCatalog('b')]);
  const { project } = await withScriptJob(graph, { catalog_id: OTHER });

  await project.harvest();

  expect(await project.flows()).toEqual([`${THERE}.db.a -> ${HERE}.db.b`]);
});

describe('parsing', () => {
  test.each([
    ['"a\\"b"', 'a"b'],
    ["['a', b, 'c',]", ['a', undefined, 'c']],
    [
      "{'k': f(1, 2), 'm': {'n': 'x:y,z'}}",
      new Map([
        ['k', undefined],
        ['m', new Map([['n', 'x:y,z']])],
      ]),
    ],
    ['f"s3://{bucket}"', undefined],
    ['"s3://{}".format(b)', undefined],
    ["['a'] + ['b']", undefined],
    ['', undefined],
  ])('the argument %s', (source, value) => {
    expect(parseLiteral(source)).toEqual(value);
  });

  test.each([
    ['jdbc:postgresql://h/shop', 'orders', 'postgres:shop.public.orders'],
    ['jdbc:mariadb://u:p/w@h:3306/shop?useSSL=true', 'orders', 'mysql:shop.orders'],
    ['jdbc:mysql://h/shop', 'other.orders', 'mysql:other.orders'],
    ['jdbc:sqlserver://h;databaseName=Shop', '[hr].[people]', 'mssql:shop.hr.people'],
    ['jdbc:oracle:thin://@h:1521/orcl', 'hr.people', 'oracle:orcl.hr.people'],
    ['jdbc:oracle:thin:scott/tiger@h:1521:orcl', 'people', 'oracle:orcl.people'],
    ['jdbc:oracle:thin:scott/ti?ger@//h:1521/orcl', 'people', 'oracle:orcl.people'],
    ['jdbc:oracle:thin:scott/"a@;db=b"@//h:1521/orcl', 'people', 'oracle:orcl.people'],
    ['jdbc:mysql://u:a/b?c@h/shop', 'orders', 'mysql:shop.orders'],
    ['jdbc:sqlserver://h:1433;database=crm;user=a@b', 'leads', 'mssql:crm.dbo.leads'],
    ['jdbc:redshift://h:5439', 'a.b', 'redshift:a.b'],
  ])('%s with %s', (url, table, name) => {
    expect(datasetName(datasetIn(parseJdbcUrl(url), table))).toBe(name);
  });
});

test('passwords in descriptions and comments are masked', async () => {
  const { aws, project } = await withGlue();
  const url = 'jdbc:mysql://h/d?password=marker';

  aws.database(
    'db',
    [
      glueTable('a', [{ Name: 'id', Comment: url }], { Description: url }),
      glueTable('b', undefined, { Parameters: { comment: url } }),
    ],
    { Description: url },
  );
  await project.harvest();

  expect((await project.json('show', `${HERE}.db.b`)).comment).toBe(
    'jdbc:mysql://h/d?password=*****',
  );
  expect(await storeText(project)).not.toContain('marker');
});

test('a script whose bucket is an ARN costs one warning', async () => {
  const { aws, project } = await withScriptJob();
  aws.jobs[0].Command.ScriptLocation = 's3://arn:aws:s3:::code/job.py';

  expect(await project.harvest()).toMatchObject({
    status: 'complete',
    warnings: [
      { code: 'job_unread', message: expect.stringMatching(/^The job load .*no valid bucket/) },
    ],
  });
});

test('while a connection is denied, only the node that uses it stays as it was', async () => {
  const remote = { connection_options: '{"connectionName": "crm", "dbtable": "leads"}' };
  const { aws, project } = await withScriptJob(dataflow([remote], [inCatalog('a')]));
  const [script] = aws.graphs.keys();

  aws.connections.set('crm', 'jdbc:mysql://h/crm');
  await project.harvest();

  aws.deny('GetConnection');
  aws.graphs.set(script, dataflow([remote], [inCatalog('b')]));

  for (const _ of [1, 2]) {
    expect(codesOf(await project.harvest())).toEqual(['job_unread']);
    expect(await project.flows()).toEqual([`mysql:crm.leads -> ${HERE}.db.b`]);
  }

  aws.jobs = [];
  await project.harvest();
  expect(await project.flows()).toEqual([]);
});

test.each([true, false])("with store_sql: %s, a script's SQL follows suit", async (store_sql) => {
  const Args = [{ Name: 'sqlQuery', Value: "select 'in-the-query'" }];
  const { project } = await withScriptJob(
    { DagNodes: [{ Id: 'q', NodeType: 'SqlCode', Args }] },
    { store_sql },
  );

  await project.harvest();

  expect((await storeText(project)).includes('in-the-query')).toBe(store_sql);
});

test("a job's queries are parsed for their tables, even when they are not stored", async () => {
  const { aws, project } = await withGlue({ store_sql: false });
  const jdbc = (Query) => ({ JDBCConnectorSource: { ConnectionName: 'pg', Query } });

  const CodeGenConfigurationNodes = {
    shop: jdbc(
      '(SELECT * FROM "Orders" o JOIN crm.buyers b USING (id) WHERE k = \'sql-marker\') q',
    ),
    broken: jdbc('SELECT ('),
    sql: {
      SparkSQL: {
        Inputs: ['shop', 'broken'],
        SqlQuery: 'select * from myDataSource join db.a using (id)',
      },
    },
    out: { S3CatalogTarget: { Inputs: ['sql'], Database: 'db', Table: 'b' } },
  };

  aws.database('db', [glueTable('a'), glueTable('b')]);
  aws.connections.set('pg', 'jdbc:postgresql://host/shop');
  aws.jobs = [{ Name: 'load', CodeGenConfigurationNodes }];

  expect(codesOf(await project.harvest())).toContain('job_node_syntax');
  expect(await storeText(project)).not.toContain('sql-marker');
  expect(await project.flows()).toEqual(
    [`${HERE}.db.a`, 'postgres:shop.crm.buyers', 'postgres:shop.public.orders'].map(
      (source) => `${source} -> ${HERE}.db.b`,
    ),
  );
});
