import { expect, test } from 'vitest';
import { sampleLakehouse } from '../../../src/demo/sample-estate.js';
import { COLUMNS, estateOf, FOREIGN, numbered, RECENTLY } from '../../support/estates.js';
import { glueTable, OWN } from '../../support/fake-aws.js';
import { FakeOpenMetadata, OPENMETADATA_TOKEN } from '../../support/fake-openmetadata.js';
import { withGlue } from '../../support/glue.js';
import { S, tagsOf, withOpenMetadata } from '../../support/openmetadata.js';
import { storeText } from '../../support/scenario.js';

const BY_HAND = { source: 'Classification', labelType: 'Manual', state: 'Confirmed' };

test('the demo estate is taken whole, and a second publish makes no request', async () => {
  const { server, project, publish } = await withOpenMetadata();

  expect(await publish(sampleLakehouse(RECENTLY))).toMatchObject({ error: null, warnings: [] });
  expect(server.all('tables')).toHaveLength((await project.tableNames()).length);

  for (const collection of ['tags', 'containers', 'queries'])
    expect(server.all(collection)).not.toEqual([]);

  expect(await publish()).toMatchObject({ sent: 0, retracted: 0 });
  expect(server.calls).toEqual([]);

  expect(await publish(sampleLakehouse(RECENTLY))).toMatchObject({ sent: 0, retracted: 0 });
  expect(server.callsLike(/^(?!GET)/)).toEqual([]);

  // A view gets a hash with its first update.
  const withoutHashes = ({ entities, ...rest }) =>
    structuredClone([[...entities.values()].map(({ sourceHash, ...entity }) => entity), rest]);

  const before = withoutHashes(server.state);
  await publish(undefined, { full: true });

  expect(withoutHashes(server.state)).toEqual(before);
  expect(await storeText(project)).not.toContain(OPENMETADATA_TOKEN);
});

test('a table has its kind, text, storage, partitions and keys, whichever comes first', async () => {
  const { publish, table } = await withOpenMetadata();
  const details = {
    path: 's3://lake/a',
    format: 'PARQUET',
    comment: 'Lines',
    partitionedBy: ['z'],
  };

  await publish(
    estateOf('c.s.parent')
      .table('c.s.a', ['x int!', 'y int!', 'z date'], details)
      .table('c.s.v', COLUMNS, { view: 'SELECT * FROM c.s.parent' })
      .primaryKey('c.s.a', 'X', 'y')
      .primaryKey('c.s.parent', 'id')
      .foreignKey('c.s.a', ['x'], 'c.s.parent'),
  );

  expect(table('v')).toMatchObject({
    tableType: 'View',
    schemaDefinition: 'SELECT * FROM c.s.parent',
  });
  expect(table('a')).toMatchObject({
    tableType: 'External',
    description: 'Lines',
    locationPath: 's3://lake/a',
    fileFormat: 'parquet',
    columns: [{ constraint: 'NOT_NULL', ordinalPosition: 1 }, {}, { dataType: 'DATE' }],
    tablePartition: { columns: [{ columnName: 'z', intervalType: 'COLUMN-VALUE' }] },
    tableConstraints: [
      { constraintType: 'PRIMARY_KEY', columns: ['x', 'y'] },
      { constraintType: 'FOREIGN_KEY', columns: ['x'], referredColumns: [`${S}.parent.id`] },
    ],
  });
});

test('tables go a hundred to a request, and singly to a server with no bulk call', async () => {
  const [modern, old] = [await withOpenMetadata(), await withOpenMetadata()];
  old.server.hasBulk = false;

  for (const { publish } of [modern, old]) await publish(estateOf(...numbered('c.s.t', 250)));

  expect(modern.server.callsLike(/ \/tables/).map(({ body }) => body.length)).toEqual([
    100, 100, 50,
  ]);
  expect(old.server.callsLike(/^PUT \/tables$/)).toHaveLength(250);
  expect(old.server.callsLike(/tables\/bulk/).length).toBeLessThan(3);
  expect(old.server.state).toEqual(modern.server.state);
});

