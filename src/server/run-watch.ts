import type { Run } from '../engine/runs.js';
import { requireDiskSpace } from '../files/disk.js';
import { isKind } from '../model/errors.js';
import type { Holder } from '../model/run.js';
import { hasStoppedEmbeddedServer } from '../temporal/embedded.js';
import { isAbandoned, isPrivate, listWorkers } from '../temporal/queues.js';
import { awaitOutcome } from '../temporal/runs.js';
import { reachTemporal } from '../temporal/service.js';
import type { WebOptions } from './web-options.js';

/** Every open page polls once a second, so Temporal's answer is cached. */
const CHECK_CACHE_MS = 5000;
const REQUEST_TIMEOUT_MS = 4000;

const START_A_WORKER = 'It carries on once you start `lakemap up` or `lakemap worker`.';

/** A process that is killed leaves its run marked as running. This tells such a run from a live one. */
export class RunWatch {
  readonly #options: WebOptions;
  #lastCheck: { executionId: string; at: number; stall: Promise<string | null> } | undefined;

  constructor(options: WebOptions) {
    this.#options = options;
  }

  /** Why a run, or the publishing of one, has stopped short of its end, if it has. */
  async failureOf(run: Pick<Run, 'status' | 'error' | 'holder'>): Promise<string | null> {
    const { status, error, holder } = run;

    if (status === 'failed') return error ?? 'It gave no reason.';
    if (status !== 'running') return null;
    if (isPrivate(holder.taskQueue))
      return isAbandoned(holder.taskQueue) ? 'The process that ran it has gone.' : null;

    const { executionId } = holder;

    if (
      this.#lastCheck?.executionId !== executionId ||
      Date.now() - this.#lastCheck.at > CHECK_CACHE_MS
    ) {
      // The workers may reach Temporal even if this server cannot, so that is no failure.
      const stall = this.#stallOf(holder).catch((error) =>
        isKind(error, 'storage') ? error.message : null,
      );
      this.#lastCheck = { executionId, at: Date.now(), stall };
    }

    return this.#lastCheck.stall;
  }

  async #stallOf({ taskQueue, workflowId, executionId }: Holder): Promise<string | null> {
    const { home, env } = this.#options;

    if (!env.TEMPORAL_ADDRESS) await requireDiskSpace(home);
    if (!env.TEMPORAL_ADDRESS && hasStoppedEmbeddedServer(home))
      return `Temporal is not running for this home. ${START_A_WORKER}`;

    const { client, close } = await reachTemporal(home, env);
    const handle = client.workflow.getHandle(workflowId, executionId);

    try {
      return await client.withDeadline(Date.now() + REQUEST_TIMEOUT_MS, async () => {
        // This throws for a run on another Temporal server, whose workers cannot be seen here.
        const { status } = await handle.describe();

        // It was terminated, or could not write its failure to the store.
        if (status.name !== 'RUNNING') {
          const ending = await awaitOutcome(handle, AbortSignal.timeout(REQUEST_TIMEOUT_MS));

          return ending.status === 'failed' ? (ending.reason ?? null) : null;
        }

        return (await listWorkers(client, taskQueue)).length === 0
          ? `No worker is polling the task queue ${taskQueue}. ${START_A_WORKER}`
          : null;
      });
    } finally {
      await close();
    }
  }
}
