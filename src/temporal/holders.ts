import {
  type Client,
  isGrpcDeadlineError,
  isGrpcServiceError,
  type WorkflowHandle,
} from '@temporalio/client';
import { PROGRESS_QUERY } from '../../workflows/contracts.js';
import type { HolderWatch } from '../engine/open-run.js';
import type { Holder } from '../model/run.js';
import { ignoreNotFound } from './not-found.js';
import { isAbandoned } from './queues.js';

/** Temporal first offers a query, for some seconds, to the worker that last ran the workflow. */
const ANSWER_TIMEOUT_MS = 15_000;

const TIMER_SLACK_MS = 2000;

const FAILED_PRECONDITION = 9;

/**
 * Checks whether the workflow that holds the store's lease is alive. Mistaking a busy one for dead
 * is safe, because the lease's epoch stops it from writing once it has been replaced.
 */
export function watchHolders(client: Client): HolderWatch {
  return {
    isLive: async (holder) =>
      (await isOpen(client, holder)) &&
      !isAbandoned(holder.taskQueue) &&
      answersQuery(client, holder),

    async terminate(holder) {
      // The workflow may have closed already, or have run on another server.
      await handleOf(client, holder)
        .terminate('No worker was running this workflow, so another has taken over its lease.')
        .catch(ignoreNotFound);
    },
  };
}

export async function isOpen(client: Client, holder: Holder): Promise<boolean> {
  const description = await handleOf(client, holder).describe().catch(ignoreNotFound);

  return description?.status.name === 'RUNNING';
}

/** Only a live worker can answer a query, whereas Temporal lists dead pollers for minutes. */
async function answersQuery(client: Client, holder: Holder): Promise<boolean> {
  const deadline = Date.now() + ANSWER_TIMEOUT_MS;

  try {
    await client.withDeadline(deadline, () => handleOf(client, holder).query(PROGRESS_QUERY));

    return true;
  } catch (error) {
    const cause = error instanceof Error ? error.cause : undefined;
    const hasNoPoller = isGrpcServiceError(cause) && cause.code === FAILED_PRECONDITION;

    // If the server's timer fires before ours, the error is a cancellation or a reset instead.
    const isLate = isGrpcDeadlineError(error) || Date.now() > deadline - TIMER_SLACK_MS;

    if (hasNoPoller || isLate) return false;

    throw error;
  }
}

function handleOf(client: Client, { workflowId, executionId }: Holder): WorkflowHandle {
  return client.workflow.getHandle(workflowId, executionId);
}