test.each([
  ['within a reply', () => undefined],
  ['with its whole batch', ({ body }) => (body?.some?.(({ name }) => name === 'bad') ? 400 : 0)],
])('a table refused %s costs one warning, and it and its edge come next time', async (_, fault) => {
  const { server, publish } = await withOpenMetadata();
  server.intercept = fault;
  server.refuses = ({ name }) => name === 'bad' && 'Too odd.';

  const report = await publish(estateOf('c.s.a', 'c.s.bad', 'c.s.z').event('c.s.a', 'c.s.bad'));

  expect(report).toMatchObject({
    status: 'complete',
    refused: 1,
    warnings: [{ message: expect.stringMatching(/c\.s\.bad was refused.*Too odd/) }],
  });
  expect(server.fqnsOf('tables')).toEqual([`${S}.a`, `${S}.z`]);

  server.intercept = server.refuses = () => undefined;

  expect(await publish()).toMatchObject({ sent: 2, warnings: [], left_out: [] });
  expect(Object.keys(server.lineage)).toEqual([`${S}.a -> ${S}.bad`]);
});

test("a source's changes come through, and people's edits survive them", async () => {
  const { server, publish, table } = await withOpenMetadata();
  const described = (text) =>
    estateOf()
      .table('c.s.t', COLUMNS, { comment: text, columnComments: { id: text, amount: text } })
      .add('table_tags')
      .add('column_tags');

  await publish(described('Old').tag('c.s.t', 'a').tag('c.s.t', 'b').tag('c.s.t.id', 'a'));

  server.put('tags', { classification: 'lakemap', name: 'mine' });
  table('t').tags.push({ ...BY_HAND, tagFQN: 'lakemap.mine' });
  table('t').columns[1].description = 'By hand';
  table('t').columns[2].description = 'Also by hand';

  expect(await publish(described('New'))).toMatchObject({ sent: 1, warnings: [] });
  expect(
    [table('t'), ...table('t').columns].map((part) => [part.description, tagsOf(part)]),
  ).toEqual([
    ['New', ['lakemap.mine']],
    ['New', []],
    ['By hand', []],
    ['Also by hand', []],
  ]);

  await publish(described(undefined));

  expect(table('t').description).toBeUndefined();
  expect(table('t').columns[1].description).toBe('By hand');
});

test("a service, a tag and a foreign table's columns that are already there are left alone", async () => {
  const { server, publish } = await withOpenMetadata({
    service_names: { 'unity-catalog': 'uc.prod' },
  });
  const columns = [{ name: 'theirs', dataType: 'INT' }];

  server.put('services/databaseServices', { name: 'uc.prod', connection: { config: {} } });
  server.put('databases', { name: 'c', service: '"uc.prod"' });
  server.put('databaseSchemas', { name: 's', database: '"uc.prod".c' });
  server.put('tables', { name: 'far', databaseSchema: '"uc.prod".c.s', columns });
  server.put('classifications', { name: 'PII', mutuallyExclusive: true });
  server.put('tags', { name: 'Sensitive', classification: 'PII' });

  await publish(estateOf('c.s.t').table('c.s.far', [], FOREIGN).tag('c.s.t', 'PII', 'Sensitive'));

  expect(server.callsLike(/^PUT \/(services|classifications|tags)/)).toEqual([]);
  expect(server.get('tables', '"uc.prod".c.s.far')).toMatchObject({
    tableType: 'Foreign',
    columns,
  });
  expect(tagsOf(server.get('tables', '"uc.prod".c.s.t'))).toEqual(['PII.Sensitive']);
});

