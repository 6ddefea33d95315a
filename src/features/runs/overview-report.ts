import { sum } from 'es-toolkit/math';
import { z } from 'zod';
import { DEFAULT_SETTINGS } from '../../config/report-settings.js';
import { isCommitted, kindOf, listRuns, type Run } from '../../engine/runs.js';
import { largest } from '../../model/collections.js';
import { RunCounts, RunStatus, type Scope } from '../../model/run.js';
import { DAY_MS, isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { counted } from '../../text/phrases.js';
import type { GroupIndex } from '../duplicates/group-index.js';
import { roundTo } from '../duplicates/measures.js';
import { listDismissals } from '../duplicates/store/dismissals.js';
import { explainGap, isMissed, ReportedScope, toReportedScope } from './run-report.js';
import { ReportedSnapshot, reportSnapshots } from './snapshot-report.js';

export const Overview = z.object({
  run: z.int().nullable().describe('The last committed run. Null in an empty store.'),
  last_harvest: z.int().nullable().describe('The last committed run that read a source.'),
  counts: RunCounts.or(z.null()),
  read_at: z.string().nullable().describe('When the sources were last read.'),
  is_stale: z.boolean().describe('A scan is due, or a snapshot that was read is stale.'),
  is_scan_due: z.boolean(),
  snapshots: z.array(ReportedSnapshot),
  threshold: z.number(),
  duplicates: z
    .object({ groups: z.int(), copies: z.int(), exposed: z.int() })
    .describe('Of the groups shown by default. An `exposed` group has a copy with wider access.'),
  unread: z.array(ReportedScope.extend({ message: z.string() })).describe('The first 50.'),
  unread_count: z.int(),
  history: z
    .array(
      z.object({ run: z.int(), finished_at: z.string(), status: RunStatus, counts: RunCounts }),
    )
    .describe('Committed runs, oldest first.'),
});

export type Overview = z.infer<typeof Overview>;

export const Freshness = z.object({
  valid: z.boolean(),
  reason: z.string().nullable(),
  cached_at: z.string().optional(),
  age_days: z.number().optional(),
  scan_id: z.int().optional(),
});

/** The last committed run. A server passes one that it has cached. */
export interface LatestRun {
  view: View;
  /** Undefined in an empty store. */
  run: Run | undefined;
  scopes(): Promise<Scope[]>;
  groups(): Promise<GroupIndex>;
}

const MOST_GAPS = 50;

export async function reportOverview(latest: LatestRun, staleAfterDays: number): Promise<Overview> {
  const { run, view } = latest;

  const age = await ageOf(latest);
  const isScanDue = age !== undefined && age.days > staleAfterDays;
  const snapshots = await reportSnapshots(view, Date.now());
  const gaps = (await latest.scopes()).filter(isMissed);
  const groups = (await latest.groups()).shownByDefault(await listDismissals(view.db));

  const runs = (await listRuns(view.db)).filter((each) => isCommitted(each) && each.id <= view.run);

  const history = runs.flatMap(({ id, status, finishedAt, counts }) =>
    counts && finishedAt ? { run: id, finished_at: isoTime(finishedAt), status, counts } : [],
  );

  return {
    run: run?.id ?? null,
    last_harvest: runs.find((each) => kindOf(each) === 'harvest')?.id ?? null,
    counts: run?.counts ?? null,
    read_at: age ? isoTime(age.readAt) : null,
    is_stale: isScanDue || snapshots.some(({ is_stale }) => is_stale),
    is_scan_due: isScanDue,
    snapshots,
    threshold: run?.plan.threshold ?? DEFAULT_SETTINGS.duplicates.threshold,
    duplicates: {
      groups: groups.length,
      copies: sum(groups.map((group) => group.copy_count)),
      exposed: groups.filter((group) => group.is_exposed).length,
    },
    unread: gaps
      .slice(0, MOST_GAPS)
      .map((gap) => ({ ...toReportedScope(gap), message: explainGap(gap) })),
    unread_count: gaps.length,
    history: history.reverse(),
  };
}

export async function reportFreshness(
  latest: LatestRun,
  staleAfterDays: number,
): Promise<z.infer<typeof Freshness>> {
  const age = await ageOf(latest);
  if (age === undefined) return { valid: false, reason: 'No run has committed yet.' };

  const stale = (await reportSnapshots(latest.view, Date.now())).find(({ is_stale }) => is_stale);
  const reason =
    age.days > staleAfterDays
      ? `The data is more than ${counted(staleAfterDays, 'day')} old.`
      : stale?.message;

  return {
    valid: reason === undefined,
    reason: reason ?? null,
    cached_at: isoTime(age.readAt),
    age_days: roundTo(age.days, 1),
    scan_id: latest.view.run,
  };
}

/** When tables were last read from any source. A detection, or a run that read nothing, does not count. */
async function ageOf(latest: LatestRun): Promise<{ readAt: number; days: number } | undefined> {
  const reads = (await latest.scopes()).filter(({ feature }) => feature === 'tables');
  const readAt = largest(reads.map(({ lastGoodRead }) => lastGoodRead)) ?? latest.run?.startedAt;

  return readAt === undefined ? undefined : { readAt, days: (Date.now() - readAt) / DAY_MS };
}
