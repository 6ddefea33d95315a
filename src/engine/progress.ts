import { setImmediate } from 'node:timers/promises';
import type { ReadWatcher } from '../model/reads.js';

/** What a step or a publication needs from whatever runs it. */
export interface Attempt {
  signal: AbortSignal;
  /** Shows that the attempt is alive. */
  beat(): void;
  /** Shows that it has committed something, so that its earlier failures stop counting. */
  advanced(): void;
  /** Whether another attempt would follow if this one threw the error. */
  willRetry?(error: unknown): boolean;
}

export interface UnreportedWork {
  /** When the attempt began, or last reported. */
  since: number;
  requests: number;
}

/** How long an attempt may keep the worker's other work waiting. */
const LONGEST_TURN_MS = 50;

/** Heartbeats for one attempt, shares the event loop, counts its requests and knows why it waits. */
export class Progress {
  /** Given to whatever makes the attempt's requests. */
  readonly watcher: ReadWatcher;
  /** Why the attempt is held up, if it is. */
  waiting: string | null = null;
  readonly #attempt: Attempt;
  #unreported: UnreportedWork = { since: Date.now(), requests: 0 };
  #turnStartedAt = performance.now();

  /** `onWaiting` is called with each new reason for which a request is held up. */
  constructor(attempt: Attempt, onWaiting: (reason: string) => void = () => {}) {
    this.#attempt = attempt;

    this.watcher = {
      signal: attempt.signal,
      alive: () => attempt.beat(),
      willRetry: attempt.willRetry,
      requested: () => {
        this.#unreported.requests += 1;
      },
      waiting: (reason) => {
        if (reason === this.waiting) return;

        this.waiting = reason;
        onWaiting(reason);
      },
    };
  }

  /** The work since the last call. */
  takeWork(): UnreportedWork {
    const work = this.#unreported;
    this.#unreported = { since: Date.now(), requests: 0 };

    return work;
  }

  /** Call it after a commit that a retry would not repeat. */
  advance(): Promise<void> {
    this.#attempt.advanced();

    return this.yield();
  }

  /** Heartbeats, frees the event loop, which awaiting SQLite never does, and throws if cancelled. */
  async yield(): Promise<void> {
    this.#attempt.beat();
    await setImmediate();

    this.#turnStartedAt = performance.now();
    this.#attempt.signal.throwIfAborted();
  }

  async yieldIfDue(): Promise<void> {
    if (performance.now() - this.#turnStartedAt > LONGEST_TURN_MS) await this.yield();
  }
}
