import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { estateOf } from '../../support/estates.js';
import { mappingsOf, S, tagsOf, withOpenMetadata } from '../../support/openmetadata.js';
import { publishSteps } from '../../support/steps.js';

test.each([
  [false, 'struct'],
  [true, 'struct<>'],
])('a struct with no fields is published (older server: %s)', async (isOld, text) => {
  const { server, publish, table } = await withOpenMetadata();
  server.checksTypeTexts = isOld;

  expect((await publish(estateOf().table('c.s.t', ['payload struct']))).warnings).toEqual([]);
  expect(table('t').columns).toMatchObject([
    { name: 'payload', dataType: 'STRUCT', children: [], dataTypeDisplay: text },
  ]);
});

test('a dot and a double quote in a name survive each sink', async () => {
  const { server, project } = await withOpenMetadata();
  const columns = ['geo.lat double', 'size" int'];
  const pairs = [
    ['geo.lat', 'geo.lat'],
    ['size"', 'size"'],
  ];
  const files = ['openlineage', 'file'].map((type) => ({ type, config: { filename: type } }));
  const written = (name) => readFileSync(join(project.folder, name), 'utf8');

  project.useExport({}, { sinks: [server.sink(), ...files] });
  await project.seed(
    estateOf()
      .table('eu-prod.s.a', columns)
      .table('eu-prod.s.b', columns)
      .event('eu-prod.s.a', 'eu-prod.s.b', { columns: pairs }),
  );
  await publishSteps(await project.context());

  expect(server.get('tables', 'unity-catalog.eu-prod.s.b').columns).toMatchObject([
    { name: 'geo.lat' },
    { name: 'size__reserved__quote__', displayName: 'size"' },
  ]);
  expect(Object.values(server.lineage).flatMap(mappingsOf)).toEqual([
    '"geo.lat">"geo.lat"',
    'size__reserved__quote__>size__reserved__quote__',
  ]);

  const [output] = JSON.parse(written('openlineage').trimEnd().split('\n').at(-1)).outputs;

  expect(output.name).toBe('eu-prod.s.b');
  expect(Object.keys(output.facets.columnLineage.fields)).toEqual(['geo.lat', 'size"']);

  const aspects = JSON.parse(written('file')).filter(({ entityUrn }) =>
    entityUrn.endsWith('eu-prod.s.b,PROD)'),
  );
  const aspect = (name) => aspects.find(({ aspectName }) => aspectName === name).aspect.json;

  expect(aspect('schemaMetadata').fields.map(({ fieldPath }) => fieldPath)).toEqual([
    'geo.lat',
    'size"',
  ]);
  expect(
    aspect('upstreamLineage').fineGrainedLineages.flatMap(({ downstreams }) => downstreams),
  ).toEqual([expect.stringMatching(/,geo\.lat\)$/), expect.stringMatching(/,size"\)$/)]);
});

test('publishing an edge keeps its pipeline, and the mappings added by hand', async () => {
  const { server, publish, table } = await withOpenMetadata();
  const tables = () =>
    estateOf().table('c.s.a', ['x int', 'p int']).table('c.s.b', ['y int', 'q int']);
  const harvested = () => tables().event('c.s.a', 'c.s.b', { columns: [['p', 'q']] });

  const pipeline = { id: '33333333-3333-4333-8333-333333333333', type: 'pipeline' };
  const byHand = { fromColumns: [`${S}.a.x`], toColumn: `${S}.b.y`, function: 'abs' };

  await publish(tables());
  server.putEdge({
    fromEntity: { id: table('a').id, type: 'table' },
    toEntity: { id: table('b').id, type: 'table' },
    lineageDetails: { pipeline, columnsLineage: [byHand] },
  });
  await publish(harvested());

  expect(server.lineage[`${S}.a -> ${S}.b`]).toMatchObject({
    pipeline,
    columnsLineage: [byHand, { fromColumns: [`${S}.a.p`], toColumn: `${S}.b.q` }],
  });

  await publish(harvested());

  expect(server.calls).toEqual([]);
});

test('a tag with no value is published, and a dot and a slash stay', async () => {
  const { publish, table } = await withOpenMetadata();

  await publish(estateOf('c.s.t').tag('c.s.t.note', 'class.phone').tag('c.s.t', 'team', 'a/b'));

  expect(tagsOf(table('t'))).toEqual(['team.a/b']);
  expect(tagsOf(table('t').columns[2])).toEqual(['lakemap."class.phone"']);
});
