import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { Glue } from '@aws-sdk/client-glue';
import { S3 } from '@aws-sdk/client-s3';
import { fromTemporaryCredentials } from '@aws-sdk/credential-providers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { freePort, isListening } from '../../src/temporal/ports.js';
import { addForeignCatalog, estateOf, FOREIGN } from '../support/estates.js';
import { glueTable, OTHER, OWN, REGION } from '../support/fake-aws.js';
import { codesOf, role, THERE } from '../support/glue.js';
import { run } from '../support/processes.js';
import { fromCondaForge } from '../support/programs.js';
import { Project } from '../support/project.js';
import { isolatedEnv, until } from '../support/scratch.js';

const KEYS = { accessKeyId: 'dummy', secretAccessKey: 'dummy' };
const CHAIN = [role(OWN, 'Hub'), { RoleArn: role(OTHER, 'Reader'), ExternalId: 'shared-id' }];

let moto;
let endpoint;

beforeAll(async () => {
  const port = await freePort();
  const program = join(await fromCondaForge('moto', 'moto'), 'bin', 'moto_server');

  moto = spawn(program, ['-H', '127.0.0.1', '-p', String(port)], {
    stdio: 'ignore',
    env: isolatedEnv(),
  });
  endpoint = `http://127.0.0.1:${port}`;

  await until('moto listens', () => isListening(port));
});

afterAll(() => moto?.kill());

function clientsIn(account) {
  const clientConfig = { region: REGION, endpoint };
  const credentials = fromTemporaryCredentials({
    masterCredentials: KEYS,
    clientConfig,
    params: { RoleArn: role(account, 'Admin') },
  });

  return {
    glue: new Glue({ ...clientConfig, credentials }),
    s3: new S3({ ...clientConfig, credentials, forcePathStyle: true }),
  };
}

async function fillAccounts() {
  const { glue: hub } = clientsIn(OWN);
  await hub.createDatabase({ DatabaseInput: { Name: 'hub_only' } });
  await hub.createTable({ DatabaseName: 'hub_only', TableInput: glueTable('t') });

  const { glue, s3 } = clientsIn(OTHER);
  const orders = glueTable('orders', ['id bigint'], {
    Location: 's3://lake/orders/',
    PartitionKeys: [{ Name: 'day', Type: 'string' }],
  });
  const link = {
    Name: 'link',
    TargetTable: { CatalogId: OTHER, DatabaseName: 'sales', Name: 'orders' },
  };

  for (const Name of ['sales', 'empty']) await glue.createDatabase({ DatabaseInput: { Name } });
  for (const TableInput of [orders, glueTable('copy'), link])
    await glue.createTable({ DatabaseName: 'sales', TableInput });

  await glue.createPartition({
    DatabaseName: 'sales',
    TableName: 'orders',
    PartitionInput: { Values: ['1'], Parameters: { numRows: '7' } },
  });

  await s3.createBucket({
    Bucket: 'lake',
    CreateBucketConfiguration: { LocationConstraint: REGION },
  });
  await s3.putBucketTagging({
    Bucket: 'lake',
    Tagging: { TagSet: [{ Key: 'team', Value: 'sales' }] },
  });
  await s3.putObject({ Bucket: 'lake', Key: 'job.py', Body: 'pass' });

  const job = {
    Role: role(OTHER, 'Jobs'),
    Command: { Name: 'glueetl', ScriptLocation: 's3://lake/job.py' },
  };

  await glue.createJob({ ...job, Name: 'script' });
  await glue.createJob({
    ...job,
    Name: 'visual',
    CodeGenConfigurationNodes: {
      in: { S3CatalogSource: { Name: 'in', Database: 'sales', Table: 'orders' } },
      out: { S3CatalogTarget: { Name: 'out', Inputs: ['in'], Database: 'sales', Table: 'copy' } },
    },
  });
}

test('a chain of two roles harvests the second account, which backfills a foreign table', async () => {
  await fillAccounts();

  const config = {
    aws_region: REGION,
    aws_endpoint_url: endpoint,
    aws_access_key_id: KEYS.accessKeyId,
    aws_secret_access_key: KEYS.secretAccessKey,
    aws_role: CHAIN,
    aws_retry_num: 0,
    use_s3_bucket_tags: true,
    profiling: { enabled: true, row_count: 'numRows' },
  };

  const foreign = estateOf().table('f.sales.orders', [], FOREIGN);
  addForeignCatalog(foreign, 'f', 'GLUE', {}, { aws_region: REGION, aws_account_id: OTHER });

  const project = new Project().writeExport(foreign).configure({
    sources: [
      { type: 'glue', config },
      { name: 'unity', type: 'export', config: { path: 'export' } },
    ],
  });

  const { code, json } = await run(project, 'harvest');

  // moto fails on GetDataflowGraph, which leaves one job unread.
  expect([code, json.sources[0], ...codesOf(json)]).toEqual([
    3,
    THERE,
    'scope_unread',
    'job_unread',
  ]);
  expect(await project.tableNames()).toEqual([
    'f.sales.orders',
    ...['copy', 'link', 'orders'].map((name) => `${THERE}.sales.${name}`),
  ]);

  expect(await project.json('show', `${THERE}.sales.orders`)).toMatchObject({
    aliases: ['f.sales.orders', `${THERE}.sales.link`],
    storage_tags: [{ name: 'team', value: 'sales' }],
    profiles: [{ partition: { day: '1' }, row_count: 7 }],
  });
  expect(await project.columnsOf('f.sales.orders')).toEqual(['id bigint', 'day string']);
  expect(await project.flows(`${THERE}.sales.copy`)).toEqual([
    `${THERE}.sales.orders -> ${THERE}.sales.copy`,
  ]);
});
