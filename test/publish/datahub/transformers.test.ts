import { describe, expect, test } from 'vitest';
import { estateOf } from '../../support/estates.js';
import { FakeGms } from '../../support/fake-gms.js';
import { Project } from '../../support/project.js';
import { datasetUrn, FILE_SINK, proposalsOf } from '../../support/proposals.js';

const [ORDERS, STAFF] = ['c.sales.orders', 'c.hr.staff'].map((name) => datasetUrn(name));
const [PII, GOLD, TIER] = ['pii', 'gold', 'tier:1'].map((name) => `urn:li:tag:${name}`);
const [TEAM, MONEY] = ['urn:li:corpGroup:data', 'urn:li:glossaryTerm:Money'];

const estate = () =>
  estateOf('c.hr.staff')
    .table('c.sales.orders', ['id bigint', 'amount double'], { owner: 'ann@example.com' })
    .tag('c.sales.orders', 'tier', '1');

const recipe = (sink, transformers) => ({
  source: { type: 'export', config: { path: 'export', include_ownership: true } },
  sink,
  transformers: transformers.map(([type, config]) => ({ type, config })),
});

const transformedBy = (...transformers) =>
  proposalsOf(new Project().configure(recipe(FILE_SINK, transformers)), estate());

const tagsOf = ({ globalTags }) => globalTags?.tags.map(({ tag }) => tag);

test("tags are added to the source's own, in order, and each has its entity", async () => {
  const { of, having } = await transformedBy(
    ['simple_add_dataset_tags', { tag_urns: [GOLD, TIER] }],
    ['pattern_add_dataset_tags', { tag_pattern: { rules: { '.*\\.hr\\.': [PII] } } }],
  );

  expect(tagsOf(of(ORDERS))).toEqual([TIER, GOLD]);
  expect(tagsOf(of(STAFF))).toEqual([GOLD, TIER, PII]);
  expect(having('tagKey')).toEqual(expect.arrayContaining([GOLD, PII]));
});

test.each([
  [{ '.*': [GOLD], '.*staff': [PII] }, true, [GOLD]],
  [{ '.*': [GOLD], '.*staff': [PII] }, false, [GOLD, PII]],
  [{ staff: [PII], '.*STAFF': [PII] }, false, undefined],
])('the rules %j with first_match_only %s give %j', async (rules, first_match_only, tags) => {
  const config = { tag_pattern: { rules, first_match_only } };
  const { of } = await transformedBy(['pattern_add_dataset_tags', config]);

  expect(tagsOf(of(STAFF))).toEqual(tags);
});

test('owners are added, or replace those of the source, or are all removed', async () => {
  const ownersAfter = async (...transformers) =>
    (await transformedBy(...transformers)).of(ORDERS).ownership.owners;

  const added = { owner_urns: [TEAM], ownership_type: 'technical_owner' };
  const team = { owner: TEAM, type: 'TECHNICAL_OWNER' };

  expect(await ownersAfter(['simple_add_dataset_ownership', added])).toEqual([
    { owner: 'urn:li:corpuser:ann@example.com', type: 'DATAOWNER' },
    team,
  ]);
  expect(
    await ownersAfter(['simple_add_dataset_ownership', { ...added, replace_existing: true }]),
  ).toEqual([team]);
  expect(await ownersAfter(['simple_remove_dataset_ownership', {}])).toEqual([]);
});

test('a misspelt entity type, which would leave tables without their owners, is refused', () => {
  const owning = ['simple_add_ownership', { owner_urns: [TEAM], entity_types: ['datasets'] }];

  expect(() => new Project().configure(recipe(FILE_SINK, [owning])).config()).toThrow(
    /entity_types.* must be one of: dataset,/,
  );
});

