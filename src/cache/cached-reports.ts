// The reports that take seconds on a large estate, and that a server is asked for a page at a time.

import type { Config } from '../config/config.js';
import type { ReportSettings } from '../config/report-settings.js';
import { readSettings } from '../engine/run-settings.js';
import { type PrincipalReport, reportPrincipal } from '../features/access/principal-report.js';
import { assessCopies } from '../features/cleanup/assess-copies.js';
import { completePlan } from '../features/cleanup/cleanup-report.js';
import type { CleanupPlan } from '../features/cleanup/plan.js';
import type { KnownOutcomes } from '../features/decisions/decisions-report.js';
import { byTable } from '../features/exposure/exposed-tables.js';
import { type ExposureReport, reportExposure } from '../features/exposure/exposure-report.js';
import { readRevision } from '../store/revision.js';
import type { CachedRun } from './run-cache.js';

export interface ReportContext {
  latest: CachedRun;
  options: Pick<Config, 'app' | 'reportSettings'>;
}

export function cachedSettings({ latest, options }: ReportContext): Promise<ReportSettings> {
  return latest.remember('settings', () => readSettings(latest.view, options.reportSettings));
}

/**
 * Assessing the copies reads the whole map, so it is done once for each run. The rest is done again
 * when what is stored beside the runs has changed, which the command line can do too.
 */
export async function cachedPlan(
  context: ReportContext,
): Promise<{ plan: CleanupPlan; version: string | undefined }> {
  const { view, remember } = context.latest;
  const settings = await cachedSettings(context);
  const assessment = await remember('assessment', () => assessCopies(view, settings));

  const outcomes = await remember('outcomes', async (): Promise<KnownOutcomes> => new Map());
  const version = await readRevision(view.db);

  const complete = (): Promise<CleanupPlan> => completePlan(view, assessment, settings, outcomes);

  return { version, plan: await remember('plan', complete, version) };
}

/** A row check can show that a table is a copy, so the revision of the store counts too. */
export async function cachedExposure(
  context: ReportContext,
  all: boolean,
): Promise<{ report: ExposureReport; tables: ExposureReport['columns'][] }> {
  const { view, remember } = context.latest;
  const { sensitive_tags } = await cachedSettings(context);

  return remember(
    `exposure ${all}`,
    async () => {
      const report = await reportExposure(view, sensitive_tags, { all });

      return { report, tables: byTable(report.columns) };
    },
    await readRevision(view.db),
  );
}

export function cachedPrincipal(
  { view, remember }: CachedRun,
  principal: string,
): Promise<PrincipalReport> {
  return remember('principal', () => reportPrincipal(view, principal), principal);
}
