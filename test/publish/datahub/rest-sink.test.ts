import { describe, expect, test, vi } from 'vitest';
import * as listings from '../../../src/publish/datahub/listings.js';
import { datasetUrn, fieldUrn } from '../../../src/publish/datahub/urns.js';
import { estateOf, numbered } from '../../support/estates.js';
import { FakeGms } from '../../support/fake-gms.js';
import { Project } from '../../support/project.js';

// Delivery alone: the entities are made by hand, so that any of them can be odd.

const MIB = 1024 * 1024;
const PROPERTY = 'urn:li:structuredProperty:tier';

const urn = (name) => datasetUrn({ platform: 'hive', name, env: 'PROD' });
const table = (name, aspects = {}) => ({ urn: urn(name), type: 'dataset', aspects, isOwned: true });

const tags = (...names) => ({ tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })) });
const domains = (...names) => ({ domains: names.map((name) => `urn:li:domain:${name}`) });
const owners = (...names) => ({
  owners: names.map((name) => ({ owner: `urn:li:corpuser:${name}`, type: 'DATAOWNER' })),
});

const lineage = (from, columns = []) => ({
  upstreams: from.map((name) => ({ dataset: urn(name), type: 'TRANSFORMED' })),
  fineGrainedLineages: columns.map((column) => ({
    upstreams: [fieldUrn(urn(from[0]), column)],
    downstreams: [fieldUrn(urn('a'), column)],
  })),
});

const definition = (displayName) => ({
  urn: PROPERTY,
  type: 'structuredProperty',
  aspects: { propertyDefinition: { displayName } },
  isOwned: false,
});
const tier = { properties: [{ propertyUrn: PROPERTY, values: [{ string: 'gold' }] }] };

const writesTo = (gms) => gms.requests.filter(({ method }) => method !== 'GET');

async function delivering(sinkKeys = {}, sourceKeys = {}) {
  const gms = await FakeGms.start();
  const project = new Project().useExport(sourceKeys, { sinks: [gms.sink(sinkKeys)] });
  await project.seed(estateOf('c.s.t').grant('c', 'analysts', 'SELECT'));

  function publish(entities, options) {
    const items = entities.map((body) => ({ key: body.key ?? body.urn, body }));

    async function* read() {
      yield { items, cursor: ['end'] };
    }

    vi.spyOn(listings, 'datahubListings').mockReturnValue([{ name: 'entities', read }]);

    return project.publish(options);
  }

  return { gms, project, publish };
}

describe.each([
  ['batches', {}, 'v1.6.0'],
  ['OpenAPI', { endpoint: 'openapi' }, 'v1.6.0'],
  ['single proposals to an old server', { mode: 'async' }, 'v1.2.0'],
])('by %s', (_, keys, version) => {
  test("what lakemap added and has lost is removed, and people's edits stay", async () => {
    const { gms, publish } = await delivering(keys);
    const held = (name) => gms.aspect(urn('a'), name);
    gms.version = version;

    gms.put(urn('a'), 'globalTags', tags('by-hand'));
    gms.put(urn('a'), 'ownership', owners('steward'));
    gms.put(urn('a'), 'upstreamLineage', lineage(['drawn'], ['x']));

    await publish([
      definition('Tier'),
      table('a', {
        globalTags: tags('team:a/b~c', 'größe', 'old'),
        ownership: owners('ann'),
        structuredProperties: tier,
        upstreamLineage: lineage(['s3/raw', 'gone'], ['id', 'dropped']),
      }),
    ]);

    expect(held('structuredProperties')).toEqual(tier);
    expect(held('ownership')).toEqual(owners('steward', 'ann'));

    await publish([
      table('a', {
        globalTags: tags('team:a/b~c', 'größe'),
        upstreamLineage: lineage(['s3/raw'], ['id']),
      }),
    ]);

    expect(held('globalTags')).toEqual(tags('by-hand', 'team:a/b~c', 'größe'));
    expect(held('ownership')).toEqual(owners('steward'));
    expect(held('structuredProperties')).toEqual({ properties: [] });
    expect(held('upstreamLineage')).toMatchObject({
      upstreams: lineage(['drawn', 's3/raw']).upstreams,
      fineGrainedLineages: [
        { upstreams: [fieldUrn(urn('drawn'), 'x')] },
        { upstreams: [fieldUrn(urn('s3/raw'), 'id')] },
      ],
    });
  });

  test('a definition is stored before any value, and never overwritten', async () => {
    const { gms, publish } = await delivering({ ...keys, max_per_batch: 2 });
    const tables = numbered('t', 9).map((name) => table(name, { structuredProperties: tier }));
    gms.version = version;

    expect(await publish([definition('Tier'), ...tables])).toMatchObject({ sent: 10, refused: 0 });

    await publish([definition('Renamed'), ...tables]);
    expect(gms.aspect(PROPERTY, 'propertyDefinition')).toEqual({ displayName: 'Tier' });
  });
});

