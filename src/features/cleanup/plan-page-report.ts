import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { splitName } from '../../model/names.js';
import { type PageRequest, paged, pageOf } from '../../model/paging.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import { Decision } from '../decisions/decisions-report.js';
import { filterPlan } from './cleanup-report.js';
import { CleanupItem, CleanupPlan, Total } from './plan.js';
import type { PlanFilter } from './plan-filter.js';
import { totalOf } from './totals.js';

const MOST_OWNERS = 6;
const MOST_JOBS = 20;
const MOST_GONE = 5;

/** The plan as a screen shows it. */
export const PlanPage = paged(CleanupItem).extend({
  totals: CleanupPlan.shape.totals.describe('Of every verdict, whichever the filter names.'),
  saved: Total,
  last_gone: z.array(Decision).describe(`The ${MOST_GONE} that went last.`),
  saved_by_day: z
    .array(Total.extend({ day: z.string() }))
    .describe('Running totals, oldest first.'),
  by_owner: z
    .array(Total.extend({ owner: z.string().nullable() }))
    .describe(`The ${MOST_OWNERS} owners with the most that is free to go.`),
  price_per_tib_month: CleanupPlan.shape.price_per_tib_month,
  dead_ends: CleanupPlan.shape.dead_ends.describe(`The ${MOST_JOBS} dearest.`),
  dead_end_count: z.int(),
  sources: CleanupPlan.shape.sources,
});

export type PlanPage = z.infer<typeof PlanPage>;

/** What the plan can be filtered by. */
export const PlanChoices = z.object({ owners: z.array(z.string()), catalogs: z.array(z.string()) });

export type PlanChoices = z.infer<typeof PlanChoices>;

export function reportPlanPage(whole: CleanupPlan, request: PlanFilter & PageRequest): PlanPage {
  const plan = filterPlan(whole, { ...request, verdict: undefined });
  const { copies, totals, price_per_tib_month, dead_ends, sources } = plan;
  const { decisions, ...saved } = plan.saved;

  const free = copies.filter(({ verdict }) => verdict === 'no use seen');
  const by_owner = [...groupBy(free, ({ owner }) => owner)]
    .map(([owner, own]) => ({ owner, ...totalOf(own, plan) }))
    .sort((a, b) => b.freed_bytes - a.freed_bytes || b.tables - a.tables)
    .slice(0, MOST_OWNERS);

  return {
    ...pageOf(
      copies.filter(({ verdict }) => verdict === (request.verdict ?? verdict)),
      request,
    ),
    totals,
    saved,
    last_gone: decisions
      .toSorted((a, b) => compareText(b.gone_at ?? '', a.gone_at ?? ''))
      .slice(0, MOST_GONE),
    saved_by_day: runningTotals(plan),
    by_owner,
    price_per_tib_month,
    dead_ends: { ...dead_ends, jobs: dead_ends.jobs.slice(0, MOST_JOBS) },
    dead_end_count: dead_ends.jobs.length,
    sources,
  };
}

export function reportPlanChoices({ copies, dead_ends, saved }: CleanupPlan): PlanChoices {
  const tables = [...copies, ...saved.decisions];

  return {
    owners: sortedUnique([...tables, ...dead_ends.jobs].flatMap(({ owner }) => owner ?? [])),
    catalogs: sortedUnique(tables.flatMap(({ table }) => splitName(table)?.[0] ?? [])),
  };
}

function runningTotals(plan: CleanupPlan): PlanPage['saved_by_day'] {
  const days = [
    ...groupBy(plan.saved.decisions, ({ gone_at }) => gone_at?.slice(0, 10) ?? ''),
  ].sort(([a], [b]) => compareText(a, b));

  return days.map(([day], index) => ({
    day,
    ...totalOf(
      days.slice(0, index + 1).flatMap(([, decisions]) => decisions),
      plan,
    ),
  }));
}
