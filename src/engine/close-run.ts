import { isKind } from '../model/errors.js';
import type { Lease } from '../model/run.js';
import { passLease, writeUnder } from './lease.js';
import { countEstate } from './run-counts.js';
import { listRunScopes } from './run-scopes.js';
import { getRun, isCommitted, markCommitted, markFailed, pruneHistory } from './runs.js';
import type { WorkerContext } from './worker-context.js';

/** Shows the whole run to readers at once, and gives up the lease. */
export async function commitRun(
  { store, config, sources }: WorkerContext,
  lease: Lease,
): Promise<void> {
  sources.staging.removeBefore(lease.epoch + 1);

  const view = { db: store.db, run: lease.run };

  // An earlier attempt got this far, and its answer was lost.
  const run = await getRun(view);
  if (isCommitted(run)) return;

  const counts = await countEstate(view);
  const scopes = await listRunScopes(view, run.plan.sources);
  const isPartial = scopes.some(({ state }) => state === 'unread');

  await writeUnder(store.db, lease, async (transaction) => {
    await markCommitted(transaction, isPartial ? 'partial' : 'complete', counts);
    await pruneHistory(transaction.db, config.keepRuns);
    await passLease(transaction.db, lease.epoch, null);
  });
  await store.eraseDeleted();
}

/** Leaves the run for the next harvest to pick up. Returns false if another workflow has taken it over. */
export async function failRun(
  { store, config, sources }: WorkerContext,
  lease: Lease,
  reason: string,
): Promise<boolean> {
  sources.staging.removeBefore(lease.epoch + 1);

  try {
    await writeUnder(store.db, lease, async (transaction) => {
      await markFailed(transaction, config.secrets.redact(reason));
      await passLease(transaction.db, lease.epoch, null);
    });

    return true;
  } catch (error) {
    if (isKind(error, 'superseded')) return false;

    throw error;
  }
}
