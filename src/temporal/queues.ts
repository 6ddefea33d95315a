import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { Client } from '@temporalio/client';
import { isKnownToBeGone } from './processes.js';

const PRIVATE_PREFIX = 'private:';
const TASK_QUEUE_TYPE_WORKFLOW = 1;

/** An idle worker polls once a minute, but Temporal lists a dead one for five minutes. */
const MAX_POLL_AGE_SECONDS = 75;

/** The task queue of long-running workers. */
export function sharedQueue(configName: string | undefined): string {
  return configName === undefined ? 'lakemap' : `lakemap-${configName}`;
}

/** A queue for this process alone. Its name lets others tell when the process has exited. */
export function privateQueue(): string {
  return `${PRIVATE_PREFIX}${randomBytes(4).toString('hex')}:${process.pid}@${hostname()}`;
}

export function isPrivate(taskQueue: string): boolean {
  return taskQueue.startsWith(PRIVATE_PREFIX);
}

export function isAbandoned(taskQueue: string): boolean {
  return isPrivate(taskQueue) && isKnownToBeGone(taskQueue);
}

/** The identities of the workers that are polling a queue. */
export async function listWorkers(client: Client, taskQueue: string): Promise<string[]> {
  const { pollers } = await client.workflowService.describeTaskQueue({
    namespace: client.options.namespace,
    taskQueue: { name: taskQueue },
    taskQueueType: TASK_QUEUE_TYPE_WORKFLOW,
  });

  const recently = Date.now() / 1000 - MAX_POLL_AGE_SECONDS;

  return pollers
    .filter(({ lastAccessTime }) => Number(lastAccessTime?.seconds ?? 0) > recently)
    .flatMap(({ identity }) => identity ?? [])
    .filter((identity) => !isKnownToBeGone(identity));
}
