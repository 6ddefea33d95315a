import { AwkwardFront } from './awkward-front.js';
import { addForeignCatalog, COLUMNS, estateOf, FOREIGN } from './estates.js';
import { FakeAws, glueTable } from './fake-aws.js';
import { CLIENT, FakeWorkspace } from './fake-workspace.js';
import { dataflow } from './glue.js';
import { Project } from './project.js';

// Sources with something in every list that lakemap reads, each behind an awkward front.

export function richEstate() {
  const estate = estateOf('shop.sales.orders', 'shop.spare.left', 'lab.notes.drafts')
    .table('shop.sales.recent', COLUMNS, { view: 'SELECT * FROM shop.sales.orders' })
    .table('mirror.public.people', COLUMNS, FOREIGN)
    .primaryKey('shop.sales.orders', 'id')
    .grant('shop', 'staff', 'USE_CATALOG')
    .grant('shop.sales', 'staff', 'USE_SCHEMA')
    .grant('shop.sales.orders', 'staff', 'SELECT')
    .event('shop.sales.orders', 'shop.spare.left', { columns: [['id', 'id']] })
    .statement('SELECT id FROM shop.sales.orders');

  return addForeignCatalog(estate, 'mirror', 'MYSQL', {}, { host: 'db.example.com' });
}

/** It signs in with OAuth, and reads everything over REST. */
export async function richWorkspace(keys = {}, { estate = richEstate(), topLevel = {} } = {}) {
  const workspace = await FakeWorkspace.withoutWarehouse(estate);
  const { workspace_url, ca_certificate_path } = workspace.keys;
  const front = await AwkwardFront.before(workspace_url, ca_certificate_path);
  const address = { workspace_url: front.url, ca_certificate_path: front.certificatePath };

  workspace.scim.lists = {
    Groups: [{ id: '1', displayName: 'staff', members: [{ value: '10', $ref: 'Users/10' }] }],
    Users: [{ id: '10', userName: 'a@example.com' }],
    ServicePrincipals: [{ id: '20', applicationId: CLIENT.client_id }],
  };

  const project = new Project().useWarehouse({ keys: { ...address, ...CLIENT } }, keys, topLevel);

  return { workspace, front, project };
}

export async function richGlue(keys = {}, topLevel = {}) {
  const aws = await FakeAws.start();
  const front = await AwkwardFront.before(aws.url);

  const tag = (TagKey) => [{ TagKey, TagValues: ['yes'] }];
  const orders = { Location: 's3://lake/orders', PartitionKeys: [{ Name: 'day' }] };
  const shop = {
    connection_type: '"postgresql"',
    connection_options: '{"connectionName": "shop", "dbtable": "public.orders"}',
  };

  aws.database('sales', [glueTable('orders', undefined, orders)]);
  aws.database('spare', [glueTable('left')]);
  aws.partitions.set('sales.orders', [{ Values: ['01'], Parameters: { numRows: '5' } }]);
  aws.tags
    .set('sales', { LFTagOnDatabase: tag('shared') })
    .set('sales.orders', { LFTagsOnTable: tag('pii') })
    .set('lake', { owner: 'data' });
  aws.jobs = [{ Name: 'load', Command: { ScriptLocation: 's3://code/load.py' } }];
  aws.objects.set('code/load.py', 'load()');
  aws.graphs.set('load()', dataflow([shop], [{ database: '"sales"', table_name: '"orders"' }]));
  aws.connections.set('shop', 'jdbc:postgresql://db.example.com/shop');

  const everything = {
    aws_endpoint_url: front.url,
    aws_retry_num: 0,
    profiling: { enabled: true, row_count: 'numRows' },
    extract_lakeformation_tags: true,
    use_s3_bucket_tags: true,
  };

  return { aws, front, project: new Project().useGlue(aws, { ...everything, ...keys }, topLevel) };
}
