import { expect, test } from 'vitest';
import { addForeignCatalog, COLUMNS, estateOf, FOREIGN, numbered } from '../../support/estates.js';
import { awsError, glueTable, linkTable, OTHER, OWN } from '../../support/fake-aws.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { codesOf, dataflow, HERE, role, THERE, withGlue } from '../../support/glue.js';
import { glueSource, Project } from '../../support/project.js';

// Faults that people have reported against other harvesters of Glue and of foreign catalogs.

test('an empty page does not end a list, and an empty token does', async () => {
  const estate = estateOf();
  for (const name of ['a', 'b', 'c'])
    addForeignCatalog(estate.table(`${name}.s.${name}`, COLUMNS, FOREIGN), name, 'MYSQL');

  const unity = new Project().useWarehouse(await FakeWarehouse.start(estate));
  await unity.harvest();

  expect(await unity.flows()).toEqual(
    ['a', 'b', 'c'].map((name) => `mysql:s.${name} -> ${name}.s.${name}`),
  );

  const { aws, project } = await withGlue();
  const pages = {
    first: { TableList: [glueTable('a'), glueTable('b')], NextToken: 'second' },
    second: { TableList: [], NextToken: 'third' },
    third: { TableList: [glueTable('c')], NextToken: '' },
  };

  aws.database('db').intercept = ({ operation, input }) =>
    operation === 'GetTables' ? { reply: pages[input.NextToken ?? 'first'] } : undefined;

  expect((await project.harvest()).counts.tables).toBe(3);
  expect(aws.inputsOf('GetTables')).toHaveLength(3);
});

test('10,001 tables over 3 databases are all read, a hundred to a call', async () => {
  const { aws, project } = await withGlue();

  for (const [name, count] of Object.entries({ a: 5000, b: 5000, c: 1 })) {
    aws.database(
      name,
      numbered(name, count).map((table) => glueTable(table)),
    );
  }

  expect(await project.harvest()).toMatchObject({ status: 'complete', counts: { tables: 10_001 } });
  expect(aws.inputsOf('GetTables')).toHaveLength(101);
});

test('a database that Lake Formation refuses is unread, and nothing in it is deleted', async () => {
  const { aws, project } = await withGlue();
  aws.database('sales', [glueTable('a'), glueTable('b')]);

  const { started_at } = await project.harvest();

  aws.intercept = ({ operation }) =>
    operation === 'GetTables'
      ? awsError('AccessDeniedException', 'Insufficient Lake Formation permission(s) on sales')
      : undefined;

  expect(await project.harvest()).toMatchObject({
    status: 'partial',
    counts: { tables: 2 },
    unread: [
      { schema: 'sales', last_good_read: started_at, reason: expect.stringContaining('DESCRIBE') },
    ],
  });
});

test('catalog_id goes on every call that takes one, and a fall to zero is held back', async () => {
  const { aws, project } = await withGlue({
    catalog_id: OTHER,
    extract_lakeformation_tags: true,
    profiling: { enabled: true },
  });
  const named = { connection_options: '{"connectionName": "pg", "dbtable": "t"}' };

  aws.database(
    'db',
    [
      glueTable('t', undefined, { PartitionKeys: [{ Name: 'day' }] }),
      linkTable('link', OTHER, 'x', 'y'),
    ],
    { account: OTHER },
  );
  aws.jobs = [{ Name: 'job', Command: { ScriptLocation: 's3://code/job.py' } }];
  aws.objects.set('code/job.py', 'pass');
  aws.graphs.set('pass', dataflow([named], []));

  expect((await project.harvest()).counts.tables).toBe(2);

  const operations = (sent) =>
    new Set(
      aws.calls
        .filter(({ input }) => (input.CatalogId === OTHER) === sent)
        .map(({ operation }) => operation),
    );

  expect(operations(true)).toEqual(
    new Set([
      'GetDatabases',
      'GetTables',
      'GetTable',
      'GetPartitions',
      'GetConnection',
      'GetResourceLFTags',
    ]),
  );
  expect(operations(false)).toEqual(
    new Set(['GetJobs', 'GetObject', 'GetDataflowGraph', 'GetCallerIdentity']),
  );

  for (const [operation, reply] of [
    ['GetTables', { TableList: [] }],
    ['GetDatabases', { DatabaseList: [] }],
  ]) {
    aws.intercept = (call) => (call.operation === operation ? { reply } : undefined);

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      counts: { tables: 2 },
      unread: [{ catalog: THERE, reason: expect.stringContaining('--accept-removals') }],
    });
  }

  expect(await project.harvest(undefined, { acceptRemovals: true })).toMatchObject({
    status: 'complete',
    counts: { tables: 0 },
  });
});

