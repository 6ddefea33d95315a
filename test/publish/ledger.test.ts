import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deliver } from '../../src/publish/ledger/deliver.js';
import { beginPublication, endPublication } from '../../src/publish/publication.js';
import { sendRecords } from '../../src/publish/send-records.js';
import { BatchRefused } from '../../src/publish/sink.js';
import { discardProgress } from '../../src/store/purge.js';
import { estateOf, numbered } from '../support/estates.js';
import { FakeReceiver, RECEIVER_TOKEN } from '../support/fake-receiver.js';
import { Project } from '../support/project.js';
import { storeText } from '../support/scenario.js';
import { crashAfter, NOBODY_IS_LIVE, newHolder } from '../support/steps.js';

const NO_FAIL_SAFE = { fail_safe_threshold: 100 };

async function publishing(estate) {
  const receiver = await FakeReceiver.start();
  const project = new Project().useExport({}, { sinks: [receiver.sink], ...NO_FAIL_SAFE });

  await project.seed(estate);

  return { project, receiver };
}

async function next({ project }, estate) {
  await project.seed(estate);

  return project.publish();
}

const about = (table) => (event) => event.outputs[0].name === table;

test('only what has changed is sent, and what has gone is retracted once', async () => {
  const setting = await publishing(estateOf('c.s.a', 'c.s.b', 'c.s.gone'));
  const { project, receiver } = setting;

  expect(await project.publish()).toMatchObject({ status: 'complete', sent: 3 });
  expect(await next(setting, undefined)).toMatchObject({ sent: 0, unchanged: 3 });
  expect(receiver.requests).toBe(3);

  const later = estateOf('c.s.a', 'c.s.b').event('c.s.a', 'c.s.b');

  expect(await next(setting, later)).toMatchObject({ sent: 1, unchanged: 1, retracted: 1 });
  expect(receiver.jobs).toEqual({ 'c.s.a': '', 'c.s.b': 'c.s.a', 'c.s.gone': 'DROP' });
  expect(await project.publish()).toMatchObject({ sent: 0, retracted: 0 });
  expect(await project.publish({ full: true })).toMatchObject({ sent: 2, unchanged: 0 });
  expect(await storeText(project)).not.toContain(RECEIVER_TOKEN);
});

test('a partial run retracts nothing, not even a facet, and the next whole one makes up for it', async () => {
  const before = estateOf('c.s.a', 'c.s.gone').tag('c.s.a', 'pii').grant('c', 'analysts', 'SELECT');
  const after = () => estateOf('c.s.a').add('table_tags');
  const setting = await publishing(before);
  await setting.project.publish();

  expect((await setting.project.seed(after())).status).toBe('partial');
  expect(await setting.project.publish()).toMatchObject({
    retracted: 0,
    left_out: [{ code: 'removals_held' }],
  });
  expect(JSON.stringify(setting.receiver.events)).not.toMatch(/DROP|_deleted/);

  expect(await next(setting, after().grant('c', 'analysts', 'SELECT'))).toMatchObject({
    sent: 1,
    retracted: 1,
  });
  expect(setting.receiver.events.findLast(about('c.s.a')).outputs[0].facets.tags._deleted).toBe(
    true,
  );
});

test.each([
  [undefined, ''],
  [{ enabled: true, remove_stale_metadata: false }, ''],
  [{ enabled: true }, 'DROP'],
])(
  'a recipe with stateful_ingestion %j leaves a dropped table as "%s"',
  async (stateful_ingestion, fate) => {
    const receiver = await FakeReceiver.start();
    const project = new Project().configure({
      pipeline_name: 'nightly',
      source: { type: 'export', config: { path: 'export', stateful_ingestion } },
      sink: receiver.sink,
    });

    await next({ project }, estateOf('c.s.a', 'c.s.gone'));
    await next({ project }, estateOf('c.s.a'));

    expect(receiver.jobs['c.s.gone']).toBe(fate);
  },
);

test("another config's sources are neither sent nor retracted", async () => {
  const { project, receiver } = await publishing(estateOf('c.s.a'));
  await project.publish();

  project.configure({
    sources: [{ name: 'other', type: 'export', config: { path: 'export' } }],
    sinks: [receiver.sink],
  });

  expect(await next({ project }, estateOf('d.s.b'))).toMatchObject({
    sent: 1,
    unchanged: 0,
    retracted: 0,
  });
});

test('what two sources share is sent once, and stands until both have dropped it', async () => {
  const receiver = await FakeReceiver.start();
  const folders = ['east', 'west'];
  const project = new Project().configure({
    sources: folders.map((name) => ({ name, type: 'export', config: { path: name } })),
    sinks: [receiver.sink],
  });

  const publishWith = (...estates) => {
    for (const [index, estate] of estates.entries())
      project.writeExport(estate, `${project.folder}/${folders[index]}`);

    return next({ project }, undefined);
  };
  const [both, one] = [estateOf('c.s.a', 'c.s.shared'), estateOf('c.s.a')];

  expect(await publishWith(both, both)).toMatchObject({ sent: 2 });
  expect(await publishWith(one, both)).toMatchObject({ sent: 0, retracted: 0 });
  expect(await publishWith(one, one)).toMatchObject({ retracted: 1 });
});

