import { expect, test } from 'vitest';
import { embeddedServerOf, run, start, startWorker, withJson } from '../support/processes.js';
import { Scenario, untilRunIs } from '../support/scenario.js';
import { useTemporal } from '../support/temporal.js';

const temporal = useTemporal();

test('Ctrl-C cancels the statement, stops the server, and the same command carries on', async () => {
  const scenario = await Scenario.create();
  const gate = scenario.gate('edges', 0, 'GetOperationStatus');
  const harvest = start(scenario.project, 'harvest');

  await gate.reached();

  expect(await harvest.kill('SIGINT')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The run was cancelled'),
  });
  expect(scenario.warehouse.reads('edges')[0].isCancelled).toBe(true);
  expect(embeddedServerOf(scenario.project).running()).toBeUndefined();

  gate.open();
  expect(await run(scenario.project, 'harvest')).toMatchObject({
    code: 0,
    json: { run: 1, resumed: true },
  });
  await scenario.expectUndisturbed();
});

test('a terminated workflow is picked up by the next harvest', async () => {
  const scenario = await Scenario.create(temporal.env);
  const gate = scenario.gate('edges', 6);
  const harvest = start(scenario.project, 'harvest');

  await gate.reached();
  const [{ workflow_id }] = await scenario.project.json('runs');
  await temporal.client.workflow.getHandle(workflow_id).terminate();

  expect((await harvest.ended).code).toBe(1);
  expect(await scenario.project.json('runs')).toMatchObject([{ status: 'failed' }]);

  gate.open();
  expect(await run(scenario.project, 'harvest')).toMatchObject({
    code: 0,
    json: { run: 1, resumed: true },
  });
  await scenario.expectUndisturbed();
});

test('SIGTERM drains a worker, and the next carries on', async () => {
  const scenario = await Scenario.create(temporal.env, { name: 'drain' });
  const gate = scenario.gate('edges', 6);
  const worker = await startWorker(scenario.project);

  await run(scenario.project, 'harvest', '--detach');
  await gate.reached();

  const { code, stderr } = await worker.kill('SIGTERM');
  const log = stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).msg);

  expect(code).toBe(0);
  expect(log).toEqual(
    expect.arrayContaining(['Worker ready', 'Run started', 'Draining', 'Stopped']),
  );

  gate.open();
  await startWorker(scenario.project);
  await untilRunIs(scenario.project, 'complete');
  await scenario.expectUndisturbed();
});

test('while a run is live, the same command follows it and any other is skipped', async () => {
  const scenario = await Scenario.create();
  const gate = scenario.gate('edges', 6);
  const first = start(scenario.project, 'harvest', '--format', 'json');
  await gate.reached();

  const second = start(scenario.project, 'harvest', '--format', 'json');
  await second.says(/this command will follow it/);

  expect(await run(scenario.project, 'harvest', '--from', '.')).toMatchObject({
    code: 4,
    json: { status: 'skipped' },
    stderr: expect.stringMatching(/Run 1, .* holds the lease: workflow harvest-/),
  });

  gate.open({});

  for (const harvest of [first, second]) {
    expect(withJson(await harvest.ended)).toMatchObject({
      code: 0,
      json: { run: 1, status: 'complete', resumed: false },
    });
  }
  expect(embeddedServerOf(scenario.project).running()).toBeUndefined();
  await scenario.expectUndisturbed();
});

test('a command that follows a run takes it over when its process dies', async () => {
  const scenario = await Scenario.create();
  const gate = scenario.gate('edges', 6);
  const first = start(scenario.project, 'harvest');
  await gate.reached();

  const second = start(scenario.project, 'harvest', '--format', 'json');
  await second.says(/this command will follow it/);
  await first.kill();
  gate.open();

  expect(withJson(await second.ended)).toMatchObject({ code: 0, json: { run: 1, resumed: true } });
  await scenario.expectUndisturbed();
});

test('--detach says when there is no standing worker, also just after one has died', async () => {
  const { project } = await Scenario.create(temporal.env, { name: 'nobody' });
  await (await startWorker(project)).kill();

  expect(await run(project, 'harvest', '--detach')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('none is polling the task queue lakemap-nobody'),
  });
});

test('a worker that comes back with another config refuses the run', async () => {
  const scenario = await Scenario.create(temporal.env, { name: 'changed' });
  const gate = scenario.gate('edges', 6);
  const worker = await startWorker(scenario.project);

  await run(scenario.project, 'harvest', '--detach');
  await gate.reached();
  await worker.kill('SIGTERM');
  gate.open();

  await startWorker(
    scenario.project.useWarehouse(scenario.warehouse, { catalogs: ['east'] }, { name: 'changed' }),
  );
  await untilRunIs(scenario.project, 'failed');

  expect((await scenario.project.json('runs', '1')).error).toContain(
    "This worker's config differs from the run's",
  );
  expect(scenario.rowsServed('edges')).toBe(6);
});
