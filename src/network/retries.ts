import { isKind, type LakemapError } from '../model/errors.js';

interface Backoff {
  attempts: number;
  /** Each later pause is twice as long, unless the service says how long to wait. */
  firstPauseMs: number;
}

/** Retries within one request. Longer waits are left to Temporal, where people can see them. */
export interface RetryPolicy {
  busy: Backoff;
  transient: Backoff;
  longestPauseMs: number;
  shouldRetry?(): boolean;
}

/** Tries again after a `busy` or `transient` error. `pause` holds the next attempt back. */
export async function withRetries<Result>(
  policy: RetryPolicy,
  request: () => Promise<Result>,
  pause: (ms: number, error: LakemapError) => unknown,
): Promise<Result> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await request();
    } catch (error) {
      if (!isKind(error, 'busy', 'transient') || policy.shouldRetry?.() === false) throw error;

      const { attempts, firstPauseMs } = error.kind === 'busy' ? policy.busy : policy.transient;
      const ms = error.retryAfterMs ?? firstPauseMs * 2 ** (attempt - 1);
      if (attempt >= attempts || ms > policy.longestPauseMs) throw error;

      await pause(ms, error);
    }
  }
}
