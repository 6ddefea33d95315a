import { randomUUID } from 'node:crypto';
import { NativeConnection, Worker } from '@temporalio/worker';
import { expect, onTestFinished, test } from 'vitest';
import { createActivities } from '../../activities/index.js';
import { VERSION } from '../../src/config/version.js';
import { createLogger } from '../../src/monitoring/logger.js';
import { watchHolders } from '../../src/temporal/holders.js';
import { HarvestSchedule } from '../../src/temporal/schedules.js';
import { installRuntime, startWorker, workflowBundlePath } from '../../src/temporal/worker.js';
import { estateOf } from '../support/estates.js';
import { Project } from '../support/project.js';
import { until } from '../support/scratch.js';
import { useTemporal } from '../support/temporal.js';

const temporal = useTemporal();
const log = createLogger({ write() {} }, { redact: (text) => text }, {});

const START_TIMER = 3;

async function scheduledProject() {
  const project = new Project().useExport(
    {},
    { sinks: [{ type: 'file', config: { filename: 'out.json' } }] },
  );
  const context = await project.writeExport(estateOf('c.s.t')).context();
  const taskQueue = `test-${randomUUID()}`;

  const schedule = new HarvestSchedule(temporal.client, taskQueue);
  await schedule.set('0 3 1 1 *', 'UTC');

  return { project, context, taskQueue, schedule };
}

async function startOurWorker({ context, taskQueue }) {
  const worker = await startWorker(temporal, context, taskQueue, log);
  onTestFinished(() => worker.stop());
}

async function statusOf(workflowId) {
  return (await temporal.client.workflow.getHandle(workflowId).describe()).status.name;
}

function untilListed(taskQueue, count) {
  const query = `TaskQueue = '${taskQueue}' AND ExecutionStatus = 'Running'`;

  return until(
    `${count} workflows are listed`,
    async () => (await temporal.client.workflow.count(query)).count === count,
  );
}

async function nextTick({ schedule }) {
  const workflowId = await until('the schedule starts a run', () => schedule.trigger(), 30_000);

  return temporal.client.workflow.getHandle(workflowId).result();
}

/** Does a workflow's first task with a command that no code of ours would give. */
async function beginWithTimer(taskQueue, identity) {
  const { workflowService, options } = temporal.client;
  const { namespace } = options;
  const request = { namespace, identity, taskQueue: { name: taskQueue } };
  const { taskToken } = await temporal.client.withDeadline(Date.now() + 60_000, () =>
    workflowService.pollWorkflowTaskQueue(request),
  );

  const startTimerCommandAttributes = { timerId: '1', startToFireTimeout: { seconds: 1 } };
  const commands = [{ commandType: START_TIMER, startTimerCommandAttributes }];

  await workflowService.respondWorkflowTaskCompleted({ namespace, identity, taskToken, commands });
}

test.each([
  ['another release', '1@old', 'TERMINATED'],
  ['another build of this release', `lakemap-${VERSION}:1@old`, 'FAILED'],
])(
  'a workflow of %s that cannot be replayed does not block the schedule',
  async (_, identity, status) => {
    const setup = await scheduledProject();
    const old = await setup.schedule.trigger();

    await beginWithTimer(setup.taskQueue, identity);
    await untilListed(setup.taskQueue, 1);
    await startOurWorker(setup);
    await until('it closes', async () => (await statusOf(old)) !== 'RUNNING', 30_000);

    expect(await statusOf(old)).toBe(status);
    expect(await nextTick(setup)).toMatchObject({ status: 'complete' });
  },
);

test("another release's harvest and publish write no more, though they could be replayed", async () => {
  const setup = await scheduledProject();
  const { project, context, taskQueue, schedule } = setup;
  await project.harvest();

  // The same code under the SDK's own identity, as 0.1.0 ran, which stops in mid-run.
  const held = new Set();
  const hold = (name) => async () => {
    held.add(name);
    throw new Error('The worker was killed');
  };

  installRuntime(log);
  const connection = await NativeConnection.connect(temporal.endpoint);
  const oldWorker = await Worker.create({
    connection,
    taskQueue,
    workflowBundle: { codePath: workflowBundlePath() },
    activities: {
      ...createActivities({ context, holders: watchHolders(temporal.client), log }),
      readInventory: hold('harvest'),
      sendToSink: hold('publish'),
    },
  });

  const publish = `publish-${randomUUID()}`;
  await temporal.client.workflow.start('publish', { taskQueue, workflowId: publish });
  const harvest = await schedule.trigger();

  await oldWorker.runUntil(until('both are under way', () => held.size === 2));
  await connection.close();
  await untilListed(taskQueue, 4);

  const { db } = context.store;
  const { holder } = await db.selectFrom('lease').select('holder').executeTakeFirst();
  const older = JSON.stringify({ ...JSON.parse(holder), release: undefined });
  await db.updateTable('lease').set({ holder: older }).execute();
  await db.updateTable('run').set({ holder: older }).where('id', '=', 2).execute();

  await startOurWorker(setup);

  expect([await statusOf(harvest), await statusOf(publish)]).toEqual(['TERMINATED', 'TERMINATED']);
  expect((await project.json('runs'))[0]).toMatchObject({ run: 2, status: 'failed' });
  await untilListed(taskQueue, 0);

  expect(await nextTick(setup)).toMatchObject({
    run: 3,
    status: 'complete',
    resumed: false,
    warnings: [{ code: 'run_rolled_back' }],
    sinks: [{ status: 'complete' }],
  });
});

test('a workflow that no worker has begun is left to run', async () => {
  const setup = await scheduledProject();
  const waiting = await setup.schedule.trigger();

  await untilListed(setup.taskQueue, 1);
  await startOurWorker(setup);

  expect(await temporal.client.workflow.getHandle(waiting).result()).toMatchObject({ run: 1 });
});
