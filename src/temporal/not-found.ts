import { ScheduleNotFoundError, WorkflowNotFoundError } from '@temporalio/client';

/** A handler for `.catch()`: gives undefined if the workflow or the schedule does not exist. */
export function ignoreNotFound(error: unknown): undefined {
  if (!(error instanceof WorkflowNotFoundError || error instanceof ScheduleNotFoundError))
    throw error;
}
