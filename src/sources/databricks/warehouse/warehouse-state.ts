import { Semaphore } from 'es-toolkit/promise';
import type { ReadWatcher } from '../../../model/reads.js';
import { waitFor } from '../../../network/waiting.js';

/** What all of a worker's connections to one warehouse share. */
export class WarehouseState {
  /** False once a download has failed, since each further failure would run a statement twice. */
  linksWork = true;

  readonly #slots: Semaphore;

  constructor(concurrency: number) {
    this.#slots = new Semaphore(concurrency);
  }

  /**
   * Runs `statement` once a slot is free. It must not wait for another slot itself. The wait needs
   * no deadline, since each statement ahead has one.
   */
  async withSlot<Result>(watcher: ReadWatcher, statement: () => Promise<Result>): Promise<Result> {
    const acquired = this.#slots.acquire();

    try {
      await waitFor(acquired, watcher);

      return await statement();
    } finally {
      // A reader that was cancelled while it waited is still given its slot later.
      void acquired.then(() => this.#slots.release());
    }
  }
}
