import { Context } from '@temporalio/activity';
import type { ApplicationFailure } from '@temporalio/common';
import { z } from 'zod';
import { refuseForeignRun } from '../src/engine/expectation.js';
import type { Attempt } from '../src/engine/progress.js';
import { Step } from '../src/engine/step.js';
import { LakemapError } from '../src/model/errors.js';
import type { Lease, StepName } from '../src/model/run.js';
import { HOUR_MS } from '../src/model/time.js';
import type { Dependencies } from './dependencies.js';
import { toFailure } from './failures.js';

const BEAT_INTERVAL_MS = 1000;

/** An activity that has waited this long for the store is taken to be stuck. */
const LONGEST_STORE_WAIT_MS = HOUR_MS;

/**
 * The last attempt that stored anything. The cursor is in the store, not here, so a lost heartbeat
 * only makes the activity give up sooner.
 */
const heartbeatDetails = z.object({ advancedIn: z.number() }).catch({ advancedIn: 1 });

/** Runs one step of a run as an activity. It heartbeats only as its work advances, so a stuck step times out. */
export function stepActivity<Result>(
  dependencies: Dependencies,
  lease: Lease,
  name: StepName,
  work: (step: Step) => Promise<Result>,
  shard?: string,
): Promise<Result> {
  let step: Step | undefined;

  return longActivity(
    dependencies,
    async (attempt) => {
      refuseForeignRun(dependencies.context, lease);

      step = new Step(dependencies.context, lease, name, attempt, shard);
      await step.report();

      return work(step);
    },
    async (retryReason) => step?.report(retryReason),
  );
}

/** Runs short work as an activity. A timer heartbeats, and the start-to-close timeout catches a hang. */
export function shortActivity<Result>(
  dependencies: Dependencies,
  work: () => Promise<Result>,
): Promise<Result> {
  return longActivity(dependencies, async (attempt) => {
    const timer = setInterval(attempt.beat, BEAT_INTERVAL_MS);

    try {
      return await work();
    } finally {
      clearInterval(timer);
    }
  });
}

/** Runs work that sends its own heartbeats as an activity. `onFailure` is told why it will be tried again. */
export async function longActivity<Result>(
  { context, log }: Dependencies,
  work: (attempt: Attempt) => Promise<Result>,
  onFailure?: (retryReason: string | null) => Promise<void>,
): Promise<Result> {
  const activity = Context.current();
  const { attempt, activityType, workflowExecution } = activity.info;
  const details = heartbeatDetails.parse(activity.info.heartbeatDetails);

  const fields = { activity: activityType, workflowId: workflowExecution?.workflowId, attempt };
  const failureOf = (error: unknown): ApplicationFailure =>
    toFailure(error, attempt - details.advancedIn + 1, context.config);

  let lastBeat = Date.now();

  const beat = (): void => {
    lastBeat = Date.now();
    activity.heartbeat(details);
  };

  // One statement over a million tables can outlast the heartbeat's timeout, and would on every retry.
  const timer = setInterval(() => {
    if (context.store.isBusy() && Date.now() - lastBeat < LONGEST_STORE_WAIT_MS)
      activity.heartbeat(details);
  }, BEAT_INTERVAL_MS);

  log.debug(fields, 'Activity started');

  try {
    const result = await work({
      signal: activity.cancellationSignal,
      beat,
      advanced: () => {
        details.advancedIn = attempt;
      },
      willRetry: (error) => !failureOf(error).nonRetryable,
    });
    log.debug(fields, 'Activity finished');

    return result;
  } catch (error) {
    // Whatever was thrown on the way out, a cancelled activity must end as cancelled.
    if (activity.cancellationSignal.aborted) {
      log.info(fields, 'Activity cancelled');
      await activity.cancelled;
    }

    const failure = failureOf(error);
    const stack =
      error instanceof Error && !(error instanceof LakemapError) ? error.stack : undefined;
    log.warn(
      { ...fields, kind: failure.type, willRetry: !failure.nonRetryable, stack },
      failure.message,
    );

    beat();
    await onFailure?.(failure.nonRetryable ? null : `${failure.message} Trying again.`).catch(
      () => {},
    );

    throw failure;
  } finally {
    clearInterval(timer);
  }
}
