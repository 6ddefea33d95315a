import { expect, test } from 'vitest';
import { COLUMNS, estateOf } from '../../support/estates.js';
import { FakeGms } from '../../support/fake-gms.js';
import { seeded } from '../../support/project.js';

const TARGET = 'urn:li:dataset:(urn:li:dataPlatform:databricks,c.s.b,PROD)';

async function publishing(sinkKeys = {}, estate = estateOf('c.s.a', 'c.s.b')) {
  const gms = await FakeGms.start();
  const sinks = [gms.sink(sinkKeys)];
  const { project } = await seeded(estate.event('c.s.a', 'c.s.b'), {}, { sinks });

  return { gms, project };
}

test('lineage that DataHub queues and then cannot patch is reported, and sent again', async () => {
  const { gms, project } = await publishing({ timeout_sec: 2 });
  const columnEdge = { upstreams: ['x'], downstreams: ['y', 'z'] };
  gms.put(TARGET, 'upstreamLineage', { upstreams: [], fineGrainedLineages: [columnEdge] });

  const first = await project.publish();

  expect(first).toMatchObject({ status: 'complete', refused: 1 });
  expect(first.warnings[0].message).toMatch(/c\.s\.b.*upstreamLineage.*several downstream/);

  gms.put(TARGET, 'upstreamLineage', undefined);

  expect(await project.publish()).toMatchObject({ sent: 1, unchanged: first.sent, refused: 0 });
  expect(gms.aspect(TARGET, 'upstreamLineage').upstreams).toHaveLength(1);
});

test('siblings that an old server cannot patch are reported', async () => {
  const estate = estateOf('c.s.a').table('c.s.b', COLUMNS, { path: 's3://lake/b' });
  const { gms, project } = await publishing({ timeout_sec: 2 }, estate);
  Object.assign(gms, { version: 'v1.0.0', patchesSiblings: false });

  const { warnings } = await project.publish();

  expect(warnings.map(({ message }) => /siblings.*upgrade/i.test(message))).toEqual([true, true]);
});

test('a queue that is behind is waited for', async () => {
  const { gms, project } = await publishing();
  gms.lag = 3;

  expect(await project.publish()).toMatchObject({ status: 'complete', warnings: [] });
  expect(gms.aspect(TARGET, 'upstreamLineage').upstreams).toHaveLength(1);
});
