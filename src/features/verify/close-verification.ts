import { NO_RESULTS, type VerifyResult } from '../../model/row-comparison.js';
import type { Holder } from '../../model/run.js';
import type { Db } from '../../store/schema.js';
import { listResults, readVerification, replaceVerification } from './verification-store.js';

/** Records how a verification ended, unless another has replaced it. */
export async function closeVerification(
  db: Db,
  holder: Holder,
  error: string | null,
): Promise<VerifyResult> {
  const own = await readVerification(db);
  const counts = { ...NO_RESULTS };

  if (own?.holder.executionId === holder.executionId) {
    for (const { result } of await listResults(db)) counts[result] += 1;

    await replaceVerification(db, own, { ...own, status: error ? 'failed' : 'complete', error });
  }

  return { status: 'complete', counts, over_budget: own?.overBudget ?? 0, warnings: [] };
}