test('a pattern holds in every catalog, a label selects nothing, and no match warns', async () => {
  const keys = (allow) => ({
    include_shared_databases: true,
    platform_instance: 'lake',
    database_pattern: { allow: [allow] },
  });
  const { aws, project } = await withGlue(keys('^crm$'));

  for (const account of [OWN, OTHER]) {
    for (const name of ['crm', 'logs'])
      aws.database(name, [glueTable(`t${account[0]}`)], { account });
  }

  await project.harvest();

  expect(await project.tableNames()).toEqual([`${HERE}.crm.t1`, `${THERE}.crm.t2`]);
  expect(aws.inputsOf('GetTables').map(({ DatabaseName }) => DatabaseName)).toEqual(['crm', 'crm']);
  expect(codesOf(await project.useGlue(aws, keys('^lake')).harvest())).toEqual(['no_databases']);
});

test('credentials that expire between two pages are renewed along the whole chain', async () => {
  const [hub, reader] = [role(OWN, 'Hub'), role(OTHER, 'Reader')];
  const { aws, project } = await withGlue({
    aws_role: [hub, { RoleArn: reader, ExternalId: 'shared-id' }],
  });

  aws.roles.set(hub, { trusts: 'root' }).set(reader, { trusts: hub, externalId: 'shared-id' });
  aws.database('db', [glueTable('a'), glueTable('b')], { account: OTHER }).pageSize = 1;

  aws.intercept = ({ operation, input }) => {
    if (operation === 'GetTables' && !input.NextToken) aws.expireSessions();
  };

  expect(await project.harvest()).toMatchObject({ status: 'complete', counts: { tables: 2 } });
  expect(aws.inputsOf('AssumeRole').map(({ ExternalId }) => ExternalId)).toEqual([
    undefined,
    'shared-id',
    undefined,
    'shared-id',
  ]);
});

test('a partition key that is also a column is one column', async () => {
  const { aws, project } = await withGlue();

  aws.database('db', [
    glueTable('t', ['id int', 'day date'], { PartitionKeys: [{ Name: 'DAY', Type: 'date' }] }),
  ]);
  await project.harvest();

  expect(await project.json('show', `${HERE}.db.t`)).toMatchObject({
    columns: [{ name: 'id' }, { name: 'day' }],
    partition_columns: ['day'],
  });
});

test('a dropped Iceberg column is neither shown nor scored', async () => {
  const { aws, project } = await withGlue();
  const column = (Name, current) => ({
    Name,
    Type: 'string',
    Parameters: { 'iceberg.field.current': current },
  });

  aws.database('a', [glueTable('t', [column('name', 'true'), column('fax', 'false'), 'id int'])]);
  aws.database('b', [glueTable('t', ['name string', 'id int'])]);
  await project.harvest();

  expect(await project.columnsOf(`${HERE}.a.t`)).toEqual(['name string', 'id int']);
  expect(await project.json('duplicates')).toMatchObject([{ pairs: [{ column_similarity: 1 }] }]);
});

test("Spark's parts join in numeric order, and its dummy column is never data", async () => {
  const { aws, project } = await withGlue();

  const json = JSON.stringify({
    type: 'struct',
    fields: [
      { name: 'id', type: 'long' },
      { name: 'at', type: 'date' },
    ],
  });
  const parts = json
    .match(/.{1,7}/g)
    .map((part, index) => [`spark.sql.sources.schema.part.${index}`, part]);
  const Parameters = {
    ...Object.fromEntries(parts.toSorted()),
    'spark.sql.sources.schema.numParts': String(parts.length),
  };

  aws.database('a', [glueTable('t', ['col array<string>'], { Parameters })]);
  for (const name of ['b', 'c']) aws.database(name, [glueTable('t', ['col array<string>'])]);
  await project.harvest();

  expect(parts.length).toBeGreaterThan(10);
  expect(await project.columnsOf(`${HERE}.a.t`)).toEqual(['id long', 'at date']);
  expect(await project.columnsOf(`${HERE}.b.t`)).toBeNull();
  expect(await project.json('duplicates', '--all')).toEqual([]);
});

