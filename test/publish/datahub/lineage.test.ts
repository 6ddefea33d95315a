import { expect, test } from 'vitest';
import { locationUrn } from '../../../src/publish/datahub/naming.js';
import { addForeignCatalog, COLUMNS, estateOf, FOREIGN, RECENTLY } from '../../support/estates.js';
import { Project } from '../../support/project.js';
import { datasetUrn, FILE_SINK, proposalsOf, proposalsOfExport } from '../../support/proposals.js';

const [A, B, TARGET] = ['c.s.a', 'c.s.b', 'c.s.t'].map((name) => datasetUrn(name));
const LOAD = 'INSERT INTO c.s.t SELECT a.id + b.id FROM c.s.a JOIN c.s.b';

const field = (dataset, column) => `urn:li:schemaField:(${dataset},${column})`;
const upstreamsOf = ({ upstreamLineage }) =>
  upstreamLineage.upstreams.map(({ dataset }) => dataset);

function joinedEstate() {
  return estateOf('c.s.a', 'c.s.b', 'c.s.t')
    .event('c.s.a', 'c.s.t', { sql: LOAD, columns: [['ID', 'Id']] })
    .event('c.s.b', 'c.s.t', { sql: LOAD, columns: [['id', 'id']] });
}

test('edges point at their statement, and mappings spell columns as the schemas do', async () => {
  const { of } = await proposalsOfExport(joinedEstate(), { include_usage_statistics: false });
  const { upstreams, fineGrainedLineages } = of(TARGET).upstreamLineage;
  const { query } = upstreams[0];

  expect(of(query).queryProperties.statement.value).toBe(LOAD);
  expect(upstreams).toMatchObject(
    [A, B].map((dataset) => ({ dataset, query, auditStamp: { time: RECENTLY } })),
  );
  expect(fineGrainedLineages).toMatchObject([
    { upstreams: [field(A, 'id'), field(B, 'id')], downstreams: [field(TARGET, 'id')], query },
  ]);
});

test.each([{ include_queries: false }, { store_sql: false }])(
  'with %j, edges stand without their SQL',
  async (keys) => {
    const { of, all } = await proposalsOfExport(joinedEstate(), keys);

    expect(upstreamsOf(of(TARGET))).toEqual([A, B]);
    expect(JSON.stringify(all)).not.toContain('urn:li:query');
  },
);

test("a view's edges point at its text, whatever statement last read through it", async () => {
  const view = 'SELECT id FROM c.s.a';
  const estate = estateOf('c.s.a')
    .table('c.s.t', ['id bigint'], { view, type: 'MATERIALIZED_VIEW' })
    .event('c.s.a', 'c.s.t', { sql: 'REFRESH MATERIALIZED VIEW c.s.t' });

  const { of } = await proposalsOfExport(estate);
  const [{ query }] = of(TARGET).upstreamLineage.upstreams;

  expect(of(TARGET).viewProperties).toMatchObject({ materialized: true, viewLogic: view });
  expect(of(query).queryProperties.statement.value).toBe(view);
});

test('a folder is an upstream of what is loaded from it, and has those of its own', async () => {
  const estate = estateOf('c.s.a').event('gs://raw/in/', 'c.s.a').event('c.s.a', 's3://out/a');
  const { of } = await proposalsOfExport(estate);

  expect(of(A).upstreamLineage.upstreams).toMatchObject([
    { dataset: datasetUrn('raw/in', 'gcs'), type: 'COPY' },
  ]);
  expect(Object.keys(of(datasetUrn('out/a', 's3')))).toEqual(['upstreamLineage']);
  expect(upstreamsOf(of(datasetUrn('out/a', 's3')))).toEqual([A]);
});

test("another config's table is named as that config names it", async () => {
  const project = new Project().configure({
    sources: [
      {
        name: 'far',
        type: 'export',
        config: { path: 'export', platform_instance: 'Far', env: 'QA' },
      },
    ],
  });
  await project.seed(estateOf('main.s.t'));

  const mirror = estateOf().table('m.s.t', COLUMNS, FOREIGN);
  const keys = {
    path: 'near',
    convert_urns_to_lowercase: true,
    federation_connection_details: { m_conn: { platform_instance: 'Far' } },
  };

  addForeignCatalog(mirror, 'm', 'DATABRICKS', { catalog: 'main' });
  project.writeExport(mirror, `${project.folder}/near`).useExport(keys, { sinks: [FILE_SINK] });

  const { of, having } = await proposalsOf(project);

  expect(having('schemaMetadata')).toEqual([datasetUrn('m.s.t')]);
  expect(upstreamsOf(of(datasetUrn('m.s.t')))).toEqual([
    datasetUrn('Far.main.s.t', 'databricks', 'QA'),
  ]);
});

test('a Glue table that no source reads is named as its connection says', async () => {
  const estate = addForeignCatalog(
    estateOf().table('g.db.t', COLUMNS, FOREIGN),
    'g',
    'GLUE',
    {},
    { aws_region: 'eu-west-1', aws_account_id: '111122223333' },
  );
  const { of } = await proposalsOfExport(estate, {
    federation_connection_details: { g_conn: { platform_instance: 'aws', env: 'DEV' } },
  });

  expect(upstreamsOf(of(datasetUrn('g.db.t')))).toEqual([datasetUrn('aws.db.t', 'glue', 'DEV')]);
});

test.each([
  ['s3a://b/Key/', 's3', 'b/Key'],
  ['s3://b/a,(b)', 's3', 'b/a%2C%28b%29'],
  ['abfss://box@acct.dfs.core.windows.net/p', 'abs', 'box/p'],
  ['dbfs:/Volumes/c/s/v', 'dbfs', 'Volumes/c/s/v'],
  ['/mnt/x', 'file', '/mnt/x'],
])('%s is a dataset of %s', (location, platform, name) => {
  expect(locationUrn(location, { env: 'PROD' })).toBe(datasetUrn(name, platform));
});
