import {
  type Client,
  isGrpcDeadlineError,
  isGrpcServiceError,
  WorkflowNotFoundError,
} from '@temporalio/client';
import { PROGRESS_QUERY } from '../../workflows/contracts.js';
import type { HolderWatch } from '../engine/open-run.js';
import type { Holder } from '../model/run.js';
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
    async isLive(holder) {
      return (
        (await isOpen(client, holder)) &&
        !isAbandoned(holder.taskQueue) &&
        answersQuery(client, holder)
      );
    },

    async terminate({ workflowId, executionId }) {
      try {
        await client.workflow
          .getHandle(workflowId, executionId)
          .terminate('No worker was running this workflow, so another has taken over its lease.');
      } catch (error) {
        // The workflow has already closed, or ran on another server.
        if (!(error instanceof WorkflowNotFoundError)) throw error;
      }
    },
  };
}

export async function isOpen(
  client: Client,
  { workflowId, executionId }: Holder,
): Promise<boolean> {
  try {
    const { status } = await client.workflow.getHandle(workflowId, executionId).describe();

    return status.name === 'RUNNING';
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return false;

    throw error;
  }
}

/** Only a live worker can answer a query, whereas Temporal lists dead pollers for minutes. */
async function answersQuery(client: Client, { workflowId, executionId }: Holder): Promise<boolean> {
  const handle = client.workflow.getHandle(workflowId, executionId);

  const deadline = Date.now() + ANSWER_TIMEOUT_MS;

  try {
    await client.withDeadline(deadline, () => handle.query(PROGRESS_QUERY));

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