test("what people wrote on columns that lakemap did not know outlasts a deletion, and lakemap's learning them", async () => {
  const { publish, table } = await withOpenMetadata();
  const withFar = (columns) => estateOf('c.s.t').table('c.s.far', columns, FOREIGN);

  await publish(withFar([]));
  table('far').columns = [{ name: 'id', dataType: 'INT', description: 'By hand' }];

  for (const estate of [estateOf('c.s.t'), withFar([]), withFar(['id int'])]) await publish(estate);

  expect(table('far')).toMatchObject({ deleted: false, columns: [{ description: 'By hand' }] });
});

test('a service that an admin has deleted is not brought back', async () => {
  const { server, publish } = await withOpenMetadata();

  server.put('services/databaseServices', { name: 'unity-catalog' });
  server.delete('services/databaseServices', 'unity-catalog');

  expect(await publish(estateOf('c.s.t'))).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('The service unity-catalog has been deleted'),
  });
  expect(server.callsLike(/^PUT \/services/)).toEqual([]);
});

test("what has gone is deleted softly, comes back, and takes no one else's table along", async () => {
  const { server, publish } = await withOpenMetadata();
  const all = () => estateOf('c.s.t', 'c.shared.t', 'c.own.t');

  await publish(all());
  server.put('tables', { name: 'theirs', databaseSchema: 'unity-catalog.c.shared', columns: [] });

  expect(await publish(estateOf('c.s.t'))).toMatchObject({ warnings: [] });
  expect(server.fqnsOf('tables')).toEqual([`${S}.t`, 'unity-catalog.c.shared.theirs']);
  expect(server.fqnsOf('databaseSchemas')).toEqual([S, 'unity-catalog.c.shared']);
  expect(server.get('tables', 'unity-catalog.c.own.t').deleted).toBe(true);

  await publish(all());

  expect(server.all('tables')).toHaveLength(4);
});

test('a partial run takes nothing away, and the next whole one makes up for it', async () => {
  const { server, project, publish, table } = await withOpenMetadata();
  const granted = (estate) => estate.grant('c', 'analysts', 'SELECT');
  const after = () => estateOf('c.s.a').add('table_tags');

  await publish(
    granted(estateOf('c.s.gone').table('c.s.a', COLUMNS, { comment: 'Old' }).tag('c.s.a', 'pii')),
  );

  expect((await project.seed(after())).status).toBe('partial');
  expect(await publish()).toMatchObject({ retracted: 0 });
  expect(server.callsLike(/^(DELETE|PATCH)/)).toEqual([]);

  await publish(granted(after()));

  expect(table('gone').deleted).toBe(true);
  expect(table('a')).toMatchObject({ tags: [], description: undefined });
});

test('a Glue catalog is a database of its region’s service, under a label if it has one', async () => {
  const server = await FakeOpenMetadata.start();
  const sinks = [server.sink({ database_names: { [OWN]: 'prod' } })];
  const { aws, project } = await withGlue({ emit_s3_lineage: true }, {}, { sinks });

  aws.database('crm', [glueTable('people', ['id bigint'], { Location: 's3a://lake/crm/people/' })]);
  await project.harvest();
  await project.publish();

  expect(server.get('services/databaseServices', 'glue-eu-west-1').serviceType).toBe('Glue');
  expect(server.get('containers', 's3.lake.crm/people')).toMatchObject({
    fullPath: 's3://lake/crm/people',
    dataModel: { columns: [{ name: 'id', dataType: 'BIGINT' }] },
  });
  expect(server.lineage).toEqual({
    's3.lake.crm/people -> glue-eu-west-1.prod.crm.people': {
      source: 'ExternalTableLineage',
      columnsLineage: [
        { fromColumns: ['s3.lake.crm/people.id'], toColumn: 'glue-eu-west-1.prod.crm.people.id' },
      ],
    },
  });
});

test('a platform instance has a service of its own', async () => {
  const { server, publish } = await withOpenMetadata({}, { platform_instance: 'eu' });
  await publish(estateOf('c.s.t'));

  expect(server.fqnsOf('tables')).toEqual(['unity-catalog-eu.c.s.t']);
});
