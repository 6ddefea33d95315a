import { describe, expect, test } from 'vitest';
import { listSteps } from '../../src/engine/step-records.js';
import { isRunning } from '../../src/temporal/processes.js';
import { estateOf, inLetters, numbered } from '../support/estates.js';
import { embeddedServerOf, run, start, startWorker, withJson } from '../support/processes.js';
import { Project } from '../support/project.js';
import {
  expectSameOutcome,
  handedOver,
  Scenario,
  storeText,
  untilRunIs,
} from '../support/scenario.js';
import { until } from '../support/scratch.js';
import { useTemporal } from '../support/temporal.js';
import { serveWeb } from '../support/web.js';

const temporal = useTemporal();

describe('kill -9 of the worker', () => {
  test('shows in the web app, until another is back', async () => {
    const scenario = await Scenario.create(temporal.env, { name: 'watched' });
    const gate = scenario.gate('tables', 6);
    const web = await serveWeb(scenario.project);
    const state = async () => (await web.get('/catalog/scan-status')).state;

    const worker = await startWorker(scenario.project);
    await run(scenario.project, 'harvest', '--detach');
    await gate.reached(2);
    expect(await state()).toBe('running');

    await worker.kill();
    gate.open();
    await until('the run shows as failed', async () => (await state()) === 'failed');

    expect(await web.get('/runs/1')).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('No worker is polling the task queue lakemap-watched.'),
    });

    await startWorker(scenario.project);
    await until('the run is over', async () => (await state()) === 'completed');
  });

  test.each([
    ['inventory', 'tables', 2],
    ['lineage', 'edges', 1],
  ])('in %s', async (name, kind, reads) => {
    const scenario = await Scenario.create(temporal.env, { name });
    const gate = scenario.gate(kind, 6);

    const worker = await startWorker(scenario.project);
    expect(await run(scenario.project, 'harvest', '--detach')).toMatchObject({
      code: 0,
      json: { run: 1, status: 'running' },
    });

    await gate.reached(reads);
    await worker.kill();
    gate.open();
    expect(await scenario.project.json('tables')).toEqual([]);

    await startWorker(scenario.project);
    await untilRunIs(scenario.project, 'complete');

    expect(scenario.warehouse.reads(kind).map(handedOver)).toEqual(Array(2 * reads).fill(6));
    await scenario.expectUndisturbed();
  });

  test('in scoring', async () => {
    const groups = 15_000;
    const estate = estateOf(
      ...numbered('', groups)
        .map(inLetters)
        .flatMap((name) => [`c.a.${name}`, `c.b.${name}`]),
    );
    const project = new Project(temporal.env)
      .useExport({}, { name: 'scoring' })
      .writeExport(estate);

    const view = { db: (await project.store()).db, run: 1 };
    const scored = async () =>
      (await listSteps(view)).find(({ name }) => name === 'scoreDuplicates')?.rows;

    const worker = await startWorker(project);
    await run(project, 'harvest', '--detach');
    await until('some groups are stored', scored);
    await worker.kill();
    expect(await scored()).toBeLessThan(groups);

    await startWorker(project);
    await untilRunIs(project, 'complete');

    const undisturbed = new Project();
    await undisturbed.harvest(estate);

    expect(await scored()).toBe(groups);
    await expectSameOutcome(project, undisturbed);
  });
});

test('kill -9 of the Temporal server', async () => {
  const scenario = await Scenario.create();
  const gate = scenario.gate('edges', 6);
  const harvest = start(scenario.project, 'harvest', '--format', 'json');

  await gate.reached();
  process.kill(embeddedServerOf(scenario.project).running().pid, 'SIGKILL');
  gate.open({});

  expect(withJson(await harvest.ended)).toMatchObject({
    code: 0,
    json: { run: 1 },
    stderr: expect.stringContaining('Temporal server has stopped. Starting it again'),
  });
  expect(embeddedServerOf(scenario.project).running()).toBeUndefined();
  await scenario.expectUndisturbed();
});

describe('kill -9 of `lakemap harvest`', () => {
  test.each([
    ['with its whole process tree', true],
    ['alone, which orphans its server', false],
  ])('%s', async (_, killsServer) => {
    const scenario = await Scenario.create();
    const gate = scenario.gate('tables', 6);
    const harvest = start(scenario.project, 'harvest');

    await gate.reached(2);
    const server = embeddedServerOf(scenario.project).running();

    await harvest.kill();
    if (killsServer) process.kill(server.pid, 'SIGKILL');
    gate.open();

    expect(await run(scenario.project, 'harvest')).toMatchObject({
      code: 0,
      json: { run: 1, resumed: true },
      stderr: expect.stringContaining('Resuming run 1 from its checkpoints'),
    });
    expect(isRunning(server.pid)).toBe(false);
    await scenario.expectUndisturbed();
  });

  test('leaves a workflow that is terminated, and so cannot be woken', async () => {
    const scenario = await Scenario.create(temporal.env);
    const gate = scenario.gate('edges', 6);
    const harvest = start(scenario.project, 'harvest');

    await gate.reached();
    await harvest.kill();
    gate.open();

    const [{ workflow_id }] = await scenario.project.json('runs');
    await run(scenario.project, 'harvest');

    expect((await temporal.client.workflow.getHandle(workflow_id).describe()).status.name).toBe(
      'TERMINATED',
    );
    await scenario.expectUndisturbed();
  });
});

test('a harvest that was taken for dead wakes with a page in hand, and writes nothing', async () => {
  const scenario = await Scenario.create(temporal.env);
  const gate = scenario.gate('edges', 6);
  const sleeper = start(scenario.project, 'harvest');

  await gate.reached();
  sleeper.signal('SIGSTOP');
  gate.open({});

  const successor = await run(scenario.project, 'harvest');

  expect(successor, successor.stderr).toMatchObject({
    code: 0,
    json: { run: 1, resumed: true },
  });
  const before = await storeText(scenario.project);

  sleeper.signal('SIGCONT');

  expect(await sleeper.ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('taken over'),
  });
  expect(await storeText(scenario.project)).toBe(before);
  await scenario.expectUndisturbed({ spare: 2 });
});
