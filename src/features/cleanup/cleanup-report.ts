import type { ReportSettings } from '../../config/report-settings.js';
import { groupBy } from '../../model/collections.js';
import type { Hold } from '../../model/duplicates.js';
import { compilePattern } from '../../model/patterns.js';
import type { View } from '../../store/schema.js';
import { type KnownOutcomes, reportDecisions } from '../decisions/decisions-report.js';
import { Dismissals } from '../duplicates/dismissals.js';
import { listRowChecks, loadValidChecks } from '../verify/row-checks.js';
import { type Assessment, assessCopies } from './assess-copies.js';
import { type CleanupPlan, Verdict } from './plan.js';
import { type PlanFilter, scopeTest } from './plan-filter.js';
import { review } from './review.js';
import { totalOf } from './totals.js';
import { withoutWanted } from './wanted-jobs.js';

/** The holds by which somebody has asked for a table to be kept. */
const ASKED_FOR: Hold['kind'][] = ['tag', 'comment', 'decision'];

/** Every copy, and every table that may be one, with whether it may go and why. */
export async function planCleanup(view: View, settings: ReportSettings): Promise<CleanupPlan> {
  return completePlan(view, await assessCopies(view, settings), settings);
}

/** The quick part of planning, which a server repeats after each decision. */
export async function completePlan(
  view: View,
  { copies, dead_ends, sources }: Assessment,
  { keep, price_per_tib_month }: ReportSettings,
  outcomes?: KnownOutcomes,
): Promise<CleanupPlan> {
  const dismissals = await Dismissals.load(view.db);
  const checkOf = await loadValidChecks(view);
  const lastChecks = new Map(
    (await listRowChecks(view.db)).reverse().map((check) => [check.table, check]),
  );

  const decisions = await reportDecisions(view, outcomes);
  const decisionOn = new Map(decisions.map((each) => [each.table.toLowerCase(), each]));

  const reviewed = copies.flatMap(
    (copy) =>
      review(copy, {
        dismissal: dismissals.noteOnCopy(copy.item),
        decision: decisionOn.get(copy.item.table.toLowerCase()) ?? null,
        check: checkOf(copy.item) ?? null,
        lastCheck: lastChecks.get(copy.item.table),
      }) ?? [],
  );

  const gone = decisions.filter(({ state, decision }) => state === 'gone' && decision !== 'keep');

  const patterns = keep.map((written) => compilePattern(written, true));
  const held = new Set(
    reviewed.flatMap(({ table, holds }) =>
      holds.some(({ kind }) => ASKED_FOR.includes(kind)) ? table.toLowerCase() : [],
    ),
  );

  const jobs = withoutWanted(
    dead_ends.jobs,
    (key) =>
      held.has(key) ||
      decisionOn.get(key)?.decision === 'keep' ||
      patterns.some((pattern) => pattern.test(key)),
  );

  return withTotals(
    { copies: reviewed, price_per_tib_month, dead_ends: { ...dead_ends, jobs }, sources },
    gone,
  );
}

/** The totals, the savings and the dead ends follow the filter too. */
export function filterPlan(plan: CleanupPlan, filter: PlanFilter): CleanupPlan {
  const isInScope = scopeTest(filter);

  const copies = plan.copies.filter(
    ({ table, owner, verdict, decision }) =>
      verdict === (filter.verdict ?? verdict) &&
      (filter.decision === undefined || filter.decision === (decision?.decision ?? 'none')) &&
      isInScope(owner, [table]),
  );
  const jobs = plan.dead_ends.jobs.filter(({ owner, tables }) => isInScope(owner, tables));

  return withTotals(
    { ...plan, copies, dead_ends: { ...plan.dead_ends, jobs } },
    plan.saved.decisions.filter(({ owner, table }) => isInScope(owner, [table])),
  );
}

function withTotals(
  { copies, price_per_tib_month, dead_ends, sources }: Omit<CleanupPlan, 'totals' | 'saved'>,
  gone: CleanupPlan['saved']['decisions'],
): CleanupPlan {
  const byVerdict = groupBy(copies, ({ verdict }) => verdict);

  const totals = Object.fromEntries(
    Verdict.options.map((verdict) => [
      verdict,
      totalOf(byVerdict.get(verdict) ?? [], { price_per_tib_month }),
    ]),
  ) as CleanupPlan['totals'];
  const saved = { ...totalOf(gone, { price_per_tib_month }), decisions: gone };

  return { copies, totals, saved, price_per_tib_month, dead_ends, sources };
}