test("Athena's views are views, decoded if they can be", async () => {
  const { aws, project } = await withGlue();
  const encoded = Buffer.from(JSON.stringify({ originalSql: "SELECT 'é'" })).toString('base64');

  const view = (name, text) =>
    glueTable(name, undefined, {
      TableType: 'VIRTUAL_VIEW',
      ViewOriginalText: `/* Presto View: ${text} */`,
      ViewExpandedText: '/* Presto View */',
    });

  aws.database('db', [view('broken', '!!!'), view('good', encoded)]);

  expect((await project.harvest()).warnings).toMatchObject([
    { message: expect.stringContaining('db.broken') },
  ]);
  expect(await project.everyTable()).toMatchObject([
    { table_type: 'VIEW', view_definition: null },
    { table_type: 'VIEW', view_definition: "SELECT 'é'" },
  ]);
});

test('a link is an alias with its columns, in either order, and can be ignored', async () => {
  const { aws } = await withGlue();

  aws.database('crm', [glueTable('leads', COLUMNS)]);
  aws.database('shared', [linkTable('leads', OWN, 'crm', 'leads')], { account: OTHER });

  const sources = [glueSource(aws, {}, 'owner'), glueSource(aws, { catalog_id: OTHER }, 'reader')];

  for (const order of [sources, sources.toReversed()]) {
    const project = new Project().configure({ sources: order });
    await project.harvest();

    expect(await project.columnsOf(`${THERE}.shared.leads`)).toEqual(COLUMNS);
    expect((await project.json('show', `${HERE}.crm.leads`)).aliases).toEqual([
      `${THERE}.shared.leads`,
    ]);
    expect(await project.map()).toMatchObject({
      groups: [],
      edges: [{ kind: 'COPY', source: `${HERE}.crm.leads` }],
    });
  }

  expect(aws.inputsOf('GetTable')).toEqual([]);

  aws.database('renamed', [], {
    account: OTHER,
    TargetDatabase: { CatalogId: OWN, DatabaseName: 'crm' },
  });
  const ignoring = new Project().useGlue(aws, { catalog_id: OTHER, ignore_resource_links: true });

  expect(await ignoring.harvest()).toMatchObject({
    counts: { tables: 0 },
    left_out: [{ code: 'database_link' }, { code: 'table_link' }],
  });
});

test('an edge lands in the account that it names', async () => {
  const { aws, project } = await withGlue({ include_shared_databases: true });
  const leads = { database: '"crm"', table_name: '"leads"', catalog_id: `"${OTHER}"` };

  for (const account of [OWN, OTHER]) aws.database('crm', [glueTable('leads')], { account });

  aws.jobs = [{ Name: 'job', Command: { ScriptLocation: 's3://code/job.py' } }];
  aws.objects.set('code/job.py', 'pass');
  aws.graphs.set('pass', dataflow([leads], [{ connection_options: '{"path": "s3://out/x"}' }]));
  await project.harvest();

  expect(await project.flows(`${THERE}.crm.leads`)).toEqual([`${THERE}.crm.leads -> s3://out/x`]);
  expect(await project.flows(`${HERE}.crm.leads`)).toEqual([]);
});

test('a foreign catalog with no full_data_type is still read, and empty tables never match', async () => {
  const estate = estateOf('main.s.t', 'f.a.synced')
    .table('f.a.empty', [], FOREIGN)
    .table('f.b.empty', [], FOREIGN);
  const warehouse = await FakeWarehouse.start(estate);
  const project = new Project().useWarehouse(warehouse);

  await warehouse.alter("UPDATE sys_columns SET data_type = 'BASIC'");

  warehouse.intercept = ({ method, statement }) =>
    method === 'ExecuteStatement' &&
    statement.kind === 'tables' &&
    statement.values.includes('f') &&
    !statement.text.includes('AS full_data_type')
      ? {
          sqlState: '42703',
          sqlError:
            '[UNRESOLVED_COLUMN.WITH_SUGGESTION] A column with name `full_data_type` cannot be resolved.',
        }
      : undefined;

  expect(await project.harvest()).toMatchObject({
    status: 'complete',
    counts: { tables: 4, duplicate_groups: 0 },
    warnings: [{ code: 'columns_unknown', count: 2 }],
  });
  expect(await project.columnsOf('f.a.synced')).toEqual(['id BASIC', 'amount BASIC', 'note BASIC']);
  expect(await project.columnsOf('main.s.t')).toEqual(COLUMNS);
});
