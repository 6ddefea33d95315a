import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { homeFolder } from '../config/home.js';
import { LakemapError } from '../model/errors.js';
import { listWorkers, sharedQueue } from '../temporal/queues.js';
import { awaitOutcome, startWorkflow, type WorkflowRequest } from '../temporal/runs.js';
import { reachTemporal, unlessDiskFills } from '../temporal/service.js';
import type { WorkerAddress } from './worker-address.js';

/** A worker that has only just started takes a moment to be listed. */
const WORKER_WAIT_MS = 5000;

/** Has the running workers run a workflow, and gives its result. It rejects if there is none. */
export async function runOnWorkers<Result>(
  { name, home, env = process.env }: WorkerAddress,
  request: WorkflowRequest,
): Promise<Result> {
  const taskQueue = sharedQueue(name);
  const temporal = await reachTemporal(homeFolder(home, env), env);
  const { client, close } = temporal;
  const over = new AbortController();

  try {
    await awaitWorker(client, taskQueue);

    const { result, reason } = await unlessDiskFills(
      temporal,
      startWorkflow(client, taskQueue, request, 'a program').then((handle) =>
        awaitOutcome(handle, over.signal),
      ),
    );
    if (result === undefined) throw new LakemapError('invalid', reason ?? 'The run failed.');

    return result as Result;
  } finally {
    over.abort();
    await close();
  }
}

async function awaitWorker(client: Client, taskQueue: string): Promise<void> {
  const deadline = Date.now() + WORKER_WAIT_MS;

  while ((await listWorkers(client, taskQueue)).length === 0) {
    if (Date.now() > deadline) {
      throw new LakemapError(
        'invalid',
        `No worker is polling the task queue ${taskQueue}. Start one with createWorker or \`lakemap worker\`, and give its config's name as \`name\`.`,
      );
    }

    await sleep(100);
  }
}
