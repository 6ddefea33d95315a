import type { Client } from '@temporalio/client';
import { readLease } from '../engine/lease.js';
import type { WorkerContext } from '../engine/worker-context.js';
import type { Logger } from '../monitoring/logger.js';
import { removeAbandonedStaging } from '../sources/staging-folders.js';
import { isOpen } from './holders.js';

const CHECK_INTERVAL_MS = 3000;

/**
 * Polls to remove a worker's staged files once their run is over. A worker is not told when a run
 * ends on another worker or is terminated. Call the returned function when the worker has stopped.
 */
export function watchStaging(client: Client, context: WorkerContext, log: Logger): () => void {
  const timer = setInterval(() => {
    removeOutdated(client, context).catch((error) =>
      log.warn({ err: error }, 'Could not check whether the staged files are still needed'),
    );
  }, CHECK_INTERVAL_MS);

  return () => {
    clearInterval(timer);
    context.sources.staging.removeBefore(Number.POSITIVE_INFINITY);
  };
}

async function removeOutdated(client: Client, { store, sources }: WorkerContext): Promise<void> {
  if (sources.staging.isEmpty) return removeAbandonedStaging(sources.home);

  const { epoch, holder } = await readLease(store.db);
  const isRunning = holder !== null && (await isOpen(client, holder));

  sources.staging.removeBefore(isRunning ? epoch : epoch + 1);
}
