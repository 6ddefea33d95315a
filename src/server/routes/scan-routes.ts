import { z } from '@hono/zod-openapi';
import { roundTo } from '../../features/duplicates/measures.js';
import { reportSnapshots } from '../../features/runs/snapshot-report.js';
import { LOWEST_THRESHOLD } from '../../model/duplicates.js';
import { isoTime } from '../../model/time.js';
import { counted } from '../../text/phrases.js';
import { type ApiRoutes, flag, refusal, streamList } from '../api.js';
import { ageOf, readStatus, summariseScan } from '../scan-status.js';
import type { Services } from '../services.js';
import * as shapes from '../shapes.js';
import { count, word, yes } from '../shapes.js';
import { allGroups } from './group-routes.js';
import { scanned } from './lookup.js';

const cacheStatus = z.object({
  valid: yes,
  reason: word.nullable(),
  cached_at: word.optional(),
  age_days: count.optional(),
  scan_id: count.optional(),
});

/** Starting runs, following them, and how fresh the last one is. */
export function addScanRoutes(api: ApiRoutes, services: Services): void {
  const { scans, snapshots } = services;

  api.add(
    'post',
    '/catalog/scan-all',
    {
      summary: 'Start a harvest, unless a run is live',
      query: z.object({ resume: flag }),
      answer: shapes.status,
    },
    async ({ query: { resume } }) => {
      await scans.start({ type: 'harvest', input: resume ? { resume } : {} });

      return readStatus(services);
    },
  );

  api.add(
    'post',
    '/duplicates/detect',
    {
      summary: 'Score the map for duplicates again',
      query: z.object({ threshold: z.coerce.number().min(LOWEST_THRESHOLD).max(1).optional() }),
      answer: z.object({ state: z.enum(['started', 'busy']), message: word }),
    },
    async ({ query: { threshold } }) => {
      await scanned(services);
      const start = await scans.start({ type: 'detect', input: { threshold } });

      return start.isStarted
        ? { state: 'started' as const, message: 'The detection has started.' }
        : { state: 'busy' as const, message: start.reason };
    },
  );

  for (const path of ['/catalog/scan-status', '/duplicates/detect-status']) {
    api.add('get', path, { summary: 'The latest scan or detection', answer: shapes.status }, () =>
      readStatus(services),
    );
  }

  api.add(
    'get',
    '/catalog/cache-status',
    { summary: 'Whether the last run is fresh', answer: cacheStatus },
    () => readCacheStatus(services),
  );

  api.add(
    'post',
    '/catalog/cache-load',
    {
      summary: 'The last run with all of its groups, if it is fresh',
      answer: z.object({
        scan_result: shapes.scan,
        groups: z.array(shapes.group),
        cache_age_days: count,
        cached_at: word,
      }),
    },
    async () => {
      const { valid, reason, age_days, cached_at } = await readCacheStatus(services);
      if (!valid) throw refusal(409, `${reason} Start a scan.`);

      const snapshot = await snapshots.current();
      const facts = {
        scan_result: await summariseScan(snapshot),
        cache_age_days: age_days,
        cached_at,
      };

      return streamList(
        allGroups(snapshot.view),
        `${JSON.stringify(facts).slice(0, -1)},"groups":`,
        '}',
      );
    },
  );
}

async function readCacheStatus({
  snapshots,
  options,
}: Services): Promise<z.output<typeof cacheStatus>> {
  const snapshot = await snapshots.current();
  const age = await ageOf(snapshot);
  if (age === undefined) return { valid: false, reason: 'No run has committed yet.' };

  const limit = options.app.stale_after_days;
  const stale = (await reportSnapshots(snapshot.view, Date.now())).find(({ is_stale }) => is_stale);
  const reason =
    age.days > limit ? `The data is more than ${counted(limit, 'day')} old.` : stale?.message;

  return {
    valid: reason === undefined,
    reason: reason ?? null,
    cached_at: isoTime(age.readAt),
    age_days: roundTo(age.days, 1),
    scan_id: snapshot.view.run,
  };
}
