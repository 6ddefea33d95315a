import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll } from 'vitest';
import { createLogger } from '../../src/monitoring/logger.js';
import { connectTemporal } from '../../src/temporal/service.js';
import { startWorker } from '../../src/temporal/worker.js';
import { onFinished } from './lifetime.js';
import { isolatedEnv, makeFolder, removeFolder } from './scratch.js';

/** One real Temporal server for all the tests of a file. The object is filled in before they run. */
export function useTemporal() {
  const temporal = {};
  const home = makeFolder();

  beforeAll(async () => {
    const service = await connectTemporal({ home, env: isolatedEnv(), announce: () => {} });

    Object.assign(temporal, service, { env: { TEMPORAL_ADDRESS: service.endpoint.address } });
  });

  afterAll(async () => {
    await temporal.close?.();
    removeFolder(home);
  });

  return temporal;
}

/** A worker in this process, for one test. */
export async function serve(temporal, project) {
  const context = await project.context();
  const taskQueue = `test-${randomUUID()}`;
  const lines = [];

  const log = createLogger(
    { write: (line) => lines.push(JSON.parse(line)) },
    context.config.secrets,
    {},
  );
  const worker = await startWorker(temporal, context, taskQueue, log);
  onFinished(() => worker.stop());

  return {
    lines,
    start: (args = [], type = 'harvest') =>
      temporal.client.workflow.start(type, { taskQueue, args, workflowId: `test-${randomUUID()}` }),
  };
}

/** The failure that a workflow ends with. */
export function failureOf(handle) {
  return handle.result().then(
    (result) => Promise.reject(new Error(`The workflow succeeded with ${JSON.stringify(result)}`)),
    (error) => error.cause ?? error,
  );
}

/** The numbers of the attempts that ended the activities of a workflow and of its children. */
export async function attemptsOfActivities(client, { workflowId }) {
  const { events } = await client.workflow.getHandle(workflowId).fetchHistory();
  const attempts = events.flatMap(
    (event) => event.activityTaskStartedEventAttributes?.attempt ?? [],
  );

  for (const event of events) {
    const child = event.childWorkflowExecutionStartedEventAttributes?.workflowExecution;
    if (child) attempts.push(...(await attemptsOfActivities(client, child)));
  }

  return new Set(attempts);
}

/** Every history on the server, with its payloads readable. */
export async function allHistoryText(client) {
  const texts = [];

  for await (const { history } of client.workflow.list().intoHistories()) {
    texts.push(
      JSON.stringify(history.events, function (key, value) {
        return key === 'data' && this[key] ? Buffer.from(this[key], 'base64').toString() : value;
      }),
    );
  }

  return texts.join('\n');
}