test('a refused record costs one warning, and is tried again next time', async () => {
  const { project, receiver } = await publishing(estateOf('c.s.a', 'c.s.bad'));
  receiver.intercept = (event) => (about('c.s.bad')(event) ? 422 : undefined);

  expect(await project.publish()).toMatchObject({
    status: 'complete',
    sent: 1,
    refused: 1,
    warnings: [
      {
        code: 'record_refused',
        message: expect.stringMatching(/c\.s\.bad.*HTTP 422: Not this one/),
      },
    ],
  });

  receiver.intercept = () => undefined;

  expect(await project.publish()).toMatchObject({ sent: 1, unchanged: 1, warnings: [] });
});

test('a server that refuses every record has failed, and `runs` says so until it catches up', async () => {
  const { project, receiver } = await publishing(estateOf('c.s.a', 'c.s.b'));
  receiver.intercept = () => 400;

  expect(await project.publish()).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('every record'),
  });
  expect((await project.cli('runs')).stdout).toContain('complete, a sink failed');

  receiver.intercept = () => undefined;
  await project.publish();

  expect((await project.cli('runs')).stdout).not.toContain('failed');
});

test('an outage loses nothing, and what was accepted before it is not sent again', async () => {
  const { project, receiver } = await publishing(estateOf(...numbered('c.s.t', 30)));
  receiver.intercept = () => (receiver.events.length >= 12 ? 502 : undefined);

  expect(await project.publish()).toMatchObject({ status: 'failed', sent: 12 });

  receiver.intercept = () => undefined;

  expect(await project.publish()).toMatchObject({ status: 'complete', sent: 18, unchanged: 12 });
  expect(receiver.events).toHaveLength(30);
});

test('a crash between pages is not taken for the loss of the earlier or the later ones', async () => {
  const { project } = await publishing(estateOf(...numbered('c.s.t', 201)));
  await project.publish();

  expect(await project.publish({ onCommit: crashAfter(1) })).toMatchObject({
    status: 'failed',
    retracted: 0,
  });

  const context = await project.context();
  const { db } = context.store;
  const request = { sink: 'openlineage', holder: newHolder(), isFull: false };
  const id = await beginPublication(context, NOBODY_IS_LIVE, request);
  const attempt = { signal: new AbortController().signal, beat() {}, advanced: crashAfter(1) };

  await expect(sendRecords(context, id, attempt)).rejects.toThrow('Simulated crash');

  // Runs keep their lists of seen ids in the same table.
  for (const run of [1, id]) await discardProgress({ db, run });
  await sendRecords(context, id, attempt);

  expect(await endPublication(db, id)).toMatchObject({ unchanged: 201, sent: 0, retracted: 0 });
  expect(await db.selectFrom('seen').selectAll().execute()).toEqual([]);
});

test('a dry run lists the changes, and contacts nobody', async () => {
  const setting = await publishing(estateOf('c.s.a', 'c.s.b', 'c.s.gone'));
  const { project, receiver } = setting;
  await project.publish();
  await project.seed(estateOf('c.s.a', 'c.s.b', 'c.s.new').tag('c.s.b', 'pii'));

  expect(
    (await project.json('publish', '--dry-run')).map(({ action, key }) => `${action} ${key}`),
  ).toEqual([
    'change unity-catalog/c.s.b',
    'add unity-catalog/c.s.new',
    'retract unity-catalog/c.s.gone',
  ]);
  expect(receiver.requests).toBe(3);
  expect(await project.publish()).toMatchObject({ sent: 2, retracted: 1 });
});

test('a refused batch is halved until the bad records stand alone', async () => {
  const bad = [13, 70];
  const refused = [];
  let requests = 0;
  let accepted = 0;

  await deliver({ batchSize: 64, concurrency: 2 }, [...Array(128).keys()], {
    async attempt(batch) {
      requests += 1;
      if (batch.some((item) => bad.includes(item))) throw new BatchRefused('No.');

      return batch.map(() => ({}));
    },
    onResult: (item, result) => (result.refused ? refused.push(item) : accepted++),
  });

  expect(refused.sort()).toEqual(bad);
  expect(accepted).toBe(126);
  expect(requests).toBe(2 * (1 + 2 * 6));
});

test.each([
  [{}, /has no sinks/],
  [{ sinks: [{ type: 'openlineage' }] }, /sinks\[0\]\.config: needs either url or filename/],
  [
    { sinks: [{ type: 'openlinage' }] },
    /sinks\[0\]\.type: lakemap has no openlinage sink.*Did you mean openlineage/,
  ],
  [
    { sinks: [1, 2].map(() => ({ type: 'openlineage', config: { filename: 'x' } })) },
    /sinks\[1\]: leads to the same place/,
  ],
  [{ sinks: [{ type: 'openlineage', config: { filename: 'x' } }] }, /nothing to publish yet/],
])('publish with %j is bad usage', async (topLevel, message) => {
  const project = new Project().useExport({}, topLevel).writeExport(estateOf('c.s.a'));

  expect(await project.cli('publish')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test('a config whose sources no run has read publishes nothing, and its file stays whole', async () => {
  const sinks = [{ type: 'openlineage', config: { filename: 'events.jsonl' } }];
  const project = new Project().useExport({}, { sinks });
  await project.seed(estateOf('c.s.a'));
  await project.publish();

  project.configure({
    sources: [{ name: 'other', type: 'export', config: { path: 'export' } }],
    sinks,
  });

  expect(await project.cli('publish')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No run has read other. The store has: lake.'),
  });
  expect(readFileSync(join(project.folder, 'events.jsonl'), 'utf8')).toContain('c.s.a');
});