test('what was added to an old server is removed from it after an upgrade', async () => {
  const { gms, publish } = await delivering();

  gms.version = 'v1.2.0';
  await publish([table('a', { globalTags: tags('x'), ownership: owners('ann') })]);

  gms.version = 'v1.7.0';
  await publish([table('a')]);

  expect(gms.state.aspects[urn('a')]).toMatchObject({ globalTags: tags(), ownership: owners() });
});

test('only the aspects that changed are sent, unless all are asked for', async () => {
  const { gms, publish } = await delivering();
  const named = (name) => [table('a', { datasetProperties: { name }, globalTags: tags('x') })];

  await publish(named('first'));
  gms.takeWrites();

  await publish(named('second'));
  expect(gms.takeWrites()).toEqual([`UPSERT datasetProperties ${urn('a')}`]);

  const before = gms.state;
  gms.wipe();

  await publish(named('second'), { full: true });
  expect(gms.state).toEqual(before);
});

test('incremental_properties spares the properties that others wrote', async () => {
  const { gms, publish } = await delivering({}, { incremental_properties: true });
  gms.put(urn('a'), 'datasetProperties', { customProperties: { theirs: '1' } });

  await publish([
    table('a', { datasetProperties: { customProperties: { 'a/b': '2', old: '3' } } }),
  ]);
  await publish([table('a', { datasetProperties: { customProperties: { 'a/b': '2' } } })]);

  expect(gms.aspect(urn('a'), 'datasetProperties').customProperties).toEqual({
    theirs: '1',
    'a/b': '2',
  });
});

test('only an owned entity is soft-deleted, and it is shown again when it returns', async () => {
  const { gms, publish } = await delivering();
  const sibling = {
    ...table('path', { siblings: { siblings: [urn('a')], primary: true } }),
    isOwned: false,
  };
  const tag = { urn: 'urn:li:tag:x', type: 'tag', aspects: { tagKey: { name: 'x' } } };
  const all = [tag, table('a', { globalTags: tags('x') }), sibling];

  await publish(all);
  const before = gms.state;
  gms.takeWrites();

  expect(await publish([])).toMatchObject({ retracted: 2 });
  expect(gms.takeWrites().sort()).toEqual([
    `PATCH siblings ${urn('path')}`,
    `UPSERT status ${urn('a')}`,
  ]);
  expect(gms.aspect(urn('a'), 'status')).toEqual({ removed: true });
  expect(gms.aspect(urn('path'), 'siblings')).toEqual({ siblings: [], primary: true });

  await publish(all);
  expect(gms.state).toEqual(before);
});

