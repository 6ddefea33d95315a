import { setMaxListeners } from 'node:events';
import { LakemapError } from '../model/errors.js';
import type { ReadWatcher } from '../model/source.js';

const BEAT_INTERVAL_MS = 1000;

export interface Deadline {
  ms: number;
  subject: string;
  cure?: string;
}

export class Overdue extends LakemapError {
  constructor({ ms, subject, cure = '' }: Deadline) {
    super('transient', `${subject} took more than ${ms / 1000} s. ${cure}`.trim());
  }
}

/**
 * Waits for one request. A silent service would look like a dead worker, so this shows liveness
 * meanwhile; the deadline is what keeps that from hiding a request that is stuck.
 */
export async function waitFor<Result>(
  request: Promise<Result>,
  watcher: ReadWatcher,
  deadline?: Deadline,
): Promise<Result> {
  let giveUp: (reason: unknown) => void = () => {};
  const givenUp = new Promise<never>((_, reject) => {
    giveUp = reject;
  });

  const onAbort = (): void => giveUp(watcher.signal.reason);

  // A quick request ends before the first interval, and a long run of them must not look like silence.
  watcher.alive();

  const beat = setInterval(() => watcher.alive(), BEAT_INTERVAL_MS);
  const timer = deadline && setTimeout(() => giveUp(new Overdue(deadline)), deadline.ms);

  // Every request in flight listens, which Node would take for a leak.
  setMaxListeners(0, watcher.signal);
  watcher.signal.addEventListener('abort', onAbort);
  if (watcher.signal.aborted) onAbort();

  try {
    return await Promise.race([givenUp, request]);
  } finally {
    clearInterval(beat);
    clearTimeout(timer);
    watcher.signal.removeEventListener('abort', onAbort);
  }
}
