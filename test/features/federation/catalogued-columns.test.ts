import { expect, test } from 'vitest';
import { addForeignCatalog, estateOf, FOREIGN, numbered } from '../../support/estates.js';
import { FakeAws, linkTable, OTHER, REGION } from '../../support/fake-aws.js';
import { FakeGms, GMS_TOKEN } from '../../support/fake-gms.js';
import { codesOf, HERE } from '../../support/glue.js';
import { Project } from '../../support/project.js';
import { storeText } from '../../support/scenario.js';

const remote = (table) => `urn:li:dataset:(urn:li:dataPlatform:snowflake,Eu.app.sales.${table},QA)`;

const schemaOf = (types) => ({
  fields: Object.entries(types).map(([fieldPath, nativeDataType]) => ({
    fieldPath,
    nativeDataType,
  })),
});

function mirrors(tables) {
  const estate = estateOf('c.s.t');
  for (const [name, columns] of tables) estate.table(`f.sales.${name}`, columns, FOREIGN);

  return addForeignCatalog(estate, 'f', 'SNOWFLAKE', { database: 'APP' });
}

async function withDataHub(topLevelOf, keys = {}) {
  const gms = await FakeGms.start();
  const federation_connection_details = { f_conn: { platform_instance: 'Eu', env: 'qa' } };
  const project = new Project().useExport(
    { federation_connection_details, ...keys },
    topLevelOf(gms.sink()),
  );

  gms.put(remote('orders'), 'schemaMetadata', schemaOf({ id: 'NUMBER(38,0)', note: 'TEXT' }));
  gms.put(remote('synced'), 'schemaMetadata', schemaOf({ id: 'NUMBER' }));

  return { gms, project };
}

const AS_SINK = (sink) => ({ sinks: [sink] });
const AS_API = ({ config }) => ({ datahub_api: config });

test.each([AS_SINK, AS_API])(
  "DataHub's schemas fill in foreign tables, and decide their column edges (%#)",
  async (topLevelOf) => {
    const { project } = await withDataHub(topLevelOf);

    await project.seed(
      mirrors([
        ['orders', []],
        ['synced', ['ID int', 'Extra string']],
        ['unknown', []],
      ]),
    );

    expect(await project.columnsOf('f.sales.orders')).toEqual(['id NUMBER(38,0)', 'note TEXT']);
    expect(await project.columnsOf('f.sales.unknown')).toBeNull();
    expect(await project.mappingsInto('f.sales.orders')).toHaveLength(2);
    expect(await project.mappingsInto('f.sales.synced')).toEqual([
      'snowflake:Eu.app.sales.synced.id>ID',
    ]);
    expect(await storeText(project)).not.toContain(GMS_TOKEN);
  },
);

test('a DataHub that is down is asked once, and costs a warning and no columns', async () => {
  const { gms, project } = await withDataHub(AS_API);
  const more = numbered('t', 40).map((name) => [name, []]);

  await project.seed(mirrors([['orders', []], ['synced', ['ID int', 'Extra string']], ...more]));
  const before = await project.map();

  gms.isDown = true;
  gms.requests = [];
  const report = await project.seed();

  expect(report.status).toBe('complete');
  expect(codesOf(report).filter((code) => code === 'backfill_unavailable')).toHaveLength(1);
  expect(gms.requests).toHaveLength(1);
  expect(await project.map()).toEqual(before);

  gms.isDown = false;
  gms.wipe();
  await project.seed();

  expect(await project.columnsOf('f.sales.orders')).toBeNull();
});

test('DataHub is not asked when neither backfill nor column lineage is on', async () => {
  const { gms, project } = await withDataHub(AS_API, {
    include_federation_column_backfill: false,
    include_column_lineage: false,
  });

  await project.seed(mirrors([['orders', []]]));

  expect(gms.requests).toEqual([]);
});

test("a resource link takes its owner's top-level columns from DataHub when Glue refuses", async () => {
  const [aws, gms] = [await FakeAws.start(), await FakeGms.start()];

  aws.database('shared', [linkTable('leads', OTHER, 'crm', 'leads')]);
  aws.deny('GetTable');

  gms.put(
    'urn:li:dataset:(urn:li:dataPlatform:glue,owner.crm.leads,PROD)',
    'schemaMetadata',
    schemaOf({
      '[version=2.0].[type=long].id': 'bigint',
      '[version=2.0].[type=struct].[type=struct].home': 'struct<city:string>',
      '[version=2.0].[type=struct].[type=struct].home.[type=string].city': 'string',
      '[version=2.0].[type=double].geo.lat': 'double',
    }),
  );

  const catalog_to_platform_instance = {
    [`arn:aws:glue:${REGION}:${OTHER}`]: { platform_instance: 'owner' },
  };
  const project = new Project().useGlue(aws, { catalog_to_platform_instance }, AS_API(gms.sink()));

  expect(codesOf(await project.harvest())).not.toContain('backfill_unavailable');
  expect(await project.columnsOf(`${HERE}.shared.leads`)).toEqual([
    'id bigint',
    'home struct<city:string>',
    'geo.lat double',
  ]);
});

test("a mirror of Glue leads from its connection's instance, and from columns as DataHub spells them", async () => {
  const gms = await FakeGms.start();
  const urnOf = (platform, name) => `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},PROD)`;
  const lineageOf = (table) =>
    gms.aspect(urnOf('databricks', `f.sales.${table}`), 'upstreamLineage');

  const estate = estateOf()
    .table('f.sales.known', ['ID int'], FOREIGN)
    .table('f.sales.unknown', ['ID int'], FOREIGN);
  addForeignCatalog(estate, 'f', 'GLUE', {}, { aws_region: REGION, aws_account_id: OTHER });

  const known = urnOf('glue', 'lake.sales.known');
  gms.put(known, 'schemaMetadata', schemaOf({ '[version=2.0].[type=int].id': 'int' }));

  const federation_connection_details = { f_conn: { platform_instance: 'lake' } };
  const project = new Project().useExport({ federation_connection_details }, AS_SINK(gms.sink()));

  await project.seed(estate);
  await project.publish();

  expect(lineageOf('known')).toMatchObject({
    upstreams: [{ dataset: known }],
    fineGrainedLineages: [{ upstreams: [`urn:li:schemaField:(${known},id)`] }],
  });
  expect(lineageOf('unknown')).toMatchObject({
    upstreams: [{ dataset: urnOf('glue', 'lake.sales.unknown') }],
    fineGrainedLineages: [{ upstreams: [expect.stringMatching(/,ID\)$/)] }],
  });
});
