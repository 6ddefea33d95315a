import { tallyCatalogs } from '../engine/checkpoints.js';
import { isCommitted, listRuns, type Run } from '../engine/runs.js';
import { reportProgress } from '../features/runs/progress-report.js';
import type { ScanStatus, ScanSummary } from '../features/runs/scan-report.js';
import { counted } from '../text/phrases.js';
import type { Services } from './api.js';

const IDLE: ScanStatus = {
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

/** The status is read from the store, so it follows a run that anyone started, without Temporal. */
export async function readStatus(services: Services): Promise<ScanStatus> {
  const { store, scans, runWatch, cache, secrets } = services;
  const pending = await scans.pending();

  if (pending) {
    const error = pending.failure === undefined ? null : secrets.redact(pending.failure);
    const base = { ...IDLE, ...phaseOf(pending.type === 'detect') };

    return { ...base, state: error ? 'failed' : 'running', message: error ?? 'Starting…', error };
  }

  const run = (await listRuns(store.db)).find(({ status }) => status !== 'rolled_back');
  if (run === undefined) return IDLE;

  const steps = await reportProgress(store.db, run);
  const base = { ...IDLE, ...phaseOf(run.plan.onlyDetects), run: run.id, steps };

  if (isCommitted(run)) {
    cache.warm();

    return { ...base, ...describeOutcome(run, await (await cache.current()).scanSummary()) };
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

function phaseOf(isDetection: boolean | undefined): Pick<ScanStatus, 'phase'> {
  return isDetection ? { phase: 'detection' } : {};
}

function describeOutcome(run: Run, scan: ScanSummary): Partial<ScanStatus> {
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
