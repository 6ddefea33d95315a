import { tallyCatalogs } from '../engine/checkpoints.js';
import { isCommitted, listRuns, type Run } from '../engine/runs.js';
import { reportProgress } from '../features/runs/progress-report.js';
import { describeGap, isMissed } from '../features/runs/run-report.js';
import { largest } from '../model/collections.js';
import type { Scope } from '../model/run.js';
import { DAY_MS } from '../model/time.js';
import { counted } from '../text/phrases.js';
import type { ScanSummary, Status } from './contract.js';
import type { Snapshot } from './run-cache.js';
import type { Services } from './services.js';

const MOST_ERRORS = 50;

const IDLE: Status = {
  state: 'idle',
  message: 'No scan has run.',
  current_catalog: null,
  catalogs_done: 0,
  catalogs_total: 0,
  catalogs_scanned: [],
  errors: [],
  error: null,
  result: null,
  run: null,
  is_partial: false,
  steps: [],
};

/** It comes from the store, so it follows a run that anyone started, and needs no Temporal. */
export async function readStatus(services: Services): Promise<Status> {
  const { store, scans, runWatch, snapshots, secrets } = services;
  const unopened = await scans.unopened();

  if (unopened) {
    const error = unopened.failure === undefined ? null : secrets.redact(unopened.failure);
    const base = { ...IDLE, ...phaseOf(unopened.type === 'detect') };

    return { ...base, state: error ? 'failed' : 'running', message: error ?? 'Starting…', error };
  }

  const run = (await listRuns(store.db)).find(({ status }) => status !== 'rolled_back');
  if (run === undefined) return IDLE;

  const steps = await reportProgress(store.db, run);
  const base = { ...IDLE, ...phaseOf(run.plan.onlyDetects), run: run.id, steps };

  if (isCommitted(run)) {
    snapshots.warm();

    return { ...base, ...(await describeOutcome(run, await snapshots.current())) };
  }

  const catalogs = [...(await tallyCatalogs({ db: store.db, run: run.id }))];
  const done = catalogs.filter(([, isDone]) => isDone).map(([name]) => name);
  const progress = {
    ...base,
    catalogs_done: done.length,
    catalogs_total: catalogs.length,
    catalogs_scanned: done,
  };

  const error = await runWatch.failureOf(run);
  if (error)
    return { ...progress, state: 'failed', message: `Run ${run.id} failed. ${error}`, error };

  const step = steps.find(({ state }) => state === 'active');

  return {
    ...progress,
    state: 'running',
    message: step ? `${step.title}: ${step.waiting ?? step.detail}` : `Run ${run.id} has started.`,
    current_catalog: catalogs.find(([, isDone]) => !isDone)?.[0] ?? null,
  };
}

function phaseOf(isDetection: boolean | undefined): Pick<Status, 'phase'> {
  return isDetection ? { phase: 'detection' } : {};
}

async function describeOutcome(run: Run, snapshot: Snapshot): Promise<Partial<Status>> {
  const scan = await summariseScan(snapshot);
  const groups = counted(scan.groups_count, 'duplicate group');
  const isPartial = run.status === 'partial';

  return {
    state: 'completed',
    message: `Run ${run.id} is ${isPartial ? 'partial' : 'complete'}: ${counted(scan.total.table_count, 'table')} and ${groups}.`,
    catalogs_done: scan.catalogs_scanned.length,
    catalogs_total: Object.keys(scan.per_catalog).length,
    catalogs_scanned: scan.catalogs_scanned,
    errors: scan.errors,
    result: run.plan.onlyDetects ? { groups_count: scan.groups_count } : scan,
    is_partial: isPartial,
  };
}

export function summariseScan(snapshot: Snapshot): Promise<ScanSummary> {
  return snapshot.remember('scan', async () => {
    const catalogs = [...(await snapshot.tables()).catalogs.values()];
    const gaps = (await snapshot.scopes()).filter(isMissed);
    const counts = snapshot.run?.counts;

    const perCatalog = new Map<string, ScanSummary['per_catalog'][string]>(
      catalogs.map(({ name, schemas, tableCount, columnCount }) => [
        name,
        {
          catalog: name,
          schema_count: schemas.size,
          table_count: tableCount,
          column_count: columnCount,
        },
      ]),
    );

    for (const gap of gaps.filter(isWholeCatalog)) {
      const error = explainGap(gap);

      perCatalog.set(gap.catalog ?? '', {
        error,
        schema_count: 0,
        table_count: 0,
        column_count: 0,
      });
    }

    return {
      catalogs_scanned: [...perCatalog]
        .filter(([, each]) => 'catalog' in each)
        .map(([name]) => name),
      per_catalog: Object.fromEntries(perCatalog),
      total: {
        catalog_count: counts?.catalogs ?? 0,
        schema_count: counts?.schemas ?? 0,
        table_count: counts?.tables ?? 0,
        column_count: counts?.columns ?? 0,
      },
      errors: gaps.slice(0, MOST_ERRORS).map(explainGap),
      groups_count: counts?.duplicate_groups ?? 0,
    };
  });
}

function isWholeCatalog({ feature, catalog, schema }: Scope): boolean {
  return feature === 'tables' && catalog !== null && schema === undefined;
}

export function explainGap(gap: Scope): string {
  return `${describeGap(gap)} ${gap.reason ?? ''}`.trim();
}

/** When tables were last read from any source. A detection, or a run that read nothing, is no read. */
export async function ageOf(
  snapshot: Snapshot,
): Promise<{ readAt: number; days: number } | undefined> {
  const reads = (await snapshot.scopes()).filter(({ feature }) => feature === 'tables');
  const readAt = largest(reads.map(({ lastGoodRead }) => lastGoodRead)) ?? snapshot.run?.startedAt;

  return readAt === undefined ? undefined : { readAt, days: (Date.now() - readAt) / DAY_MS };
}
