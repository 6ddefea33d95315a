import { listWorkers, sharedQueue } from '../temporal/queues.js';
import { startWorkflow, type WorkflowRequest } from '../temporal/runs.js';
import type { TemporalService } from '../temporal/service.js';

const REQUEST_TIMEOUT_MS = 10_000;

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
