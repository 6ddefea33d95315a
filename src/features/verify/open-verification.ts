import type { HolderWatch } from '../../engine/open-run.js';
import { readSettings } from '../../engine/run-settings.js';
import { committedView } from '../../engine/runs.js';
import type { WorkerContext } from '../../engine/worker-context.js';
import { LakemapError } from '../../model/errors.js';
import type { Holder } from '../../model/run.js';
import { DAY_MS } from '../../model/time.js';
import { digest } from '../../text/digest.js';
import { planCleanup } from '../cleanup/cleanup-report.js';
import { pruneOwnScans } from './own-scans.js';
import {
  NO_WAREHOUSE,
  planVerification,
  resultWithoutScan,
  type VerifyOptions,
} from './plan-verification.js';
import { readVerification, replaceVerification, type Verification } from './verification-store.js';

/** After this long, someone who asks again wants a new answer. */
const RESUMABLE_MS = DAY_MS;

/**
 * Stores the pairs to compare, or takes over those of an unfinished verification that was asked the
 * same. Returns false if another is live.
 */
export async function openVerification(
  { store: { db }, config }: WorkerContext,
  holders: HolderWatch,
  holder: Holder,
  options: VerifyOptions,
): Promise<boolean> {
  const previous = await readVerification(db);
  if (previous?.holder.executionId === holder.executionId) return true;
  if (!config.sources.some(({ compareRows }) => compareRows))
    throw new LakemapError('usage', NO_WAREHOUSE);

  if (previous?.status === 'running') {
    if (await holders.isLive(previous.holder)) return false;

    await holders.terminate(previous.holder);
  }

  const view = await committedView(db);
  const request = digest(JSON.stringify([view.run, options.tables, options.budget]));
  const running = { holder, request, status: 'running', error: null } as const;

  if (previous && isResumable(previous, request))
    return replaceVerification(db, previous, { ...previous, ...running });

  const { pairs, budget, problem } = await planVerification(
    view,
    async () => planCleanup(view, await readSettings(view, config.reportSettings)),
    options,
  );
  if (problem) throw new LakemapError('usage', problem);

  // A table that was named gets an answer, even if that is only why it was not compared.
  const taken = pairs.filter(({ action }) => options.tables || action !== 'over budget');
  await pruneOwnScans(db);

  return replaceVerification(
    db,
    previous,
    { ...running, startedAt: Date.now(), overBudget: pairs.length - taken.length },
    taken.map((planned) => {
      const { table, keeper, renames, source } = planned;

      return {
        pair: { table, keeper, renames, source },
        result: resultWithoutScan(planned, budget),
      };
    }),
  );
}

function isResumable({ status, request, startedAt }: Verification, asked: string): boolean {
  return status !== 'complete' && request === asked && Date.now() - startedAt < RESUMABLE_MS;
}
