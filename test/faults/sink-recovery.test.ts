import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { alwaysFailing, promptly } from '../support/awkward-front.js';
import { estateOf, numbered } from '../support/estates.js';
import { Project } from '../support/project.js';
import { behindFront, SERVER_KINDS } from '../support/sinks.js';

async function publishing(kind) {
  const server = await behindFront(kind);
  const project = new Project().useExport({}, { sinks: [server.sink], fail_safe_threshold: 100 });

  const publish = async (estate) => {
    await project.seed(estate);

    return project.publish();
  };

  return { ...server, project, publish };
}

const failingWrites = (request, forward) =>
  request.method === 'GET' ? forward() : alwaysFailing('')(request, forward);

describe.each(SERVER_KINDS)('%s', (kind) => {
  test('a table is retracted though the answer to its only write was lost', async () => {
    const { front, publish, tables } = await publishing(kind);
    await publish(estateOf('c.s.a'));

    front.behaviour = async (request, forward) => {
      const reply = await forward();

      return request.method === 'GET' ? reply : { status: 502, headers: {}, body: '' };
    };

    expect(await publish(estateOf('c.s.a', 'c.s.brief'))).toMatchObject({ status: 'failed' });
    expect(tables()).toEqual(['a', 'brief']);

    front.behaviour = promptly;
    await publish(estateOf('c.s.a'));

    expect(tables()).toEqual(['a']);
  });

  test('a server that answers every write with a 500 is down, and no record is blamed', async () => {
    const { front, publish } = await publishing(kind);
    await publish(estateOf('c.s.a'));
    front.behaviour = failingWrites;

    expect(await publish(estateOf('c.s.a', 'c.s.new'))).toMatchObject({
      status: 'failed',
      refused: 0,
      error: expect.stringContaining('HTTP 500'),
    });
  });
});

test('a first publish to a server that fails every write gives up early', async () => {
  const { front, publish } = await publishing('OpenLineage');
  front.behaviour = failingWrites;

  expect(await publish(estateOf(...numbered('c.s.t', 100)))).toMatchObject({
    status: 'failed',
    refused: 0,
  });
  expect(new Set(front.requests.map(({ text }) => text)).size).toBeLessThan(50);
});

test.each(['DataHub', 'OpenMetadata'])(
  'a table that returns to %s has lost the tag that it had when it went',
  async (kind) => {
    const { publish, tables, fake } = await publishing(kind);
    const tags = () =>
      kind === 'DataHub'
        ? fake.aspect('urn:li:dataset:(urn:li:dataPlatform:databricks,c.s.t,PROD)', 'globalTags')
        : fake.get('tables', 'unity-catalog.c.s.t');

    await publish(estateOf('c.s.a', 'c.s.t').tag('c.s.t', 'certified'));
    expect(await publish(estateOf('c.s.a').add('table_tags'))).toMatchObject({ retracted: 1 });
    await publish(estateOf('c.s.a', 'c.s.t').add('table_tags'));

    expect(tables()).toEqual(['a', 't']);
    expect(tags().tags).toEqual([]);
  },
);

test('a table that returns to an OpenLineage receiver is created, once', async () => {
  const { project, publish, fake } = await publishing('OpenLineage');

  await publish(estateOf('c.s.a', 'c.s.t'));
  await publish(estateOf('c.s.a'));
  await publish(estateOf('c.s.a'));
  await project.seed(estateOf('c.s.a', 'c.s.t'));
  expect(await project.json('publish', '--dry-run')).toMatchObject([{ action: 'add' }]);

  await project.publish();
  await publish(estateOf('c.s.a', 'c.s.t').tag('c.s.t', 'pii'));

  expect(
    fake.events
      .flatMap(({ outputs }) => outputs.filter(({ name }) => name === 'c.s.t'))
      .map(({ facets }) => facets.lifecycleStateChange?.lifecycleStateChange),
  ).toEqual([undefined, 'DROP', 'CREATE', undefined]);
});

test.each(['file', 'openlineage'])('a %s sink writes privately in the home', async (type) => {
  const sinks = ['home/out/inside', 'outside'].map((filename) => ({
    name: filename,
    type,
    config: { filename },
  }));
  const project = new Project().useExport({}, { sinks });
  const othersMay = (path) => statSync(join(project.folder, path)).mode & 0o066;

  mkdirSync(project.home, { recursive: true });
  await project.seed(estateOf('c.s.a'));
  await project.publish();

  expect(['home/out', 'home/out/inside'].map(othersMay)).toEqual([0, 0]);
  expect(othersMay('outside')).toBe(othersMay('lakemap.yml'));
});
