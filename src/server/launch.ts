import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../model/errors.js';
import { listWorkers, sharedQueue } from '../temporal/queues.js';
import { awaitOutcome, startWorkflow, type WorkflowRequest } from '../temporal/runs.js';
import type { TemporalService } from '../temporal/service.js';

const REQUEST_TIMEOUT_MS = 10_000;
const POLL_INTERVAL_MS = 200;

interface Opening {
  waitMs: number;
  signal: AbortSignal;
  /** Whether the store shows the workflow's work yet. */
  isOpened(): Promise<boolean>;
}

/** Starts a workflow on the long-running workers of a config and a store, and returns its id. */
export function launch(
  { client }: TemporalService,
  { name, storeId }: { name: string | undefined; storeId: string },
  request: WorkflowRequest,
): Promise<string> {
  const taskQueue = sharedQueue(name);
  const workflow = {
    ...request,
    input: { ...request.input, expect: { storeId } },
  } as WorkflowRequest;

  return client.withDeadline(Date.now() + REQUEST_TIMEOUT_MS, async () => {
    if ((await listWorkers(client, taskQueue)).length === 0) {
      throw new Error(
        `No worker is polling the task queue ${taskQueue}. Start \`lakemap up\` or \`lakemap worker\`.`,
      );
    }

    return (await startWorkflow(client, taskQueue, workflow, 'the web app')).workflowId;
  });
}

/**
 * A workflow that is refused leaves nothing in the store, so only Temporal can say why. Returns
 * undefined once the workflow is in the store, and closes the connection either way.
 */
export async function whyNeverOpened(
  temporal: TemporalService,
  workflowId: string,
  { waitMs, signal, isOpened }: Opening,
): Promise<string | undefined> {
  const over = new AbortController();
  const deadline = Date.now() + waitMs;

  const ended = awaitOutcome(temporal.client.workflow.getHandle(workflowId), over.signal).then(
    ({ reason }) => reason ?? 'The workflow ended, and left nothing in this store.',
    messageOf,
  );

  try {
    while (!signal.aborted) {
      const reason = await Promise.race([ended, sleep(POLL_INTERVAL_MS)]);

      if (await isOpened()) break;
      if (reason !== undefined) return reason;
      if (Date.now() > deadline) return `No worker has taken the workflow ${workflowId}.`;
    }

    return undefined;
  } catch (error) {
    return messageOf(error);
  } finally {
    over.abort();
    await temporal.close().catch(() => {});
  }
}
