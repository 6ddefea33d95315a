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

/** A query first waits some seconds for the worker that last had the workflow. */
const ANSWER_TIMEOUT_MS = 15_000;

const TIMER_SLACK_MS = 2000;

const FAILED_PRECONDITION = 9;

/** Taking a busy holder for dead wastes little and harms nothing: the epoch shuts it out. */
export function watchHolders(client: Client): HolderWatch {
  return {
    async isLive(holder) {
      return (
        (await isOpen(client, holder)) && !isAbandoned(holder.taskQueue) && answers(client, holder)
      );
    },

    async terminate({ workflowId, executionId }) {
      try {
        await client.workflow
          .getHandle(workflowId, executionId)
          .terminate('No worker was running this workflow, so another has taken over its lease.');
      } catch (error) {
        // It has closed, or was on another server.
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

/** Only a worker can answer a query, whereas Temporal lists pollers for minutes after they have died. */
async function answers(client: Client, { workflowId, executionId }: Holder): Promise<boolean> {
  const handle = client.workflow.getHandle(workflowId, executionId);

  const deadline = Date.now() + ANSWER_TIMEOUT_MS;

  try {
    await client.withDeadline(deadline, () => handle.query(PROGRESS_QUERY));

    return true;
  } catch (error) {
    const cause = error instanceof Error ? error.cause : undefined;
    const hasNoPoller = isGrpcServiceError(cause) && cause.code === FAILED_PRECONDITION;

    // If the server's timer fires before ours, the call ends as cancelled or reset and not as late.
    const isLate = isGrpcDeadlineError(error) || Date.now() > deadline - TIMER_SLACK_MS;

    if (hasNoPoller || isLate) return false;

    throw error;
  }
}
