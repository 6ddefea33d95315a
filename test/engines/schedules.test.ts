import { expect, test } from 'vitest';
import { run, start, startWorker } from '../support/processes.js';
import { Project } from '../support/project.js';
import { Scenario, untilRunIs } from '../support/scenario.js';
import { until } from '../support/scratch.js';
import { useTemporal } from '../support/temporal.js';

const temporal = useTemporal();

test('a schedule fires under `lakemap up`, and completes a run', async () => {
  const scenario = await Scenario.create();
  const { project } = scenario;
  const gate = scenario.gate('edges', 6);

  await start(project, 'up', '--port', '0').says(/Workflow type/);

  expect(await project.json('schedule', 'set', '* * * * *')).toMatchObject([
    { id: 'lakemap', cron: '* * * * *', workers: 1, last_run: null },
  ]);

  await gate.reached();
  expect(await project.json('schedule', 'pause')).toMatchObject([
    { paused: true, running: true, next_runs: [] },
  ]);
  expect(await run(project, 'schedule', 'trigger')).toMatchObject({
    code: 4,
    json: { status: 'skipped' },
  });

  gate.open({});
  await untilRunIs(project, 'complete');

  expect(await project.json('runs')).toMatchObject([
    { run: 1, workflow_id: expect.stringMatching(/^lakemap-scheduled-/) },
  ]);
  await scenario.expectUndisturbed();
});

test('a scheduled run never overlaps one from the CLI, and picks it up once it has died', async () => {
  const scenario = await Scenario.create(temporal.env, { name: 'overlap' });
  const { project } = scenario;
  const gate = scenario.gate('edges', 6);

  await startWorker(project);
  await project.json('schedule', 'set', '0 3 29 2 *');

  const harvest = start(project, 'harvest');
  await gate.reached();

  const trigger = async () => {
    await until(
      'the schedule is idle',
      async () => !(await project.json('schedule', 'list'))[0].running,
    );
    const { workflow_id } = await project.json('schedule', 'trigger');

    return temporal.client.workflow.getHandle(workflow_id).result();
  };

  expect(await trigger()).toMatchObject({
    status: 'skipped',
    warnings: [{ message: expect.stringMatching(/^Run 1, .* holds the lease/) }],
  });

  await harvest.kill();
  gate.open();

  expect(await trigger()).toMatchObject({ run: 1, status: 'complete', resumed: true });
  await scenario.expectUndisturbed();
});

test('a schedule is set in a time zone, changed, paused, resumed and deleted', async () => {
  const project = new Project(temporal.env).useExport({}, { name: 'zoned' });
  const schedule = async (...args) => (await project.json('schedule', ...args))[0];

  const created = await schedule('set', '0 3 * * *', '--timezone', 'asia/tokyo');
  expect(created).toMatchObject({ id: 'lakemap-zoned', timezone: 'Asia/Tokyo', workers: 0 });
  expect(created.next_runs[0]).toMatch(/T18:00:00/);

  expect(
    (await temporal.client.schedule.getHandle('lakemap-zoned').describe()).policies,
  ).toMatchObject({ overlap: 'SKIP', catchupWindow: 3_600_000 });

  await schedule('pause');
  expect(await schedule('set', '30 4 * * *')).toMatchObject({ cron: '30 4 * * *', paused: true });
  expect((await schedule('resume')).next_runs[0]).toMatch(/T04:30:00/);

  expect((await project.cli('schedule', 'list')).stderr).toContain('No worker is polling');
  expect(await project.cli('schedule', 'trigger')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No worker is polling the task queue lakemap-zoned'),
  });

  expect((await project.cli('schedule', 'delete')).code).toBe(0);
  expect(await project.json('schedule', 'list')).toEqual([]);
});

test.each([
  [['set', 'nightly'], /refused "nightly".*five fields/],
  [['set', '61 3 * * *'], /refused "61 3 \* \* \*"/],
  [['set', ''], /five fields/],
  [['set', '0 3 31 2 *'], /never comes/],
  [['set', '0 3 * * *', '--timezone', 'Mars/Olympus'], /no time zone Mars\/Olympus/],
  [['pause'], /There is no schedule lakemap-bad/],
])('schedule %j is refused, and makes none', async (args, message) => {
  const project = new Project(temporal.env).useExport({}, { name: 'bad' });

  expect(await project.cli('schedule', ...args)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
  expect(await project.json('schedule', 'list')).toEqual([]);
});
