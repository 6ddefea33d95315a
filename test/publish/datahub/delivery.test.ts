import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sampleLakehouse } from '../../../src/demo/sample-estate.js';
import { estateOf, RECENTLY } from '../../support/estates.js';
import { FakeGms, GMS_TOKEN } from '../../support/fake-gms.js';
import { Project } from '../../support/project.js';
import { storeText } from '../../support/scenario.js';

const urn = (table) => `urn:li:dataset:(urn:li:dataPlatform:databricks,c.s.${table},PROD)`;

const toFile = (keys = {}) => ({ type: 'file', config: { filename: 'out.json', ...keys } });
const readFile = ({ folder }) => JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8'));

async function next(project, estate) {
  await project.seed(estate);

  return project.publish();
}

test('a server gets all that a file holds of the demo, and then nothing more', async () => {
  const gms = await FakeGms.start();
  const project = new Project().useExport(
    { publish_duplicates: true },
    { sinks: [gms.sink(), toFile()] },
  );

  expect(await next(project, sampleLakehouse(RECENTLY))).toMatchObject({
    status: 'complete',
    warnings: [],
  });

  const addresses = (proposals) =>
    new Set(proposals.map(({ entityUrn, aspectName }) => `${aspectName} ${entityUrn}`));

  expect(gms.written.length).toBeGreaterThan(300);
  expect(addresses(gms.written)).toEqual(addresses(readFile(project)));
  expect(await storeText(project)).not.toContain(GMS_TOKEN);

  gms.takeWrites();
  await project.publish();
  await next(project, undefined);

  expect(gms.takeWrites()).toEqual([]);
});

test("a table's lost tag and edge are removed, and a person's stay", async () => {
  const gms = await FakeGms.start();
  const project = new Project().useExport({}, { sinks: [gms.sink()] });

  const tagsOf = () => gms.aspect(urn('v'), 'globalTags').tags.map(({ tag }) => tag);
  const upstreamsOf = () =>
    gms.aspect(urn('v'), 'upstreamLineage').upstreams.map(({ dataset }) => dataset);

  const drawn = { dataset: urn('drawn'), type: 'TRANSFORMED', properties: { source: 'UI' } };
  gms.put(urn('v'), 'globalTags', { tags: [{ tag: 'urn:li:tag:by-hand' }] });
  gms.put(urn('v'), 'upstreamLineage', { upstreams: [drawn] });

  const viewOf = (table) =>
    estateOf('c.s.a', 'c.s.b')
      .table('c.s.v', ['id bigint'], { type: 'VIEW', view: `SELECT id FROM ${table}` })
      .tag('c.s.v', 'class.phone');

  await next(project, viewOf('c.s.a').tag('c.s.v', 'team', 'a/b'));

  expect(tagsOf()).toEqual(['urn:li:tag:by-hand', 'urn:li:tag:class.phone', 'urn:li:tag:team:a/b']);
  expect(upstreamsOf()).toEqual([urn('drawn'), urn('a')]);

  await next(project, viewOf('c.s.b'));

  expect(tagsOf()).toEqual(['urn:li:tag:by-hand', 'urn:li:tag:class.phone']);
  expect(upstreamsOf()).toEqual([urn('drawn'), urn('b')]);
  expect(gms.aspect(urn('v'), 'upstreamLineage').fineGrainedLineages).toMatchObject([
    { upstreams: [`urn:li:schemaField:(${urn('b')},id)`] },
  ]);
});

test('a file holds everything each time, and a retraction once', async () => {
  const project = new Project().useExport({}, { sinks: [toFile()] });
  const statusOf = (table) =>
    readFile(project).find((each) => each.entityUrn === urn(table) && each.aspectName === 'status')
      ?.aspect.json;

  await next(project, estateOf('c.s.a', 'c.s.b'));
  await next(project, estateOf('c.s.a'));
  expect([statusOf('a'), statusOf('b')]).toEqual([{ removed: false }, { removed: true }]);

  await project.publish();
  expect([statusOf('a'), statusOf('b')]).toEqual([{ removed: false }, undefined]);
});

test("a recipe's file can be in the wire's form, with patches where its switches ask", async () => {
  const project = new Project().configure({
    pipeline_name: 'nightly',
    run_id: 'r1',
    source: { type: 'export', config: { path: 'export', incremental_lineage: true } },
    sink: toFile({ legacy_nested_json_string: true }),
  });

  await next(project, estateOf('c.s.größe', 'c.s.b').event('c.s.größe', 'c.s.b'));

  const [patch, ...others] = readFile(project).filter(({ changeType }) => changeType === 'PATCH');

  expect(others).toEqual([]);
  expect(patch).toMatchObject({
    entityUrn: urn('b'),
    aspect: {
      contentType: 'application/json-patch+json',
      value: expect.stringContaining('gr\\u00f6\\u00dfe'),
    },
    systemMetadata: { runId: 'r1', pipelineName: 'nightly' },
  });
  expect(JSON.parse(patch.aspect.value)).toMatchObject([
    { op: 'add', path: `/upstreams/${urn('größe')}` },
  ]);
});
