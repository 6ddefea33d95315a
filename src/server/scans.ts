import { readLease } from '../engine/lease.js';
import { blocksDetection } from '../engine/open-run.js';
import { isCommitted, listRuns, runOfWorkflow, uncommittedRun } from '../engine/runs.js';
import { LakemapError, messageOf } from '../model/errors.js';
import type { Store } from '../store/store.js';
import { watchHolders } from '../temporal/holders.js';
import type { WorkflowRequest } from '../temporal/runs.js';
import { reachTemporal, type TemporalService } from '../temporal/service.js';
import { launch, whyNeverOpened } from './launch.js';
import type { WebOptions } from './web-options.js';

/** A workflow that was started here, and has not yet opened a run in the store. */
export interface PendingScan {
  type: WorkflowRequest['type'];
  /** Why it will never open a run. Undefined while it still may. */
  failure?: string;
  /** The id and state of the newest run when the workflow was started. */
  after: string;
}

type ScanRequest = WorkflowRequest & { type: 'harvest' | 'detect' };

/** Long enough for a worker to find out that the holder of the lease is dead. */
const OPENING_WAIT_MS = 60_000;

const BUSY = 'A scan or a detection is already running.';

/** Starts workflows on the long-running workers. It stays connected to Temporal only until the run is in the store. */
export class Scans {
  readonly #store: Store;
  readonly #options: WebOptions;
  readonly #closing = new AbortController();
  #pending: PendingScan | undefined;
  #lastStart: Promise<unknown> = Promise.resolve();

  constructor(store: Store, options: WebOptions) {
    this.#store = store;
    this.#options = options;
  }

  /** Undefined once any run has been opened, resumed or committed since. */
  async pending(): Promise<PendingScan | undefined> {
    const newest = await this.#newestRun();

    return this.#pending?.after === newest ? this.#pending : undefined;
  }

  /**
   * Returns why the workflow was not started, or undefined if it was. Requests are queued, so that
   * each sees whether the one before it started a workflow.
   */
  start(request: ScanRequest): Promise<string | undefined> {
    const start = this.#lastStart.then(() => this.#start(request));
    this.#lastStart = start.catch(() => {});

    return start;
  }

  close(): void {
    this.#closing.abort();
  }

  async #start(request: ScanRequest): Promise<string | undefined> {
    const after = await this.#newestRun();
    if (this.#pending?.after === after && this.#pending.failure === undefined) return BUSY;

    this.#pending = undefined;

    let temporal: TemporalService | undefined;

    try {
      temporal = await reachTemporal(this.#options.home, this.#options.env);

      const refusal = await this.#refusal(temporal, request);
      if (refusal) return refusal;

      const target = { name: this.#options.name, storeId: this.#store.id };
      const workflowId = await launch(temporal, target, request);
      this.#pending = { type: request.type, after };

      void this.#watch(temporal, workflowId, this.#pending);
      temporal = undefined;

      return undefined;
    } catch (error) {
      throw new LakemapError('transient', `Cannot start. ${messageOf(error)}`);
    } finally {
      await temporal?.close();
    }
  }

  async #refusal(
    { client }: TemporalService,
    { type }: WorkflowRequest,
  ): Promise<string | undefined> {
    const { holder } = await readLease(this.#store.db);
    if (holder && (await watchHolders(client).isLive(holder))) return BUSY;

    const unfinished = await uncommittedRun(this.#store.db);
    const isBlocked = type === 'detect' && unfinished && !unfinished.plan.onlyDetects;

    return isBlocked ? blocksDetection(unfinished) : undefined;
  }

  async #watch(temporal: TemporalService, workflowId: string, pending: PendingScan): Promise<void> {
    pending.failure = await whyNeverOpened(temporal, workflowId, {
      waitMs: OPENING_WAIT_MS,
      signal: this.#closing.signal,
      isOpened: async () => Boolean(await runOfWorkflow(this.#store.db, workflowId)),
    });
  }

  async #newestRun(): Promise<string> {
    const [run] = await listRuns(this.#store.db);

    return run ? `${run.id} ${run.resumes} ${isCommitted(run)}` : 'none';
  }
}
