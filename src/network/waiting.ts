import { setMaxListeners } from 'node:events';
import { LakemapError } from '../model/errors.js';
import type { ReadWatcher } from '../model/reads.js';

const BEAT_INTERVAL_MS = 1000;

export interface Deadline {
  ms: number;
  subject: string;
  cure?: string;
}

export class DeadlineExceeded extends LakemapError {
  constructor({ ms, subject, cure = '' }: Deadline) {
    super('transient', `${subject} took more than ${ms / 1000} s. ${cure}`.trim());
  }
}

/**
 * Waits for one request, and sends heartbeats meanwhile so that a slow service does not look like
 * a dead worker. The deadline keeps those heartbeats from hiding a request that is stuck.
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

  // A quick request ends before the first interval, so a series of them would send no heartbeat.
  watcher.alive();

  const beat = setInterval(() => watcher.alive(), BEAT_INTERVAL_MS);
  const timer = deadline && setTimeout(() => giveUp(new DeadlineExceeded(deadline)), deadline.ms);

  // Every request in flight adds a listener, which Node would warn of as a leak.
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
