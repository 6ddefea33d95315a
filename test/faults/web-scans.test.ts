import { expect, onTestFinished, test } from 'vitest';
import { markCommitted } from '../../src/engine/runs.js';
import { createLogger } from '../../src/monitoring/logger.js';
import { freePort } from '../../src/temporal/ports.js';
import { listWorkers, sharedQueue } from '../../src/temporal/queues.js';
import { startWorker } from '../../src/temporal/worker.js';
import { ORDERS, ordersIn } from '../support/duplicates.js';
import { harvested, Project } from '../support/project.js';
import { until } from '../support/scratch.js';
import { crashAfter } from '../support/steps.js';
import { serve, useTemporal } from '../support/temporal.js';
import { serveWeb } from '../support/web.js';

const temporal = useTemporal();
let projects = 0;

function newProject(name = `web-${++projects}`) {
  return new Project(temporal.env)
    .useExport({}, { name, app: { temporal_ui_url: 'https://temporal.example/' } })
    .writeExport(ordersIn('a.x.orders').table('b.y.orders', ORDERS.slice(1)));
}

async function stand(project) {
  const context = await project.context();
  const queue = sharedQueue(context.config.name);

  const worker = await startWorker(
    temporal,
    context,
    queue,
    createLogger({ write() {} }, context.config.secrets, {}),
  );
  onTestFinished(() => worker.stop());

  await until(
    'the worker polls',
    async () => (await listWorkers(temporal.client, queue)).length > 0,
  );
}

const untilOver = (web) =>
  until('the run is over', async () => {
    const status = await web.get('/duplicates/detect-status');

    return status.state !== 'running' && status;
  });

test('a scan and a detection run as workflows, and a second click starts nothing', async () => {
  const project = newProject();
  await stand(project);
  const web = await serveWeb(project);

  const clicks = await Promise.all([1, 2].map(() => web.post('/catalog/scan-all')));

  expect(clicks.map(({ body }) => body.state)).toEqual(['running', 'running']);
  expect(await untilOver(web)).toMatchObject({
    state: 'completed',
    run: 1,
    catalogs_done: 2,
    result: { groups_count: 1 },
  });

  const { read_at } = await web.get('/overview');

  expect((await web.post('/duplicates/detect?threshold=1.1')).status).toBe(422);
  expect((await web.post('/duplicates/detect?threshold=0.95')).body.state).toBe('started');
  expect(await untilOver(web)).toMatchObject({
    phase: 'detection',
    run: 2,
    result: { groups_count: 0 },
  });

  expect(await web.get('/overview')).toMatchObject({
    threshold: 0.95,
    read_at,
    counts: { tables: 2 },
  });
  expect((await web.get('/runs')).items.map(({ kind }) => kind)).toEqual(['detect', 'harvest']);
  expect((await web.get('/runs/2')).temporal_url).toMatch(
    /^https:\/\/temporal.example\/namespaces\/default\/workflows\/detect-/,
  );
});

test('a detection never costs a failed run its progress, and Resume finishes that run', async () => {
  const project = newProject();
  await project.harvest();
  await project.harvest(undefined, { onCommit: crashAfter(1, 'reconcile') });

  const detection = await (await serve(temporal, project)).start([], 'detect');
  expect(await detection.result()).toMatchObject({ status: 'skipped' });

  await stand(project);
  const web = await serveWeb(project);

  expect((await web.post('/duplicates/detect')).body).toMatchObject({
    state: 'busy',
    message: expect.stringContaining('Run 2 is unfinished'),
  });

  await web.post('/catalog/scan-all?resume=true');

  expect(await untilOver(web)).toMatchObject({ state: 'completed', run: 2 });
  expect((await web.get('/runs/2')).resumed).toBe(true);
});

test("a worker's refusal is reported, though it leaves no run", async () => {
  await stand(newProject('shared-queue'));
  const web = await serveWeb(newProject('shared-queue'));

  await web.post('/catalog/scan-all');

  expect(await untilOver(web)).toMatchObject({
    state: 'failed',
    error: expect.stringContaining('another store'),
  });
});

test('a refusal gives way when the run that was unfinished commits', async () => {
  const project = newProject('outlived');
  await project.harvest();
  await project.harvest(undefined, { onCommit: crashAfter(1, 'reconcile') });

  await stand(newProject('outlived'));
  const web = await serveWeb(project);

  await web.post('/catalog/scan-all');
  expect(await untilOver(web)).toMatchObject({ state: 'failed', run: null });

  const { counts } = await web.get('/overview');
  await markCommitted({ db: (await project.store()).db, run: 2 }, 'complete', counts);

  expect(await web.get('/catalog/scan-status')).toMatchObject({ state: 'completed', run: 2 });
});

test('two clicks at once are both told why nothing can start', async () => {
  const web = await serveWeb(newProject());

  const clicks = await Promise.all([1, 2].map(() => web.post('/catalog/scan-all')));

  expect(clicks.map(({ status }) => status)).toEqual([503, 503]);
});

test.each([
  [
    'does not answer',
    async () => ({ TEMPORAL_ADDRESS: `127.0.0.1:${await freePort()}` }),
    'Cannot connect to Temporal',
  ],
  ['has no worker', async () => temporal.env, 'No worker is polling the task queue lakemap.'],
])('if Temporal %s, reading works and a scan says why it cannot start', async (_, env, cause) => {
  const { project } = await harvested(ordersIn('a.x.orders'));
  Object.assign(project.env, await env());
  const web = await serveWeb(project);

  expect(await web.post('/catalog/scan-all')).toMatchObject({
    status: 503,
    body: { detail: expect.stringContaining(cause) },
  });
  expect((await web.get('/catalog/scan-status')).state).toBe('completed');
  expect((await web.get('/tables')).total).toBe(1);
});
