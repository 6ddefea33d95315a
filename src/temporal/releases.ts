import { hostname } from 'node:os';
import type { Client } from '@temporalio/client';
import { VERSION } from '../config/version.js';
import { failRun } from '../engine/close-run.js';
import { expectationOf } from '../engine/expectation.js';
import { readLease } from '../engine/lease.js';
import { uncommittedRun } from '../engine/runs.js';
import type { WorkerContext } from '../engine/worker-context.js';
import type { Logger } from '../monitoring/logger.js';
import { ignoreNotFound } from './not-found.js';

const RELEASE = `lakemap-${VERSION}`;
const REASON = `Another release began it, and the workers now run lakemap ${VERSION}.`;

/** History records the worker of each task, so this reveals which release began a workflow. */
export function workerIdentity(): string {
  return `${RELEASE}:${process.pid}@${hostname()}`;
}

/**
 * Terminates a queue's open workflows that another release began. This release may be unable to
 * replay them, and a schedule skips every run while its last workflow is still open.
 */
export async function endOtherReleases(
  client: Client,
  context: WorkerContext,
  taskQueue: string,
  log: Logger,
): Promise<void> {
  const terminated = await terminateWorkflows(client, taskQueue);
  if (terminated.length === 0) return;

  log.warn({ executions: terminated }, 'Terminated the workflows that another release began');

  const { epoch, holder } = await readLease(context.store.db);
  const run = await uncommittedRun(context.store.db);

  if (run && holder && terminated.includes(holder.executionId))
    await failRun(context, { run: run.id, epoch, ...expectationOf(context) }, REASON);
}

/** Returns the execution ids of the workflows that it terminated. */
async function terminateWorkflows(client: Client, taskQueue: string): Promise<string[]> {
  const query = `TaskQueue = '${taskQueue}' AND ExecutionStatus = 'Running'`;
  const terminated: string[] = [];

  for await (const { workflowId, runId } of client.workflow.list({ query })) {
    const handle = client.workflow.getHandle(workflowId, runId);

    try {
      const { events } = await handle.fetchHistory();
      const firstTask = events?.find((event) => event.workflowTaskCompletedEventAttributes);
      const identity = firstTask?.workflowTaskCompletedEventAttributes?.identity;

      // Any release may run a workflow that no worker has begun.
      if (firstTask === undefined || identity?.startsWith(`${RELEASE}:`)) continue;

      await handle.terminate(REASON);
      terminated.push(runId);
    } catch (error) {
      // It may have closed since it was listed, as a child does when its parent is terminated.
      ignoreNotFound(error);
    }
  }

  return terminated;
}
