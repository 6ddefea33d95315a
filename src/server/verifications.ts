import type { VerifyOptions } from '../features/verify/plan-verification.js';
import {
  countPairs,
  listResults,
  readVerification,
} from '../features/verify/verification-store.js';
import type { VerifyStatus } from '../features/verify/verify-reports.js';
import { messageOf } from '../model/errors.js';
import { ALREADY_VERIFYING } from '../model/row-comparison.js';
import type { Store } from '../store/store.js';
import { reachTemporal, type TemporalService } from '../temporal/service.js';
import { launch, whyNeverOpened } from './launch.js';
import { refusal } from './refusal.js';
import { RunWatch } from './run-watch.js';
import type { WebOptions } from './web-options.js';

/** A workflow that was started here, and has not yet stored its pairs. */
interface PendingVerification {
  /** The execution that the store named when it was started. */
  after: string | undefined;
  /** Why it never will store them. Undefined while it still may. */
  failure?: string;
}

/** Long enough to plan the clean-up of a large estate. */
const OPENING_WAIT_MS = 300_000;

const NOTHING_YET = { done: 0, total: 0, over_budget: 0, results: [] };

/** Starts verifications on the long-running workers, and follows the latest, whoever started it. */
export class Verifications {
  readonly #store: Store;
  readonly #options: WebOptions;
  readonly #runWatch: RunWatch;
  readonly #closing = new AbortController();
  #pending: PendingVerification | undefined;
  #lastStart: Promise<unknown> = Promise.resolve();

  constructor(store: Store, options: WebOptions) {
    this.#store = store;
    this.#options = options;
    this.#runWatch = new RunWatch(options);
  }

  async status(): Promise<VerifyStatus> {
    const { db } = this.#store;
    const latest = await readVerification(db);

    if (this.#pending && this.#pending.after === latest?.holder.executionId) {
      const error = this.#pending.failure ?? null;

      return { is_running: error === null, error, ...NOTHING_YET };
    }

    if (latest === undefined) return { is_running: false, error: null, ...NOTHING_YET };

    const error = await this.#runWatch.failureOf(latest);

    return {
      is_running: latest.status === 'running' && error === null,
      error,
      ...(await countPairs(db)),
      over_budget: latest.overBudget,
      results: await listResults(db),
    };
  }

  /** Requests are queued, so that each sees whether the one before it started a workflow. */
  start(options: VerifyOptions): Promise<void> {
    const start = this.#lastStart.then(() => this.#start(options));
    this.#lastStart = start.catch(() => {});

    return start;
  }

  close(): void {
    this.#closing.abort();
  }

  async #start(input: VerifyOptions): Promise<void> {
    if ((await this.status()).is_running) throw refusal(409, ALREADY_VERIFYING);

    const after = (await readVerification(this.#store.db))?.holder.executionId;
    let temporal: TemporalService | undefined;

    try {
      temporal = await reachTemporal(this.#options.home, this.#options.env);

      const target = { name: this.#options.name, storeId: this.#store.id };
      const workflowId = await launch(temporal, target, { type: 'verify', input });

      this.#pending = { after };
      void this.#watch(temporal, workflowId, this.#pending);
    } catch (error) {
      await temporal?.close();

      throw refusal(503, `Cannot start. ${messageOf(error)}`);
    }
  }

  async #watch(
    temporal: TemporalService,
    workflowId: string,
    pending: PendingVerification,
  ): Promise<void> {
    pending.failure = await whyNeverOpened(temporal, workflowId, {
      waitMs: OPENING_WAIT_MS,
      signal: this.#closing.signal,
      isOpened: async () =>
        (await readVerification(this.#store.db))?.holder.executionId !== pending.after,
    });
  }
}
