import {
  ActivityCancellationType,
  type ActivityOptions,
  proxyActivities,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';

const COMMON: ActivityOptions = {
  // How long a dead worker's work waits before another takes it.
  heartbeatTimeout: '20s',
  // A cancelled run waits for its activities, which first cancel their statements on the warehouse.
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
};

/** For work that is over in moments. */
export function quick(summary: string): Activities {
  return proxyActivities<Activities>({
    ...COMMON,
    summary,
    startToCloseTimeout: '10m',
    retry: { maximumInterval: '30s', maximumAttempts: 10 },
  });
}

/**
 * For work that pages through checkpoints. The activity itself gives up on an error that keeps
 * recurring; this limit is for workers that keep dying.
 */
export function paged(summary: string, taskQueue?: string): Activities {
  return proxyActivities<Activities>({
    ...COMMON,
    summary,
    taskQueue,
    startToCloseTimeout: '24h',
    retry: { maximumInterval: '30s', maximumAttempts: 200 },
  });
}
