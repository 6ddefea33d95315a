import type { Step } from '../src/engine/step.js';
import { findAlerts } from '../src/features/alerts/find-alerts.js';
import { measureCandidates } from '../src/features/costs/measure-candidates.js';
import { scoreDuplicates } from '../src/features/duplicates/score-duplicates.js';
import { storeSpread } from '../src/features/exposure/trace-spread.js';
import { backfillFederation } from '../src/features/federation/backfill-federation.js';
import { reconcile } from '../src/features/inventory/reconcile/reconcile.js';
import { resolveLineage } from '../src/features/lineage/resolve-lineage.js';
import { streamLineage } from '../src/features/lineage/stream-lineage.js';
import { extractMetricViews } from '../src/features/metric-views/extract-metric-views.js';
import { readUsage } from '../src/features/usage/read-usage.js';

/** Each of these is one activity of the same name. `workflows/order.ts` says when it runs. */
export const STORE_STEPS = {
  reconcile,
  backfillFederation,
  resolveLineage,
  scoreDuplicates: scoreAndAssess,
};

/** The same, with an activity for each source. */
export const SOURCE_STEPS = { streamLineage, extractMetricViews, readUsage };

/** What follows from the copies has no activities of its own, so that recorded histories still replay. */
async function scoreAndAssess(step: Step): Promise<void> {
  await scoreDuplicates(step);
  await measureCandidates(step);
  await storeSpread(step);
  await findAlerts(step);
}
