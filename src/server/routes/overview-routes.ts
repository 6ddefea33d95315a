import { z } from '@hono/zod-openapi';
import { sum } from 'es-toolkit/math';
import { listRuns } from '../../engine/runs.js';
import { listDismissals } from '../../features/duplicates/store/dismissals.js';
import { isMissed, toReportedScope } from '../../features/runs/run-report.js';
import { reportSnapshots } from '../../features/runs/snapshot-report.js';
import { keyOf } from '../../model/names.js';
import { mapPage, pageKeys, pageOf } from '../../model/paging.js';
import { SNAPSHOT_BASES } from '../../model/snapshots.js';
import { isoTime } from '../../model/time.js';
import type { ApiRoutes } from '../api.js';
import type { CatalogEntry, Overview, Settings } from '../contract.js';
import { ageOf, explainGap } from '../scan-status.js';
import type { Services } from '../services.js';
import { count, maybe, paged, runCounts, word, yes } from '../shapes.js';

const MOST_GAPS = 50;

const settings = z.object({
  name: maybe,
  version: word,
  read_only: yes,
  sample_rows: yes,
  scan_when_stale: yes,
  stale_after_days: count,
  command_flags: z.record(word, word),
});

const sourceSnapshot = z.object({
  source: word,
  schema: word,
  basis: z.enum(SNAPSHOT_BASES),
  taken_at: maybe,
  age_days: count.nullable(),
  is_stale: yes,
  message: word,
});

const overview = z.object({
  run: count.nullable(),
  counts: runCounts.nullable(),
  read_at: maybe,
  is_stale: yes,
  is_scan_due: yes,
  snapshots: z.array(sourceSnapshot),
  threshold: count,
  duplicates: z.object({ groups: count, copies: count, exposed: count }),
  unread: z.array(z.object({ source: word, catalog: maybe, feature: word, message: word })),
  unread_count: count,
  history: z.array(z.object({ run: count, finished_at: word, status: word, counts: runCounts })),
});

const catalog = z.object({
  name: word,
  schema_count: count,
  table_count: count,
  column_count: count,
  duplicate_count: count,
  is_unread: yes,
});

export function addOverviewRoutes(api: ApiRoutes, services: Services, version: string): void {
  const { options, snapshots, store } = services;

  api.add(
    'get',
    '/settings',
    { summary: 'What this server allows', answer: settings },
    async (): Promise<Settings> => {
      const { read_only, sample_rows, scan_when_stale, stale_after_days } = options.app;

      return {
        name: options.name ?? null,
        version,
        read_only,
        sample_rows,
        scan_when_stale,
        stale_after_days,
        command_flags: options.commandFlags,
      };
    },
  );

  api.add(
    'get',
    '/overview',
    { summary: 'The size, age and gaps of the map', answer: overview },
    () => readOverview(services),
  );

  api.add(
    'get',
    '/catalogs',
    { summary: 'Catalogs, with their sizes', query: z.object(pageKeys), answer: paged(catalog) },
    async ({ query }) => {
      const snapshot = await snapshots.current();
      const { catalogs } = await snapshot.tables();
      const duplicates = (await snapshot.groups()).countByCatalog(await listDismissals(store.db));

      const gaps = (await snapshot.scopes()).filter(
        (scope) => isMissed(scope) && scope.feature === 'tables',
      );
      const unread = new Set(gaps.map((gap) => keyOf({ catalog: gap.catalog ?? '' })));

      return mapPage(
        pageOf([...catalogs], query),
        ([key, { name, schemas, tableCount, columnCount }]): CatalogEntry => ({
          name,
          schema_count: schemas.size,
          table_count: tableCount,
          column_count: columnCount,
          duplicate_count: duplicates.get(key) ?? 0,
          is_unread: unread.has(key),
        }),
      );
    },
  );
}

async function readOverview({ snapshots, store, options }: Services): Promise<Overview> {
  const snapshot = await snapshots.current();
  const { run, view } = snapshot;

  const age = await ageOf(snapshot);
  const isScanDue = age !== undefined && age.days > options.app.stale_after_days;
  const copies = await reportSnapshots(view, Date.now());
  const gaps = (await snapshot.scopes()).filter(isMissed);
  const groups = (await snapshot.groups()).shownByDefault(await listDismissals(store.db));

  const history = (await listRuns(store.db)).flatMap(({ id, status, finishedAt, counts }) =>
    counts && finishedAt && id <= view.run
      ? { run: id, finished_at: isoTime(finishedAt), status, counts }
      : [],
  );

  return {
    run: run?.id ?? null,
    counts: run?.counts ?? null,
    read_at: age ? isoTime(age.readAt) : null,
    is_stale: isScanDue || copies.some(({ is_stale }) => is_stale),
    is_scan_due: isScanDue,
    snapshots: copies,
    threshold: run?.plan.threshold ?? options.duplicates.threshold,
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