test('fields get tags and terms by their paths, and a dataset gets properties and a status', async () => {
  const { of } = await transformedBy(
    ['pattern_add_dataset_schema_tags', { tag_pattern: { rules: { '.*amount': [PII] } } }],
    ['pattern_add_dataset_schema_terms', { term_pattern: { rules: { '.*amount': [MONEY] } } }],
    ['simple_add_dataset_properties', { properties: { team: 'data' } }],
    ['mark_dataset_status', { removed: true }],
  );
  const { schemaMetadata, datasetProperties, status } = of(ORDERS);

  expect(schemaMetadata.fields.map(tagsOf)).toEqual([undefined, [PII]]);
  expect(schemaMetadata.fields[1].glossaryTerms.terms).toEqual([{ urn: MONEY }]);
  expect(datasetProperties).toMatchObject({ name: 'orders', customProperties: { team: 'data' } });
  expect(status).toEqual({ removed: true });
});

test('with is_container, a schema and its catalog get what their tables get', async () => {
  const domain_pattern = { rules: { '.*\\.hr\\.': ['urn:li:domain:people'] } };
  const { of, having } = await transformedBy([
    'pattern_add_dataset_domain',
    { domain_pattern, is_container: true },
  ]);

  expect(having('domains').map((urn) => of(urn).containerProperties?.name ?? urn)).toEqual([
    'c',
    'hr',
    STAFF,
  ]);
});

describe('on a server', () => {
  async function publishing(...transformers) {
    const gms = await FakeGms.start();
    const project = new Project().configure(recipe(gms.sink(), transformers));
    await project.seed(estate());

    return { gms, project };
  }

  test("people's edits survive, and what a recipe no longer adds is taken back", async () => {
    const replacing = { replace_existing: true, semantics: 'OVERWRITE' };
    const { gms, project } = await publishing(
      ['simple_add_dataset_tags', { tag_urns: [GOLD], ...replacing }],
      ['simple_add_dataset_terms', { term_urns: [MONEY], ...replacing }],
    );

    const byHand = 'urn:li:glossaryTerm:ByHand';
    const held = () => [
      ...tagsOf(gms.state.aspects[STAFF]),
      ...gms.aspect(STAFF, 'glossaryTerms').terms.map(({ urn }) => urn),
    ];

    gms.put(STAFF, 'globalTags', { tags: [{ tag: PII }] });
    gms.put(STAFF, 'glossaryTerms', { terms: [{ urn: byHand }] });

    await project.publish();
    expect(held()).toEqual([PII, GOLD, byHand, MONEY]);

    await project.configure(recipe(gms.sink(), [])).publish();
    expect(held()).toEqual([PII, byHand]);
  });

  test('a transformer that lakemap lacks stops the publish before any request', async () => {
    const { gms, project } = await publishing(['simple_add_dataset_tag', {}]);

    expect((await project.publish()).error).toMatch(
      /no transformer simple_add_dataset_tag, .* nothing is sent .* Did you mean simple_add_dataset_tags\?/,
    );
    expect(gms.requests).toEqual([]);
  });

  test('so does a domain that is given by a word which is no id', async () => {
    const { gms, project } = await publishing([
      'simple_add_dataset_domain',
      { domains: ['Sales'] },
    ]);

    expect((await project.publish()).error).toMatch(/has no domain with the id Sales/);
    expect(gms.written).toEqual([]);

    gms.put('urn:li:domain:Sales', 'domainProperties', { name: 'Sales' });
    await project.publish();
    expect(gms.aspect(ORDERS, 'domains')).toEqual({ domains: ['urn:li:domain:Sales'] });
  });
});

test.each([
  [{ tag_urns: ['pii'] }, /tag_urns.* must be a whole URN, which starts with urn:li:tag:/],
  [{ tag_urns: [PII], replace_exsting: true }, /replace_exsting.*Did you mean replace_existing\?/],
])('the config %j is refused', (config, message) => {
  const project = new Project().configure(recipe(FILE_SINK, [['simple_add_dataset_tags', config]]));

  expect(() => project.config()).toThrow(message);
});