test('after a partial run nothing is taken off, and the next whole one makes up for it', async () => {
  const { gms, project, publish } = await delivering();
  const viewProperties = { materialized: false, viewLogic: 'SELECT 1', viewLanguage: 'SQL' };
  const later = [table('a', { globalTags: tags('new') })];

  await publish([table('a', { globalTags: tags('old'), viewProperties }), table('b')]);

  expect((await project.seed(estateOf('c.s.t'))).status).toBe('partial');
  expect(await publish(later)).toMatchObject({ sent: 1, retracted: 0 });
  expect(await publish(later)).toMatchObject({ sent: 0 });
  expect(gms.state.aspects[urn('a')]).toMatchObject({
    globalTags: tags('old', 'new'),
    viewProperties,
  });

  await project.seed(estateOf('c.s.t').grant('c', 'analysts', 'SELECT'));

  expect(await publish(later)).toMatchObject({ sent: 1, retracted: 1 });
  expect(gms.state.aspects[urn('a')]).toMatchObject({
    globalTags: tags('new'),
    viewProperties: { viewLogic: '' },
  });
});

test('a domain is set where there is none, and changed only where lakemap set it', async () => {
  const { gms, publish } = await delivering();
  const names = ['ours', 'chosen-before', 'chosen-since'];
  const held = () => names.map((name) => gms.aspect(urn(name), 'domains'));
  const publishAll = (aspects) => publish(names.map((name) => table(name, aspects)));

  gms.put(urn('chosen-before'), 'domains', domains('hr'));
  await publishAll({ domains: domains('sales') });
  gms.put(urn('chosen-since'), 'domains', domains('hr'));

  for (const now of [['finance'], [], ['sales']]) {
    await publishAll(now.length > 0 ? { domains: domains(...now) } : {});

    expect(held()).toEqual([domains(...now), domains('hr'), domains('hr')]);
  }
});

test.each([400, 403, 422])(
  'a record that gets HTTP %i costs one warning, and is tried again next time',
  async (status) => {
    const { gms, publish } = await delivering();
    const tables = numbered('t', 150).map((name) => table(name, { globalTags: tags('x') }));
    const bad = tables[77].urn;

    gms.intercept = (proposals) => proposals.some(({ entityUrn }) => entityUrn === bad) && status;

    expect(await publish(tables)).toMatchObject({
      status: 'complete',
      sent: 149,
      warnings: [{ code: 'record_refused', message: expect.stringContaining(bad) }],
    });
    expect(Object.keys(gms.state.aspects)).toHaveLength(149);

    gms.intercept = () => undefined;
    expect(await publish(tables)).toMatchObject({ sent: 1, unchanged: 149, warnings: [] });
  },
);

test('a URN that the server would pass over in silence is never sent', async () => {
  const { gms, publish } = await delivering();
  const long = 'ü'.repeat(90);

  const { warnings, ...counts } = await publish([
    table(long),
    table('a', {
      datasetProperties: { customProperties: { tag: 'no URN', owner: 'ann' } },
      globalTags: tags('fine', 'padded '),
      upstreamLineage: lineage([long, 'b'], ['id']),
    }),
  ]);

  expect(counts).toMatchObject({ sent: 1, refused: 1 });
  expect(warnings.map(({ message }) => message).join('\n')).toMatch(/512 bytes.*white space/s);
  expect(gms.state.aspects[urn('a')]).toMatchObject({
    datasetProperties: { customProperties: { tag: 'no URN', owner: 'ann' } },
    globalTags: tags('fine'),
    upstreamLineage: lineage(['b']),
  });
});

test('rows of a time series are added, and an entity is in one request at a time', async () => {
  const { gms, publish } = await delivering({ max_per_batch: 2 });
  const days = Array.from({ length: 12 }, (_, day) => ({
    ...table('a'),
    key: `day ${day}`,
    isOwned: false,
    events: [{ aspectName: 'datasetUsageStatistics', aspect: { timestampMillis: day } }],
  }));

  await publish(days);
  await publish(days, { full: true });

  expect(await publish([])).toMatchObject({ retracted: 0 });
  expect(gms.rows(urn('a'), 'datasetUsageStatistics')).toHaveLength(12);
  expect(gms.mostInFlight).toBe(1);
});

