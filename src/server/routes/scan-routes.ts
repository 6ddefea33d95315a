import { z } from 'zod';
import { listReviewedGroups } from '../../features/duplicates/group-report.js';
import { Freshness, reportFreshness } from '../../features/runs/overview-report.js';
import { ScanStatus, ScanSummary } from '../../features/runs/scan-report.js';
import { LOWEST_THRESHOLD, ReviewedGroup } from '../../model/duplicates.js';
import type { Api } from '../api.js';
import { refusal } from '../refusal.js';
import { streamList } from '../responses.js';
import { readStatus } from '../scan-status.js';
import { requireScan } from './lookup.js';
import { flag } from './parameters.js';

/** Starting runs, following them, and how fresh the last one is. */
export function addScanRoutes(api: Api): void {
  api.add('POST /catalog/scan-all', {
    summary: 'Start a harvest, unless a run is live',
    query: z.object({ resume: flag }),
    answer: ScanStatus,
    async handle({ query: { resume }, ...services }) {
      await services.scans.start({ type: 'harvest', input: resume ? { resume } : {} });

      return readStatus(services);
    },
  });

  api.add('POST /duplicates/detect', {
    summary: 'Score the map for duplicates again',
    query: z.object({ threshold: z.coerce.number().min(LOWEST_THRESHOLD).max(1).optional() }),
    answer: z.object({ state: z.enum(['started', 'busy']), message: z.string() }),
    async handle({ latest, scans, query: { threshold } }) {
      requireScan(latest);
      const reason = await scans.start({ type: 'detect', input: { threshold } });

      return reason === undefined
        ? { state: 'started' as const, message: 'The detection has started.' }
        : { state: 'busy' as const, message: reason };
    },
  });

  const status = {
    summary: 'The latest scan or detection',
    answer: ScanStatus,
    handle: readStatus,
  };

  api.add('GET /catalog/scan-status', status);
  api.add('GET /duplicates/detect-status', status);

  api.add('GET /catalog/cache-status', {
    summary: 'Whether the last run is fresh',
    answer: Freshness,
    handle: ({ latest, options }) => reportFreshness(latest, options.app.stale_after_days),
  });

  api.add('POST /catalog/cache-load', {
    summary: 'The last run with all of its groups, if it is fresh',
    answer: z.object({
      scan_result: ScanSummary,
      groups: z.array(ReviewedGroup),
      cache_age_days: z.number(),
      cached_at: z.string(),
    }),
    async handle({ latest, options }) {
      const freshness = await reportFreshness(latest, options.app.stale_after_days);
      if (!freshness.valid) throw refusal(409, `${freshness.reason} Start a scan.`);

      const head = JSON.stringify({
        scan_result: await latest.scanSummary(),
        cache_age_days: freshness.age_days,
        cached_at: freshness.cached_at,
      });

      return streamList(listReviewedGroups(latest.view), `${head.slice(0, -1)},"groups":`, '}');
    },
  });
}