test.each([
  [{}, { perRequest: 100, atOnce: 15, isQueued: true }],
  [
    { max_per_batch: 200, max_threads: 2 },
    { perRequest: 200, atOnce: 2, isQueued: true },
  ],
  [{ mode: 'SYNC' }, { perRequest: 100, atOnce: 1, isQueued: false }],
])('with %j, requests keep to %j', async (keys, { perRequest, atOnce, isQueued }) => {
  const { gms, publish } = await delivering(keys);

  await publish(numbered('t', 600).map((name) => table(name, { globalTags: tags('x') })));

  expect(writesTo(gms).map(({ proposals }) => proposals.length)).toEqual(
    Array(1200 / perRequest).fill(perRequest),
  );
  expect(gms.requests.filter(({ url }) => url.startsWith('/aspects/'))).toHaveLength(2 * 20);
  expect(gms.mostInFlight).toBeLessThanOrEqual(atOnce);
  expect(gms.written.every((proposal) => proposal.isQueued === isQueued)).toBe(true);
});

test('an oversize aspect is cut short with a warning, and large ones are spread over requests', async () => {
  const { gms, publish } = await delivering();
  const fields = numbered('f', 600).map((fieldPath) => ({
    fieldPath,
    description: 'x'.repeat(10_000),
  }));
  const view = (viewLogic) => ({ viewProperties: { viewLogic, viewLanguage: 'SQL' } });

  const { warnings } = await publish([
    table('wide', { schemaMetadata: { schemaName: 'wide', fields } }),
    table('long', view('é'.repeat(MIB))),
    ...numbered('large', 3).map((name) => table(name, view('x'.repeat(4 * MIB)))),
  ]);

  const kept = gms.aspect(urn('wide'), 'schemaMetadata').fields;

  expect(warnings.map(({ code }) => code)).toEqual(['aspect_trimmed', 'aspect_trimmed']);
  expect(kept.length).toBeGreaterThan(500);
  expect(kept).toEqual(fields.slice(0, kept.length));
  expect(gms.aspect(urn('long'), 'viewProperties').viewLogic.length).toBeGreaterThan(MIB / 2);
  expect(writesTo(gms)).toHaveLength(2);
});

test('a patch that outgrows the limit is sent in parts, and loses nothing', async () => {
  const { gms, publish } = await delivering();
  const upstreams = numbered('c', 700).map((column) => fieldUrn(urn('b'), column));
  const downstreams = [fieldUrn(urn('a'), 'x'.repeat(10_000))];
  const upstreamLineage = { upstreams: [], fineGrainedLineages: [{ upstreams, downstreams }] };

  expect(await publish([table('a', { upstreamLineage })])).toMatchObject({ warnings: [] });
  expect(gms.aspect(urn('a'), 'upstreamLineage').fineGrainedLineages).toHaveLength(700);
});

test.each([
  [{ retry_max_times: 1 }, 503, 'complete'],
  [{ retry_max_times: 0 }, 503, 'failed'],
  [{ retry_max_times: 1, retry_status_codes: [409] }, 409, 'complete'],
  [{ retry_max_times: 1, retry_status_codes: [409] }, 503, 'failed'],
])('with %j, one HTTP %i leaves the attempt %s', async (keys, answer, status) => {
  const { gms, publish } = await delivering(keys);
  gms.intercept = () => gms.requests.length === 2 && answer;

  expect(await publish([table('a')])).toMatchObject({ status });
});

test('of two records with one key the first stands, and neither is sent again', async () => {
  const { gms, project } = await delivering();
  const page = (name) => ({
    items: [{ key: urn('a'), body: table('a', { datasetProperties: { name } }) }],
    cursor: [name],
  });

  async function* read() {
    yield* ['first', 'second'].map(page);
  }

  vi.spyOn(listings, 'datahubListings').mockReturnValue([{ name: 'entities', read }]);

  expect(await project.publish()).toMatchObject({ sent: 1 });
  expect(await project.publish()).toMatchObject({ sent: 0, unchanged: 1 });
  expect(gms.aspect(urn('a'), 'datasetProperties')).toEqual({ name: 'first' });
});
