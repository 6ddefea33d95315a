import { Gauge, Registry } from 'prom-client';
import { isCommitted, lastCompleteTime, listRuns } from '../engine/runs.js';
import { listScopes } from '../engine/scopes.js';
import { listSteps } from '../engine/step-records.js';
import { groupBy } from '../model/collections.js';
import type { Db } from '../store/schema.js';

export const METRICS_CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

const LATEST_STATUSES = ['running', 'complete', 'partial', 'failed'];

/** Reads the store at each scrape, so that all workers agree and a restart loses nothing. */
export async function renderMetrics(db: Db): Promise<string> {
  const registry = new Registry();

  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `lakemap_${name}`, help, labelNames, registers: [registry] });

  const runs = await listRuns(db);
  const committed = runs.find(isCommitted);
  const view = { db, run: committed?.id ?? 0 };

  gauge(
    'last_complete_run_timestamp_seconds',
    'When a harvest last read all that it was asked to. 0 if none has.',
  ).set(((await lastCompleteTime(db)) ?? 0) / 1000);
  gauge(
    'last_committed_run_timestamp_seconds',
    'When a run last committed, complete or partial. 0 if none has.',
  ).set((committed?.finishedAt ?? 0) / 1000);

  const latest = gauge('latest_run_status', '1 for the status of the newest run.', ['status']);
  for (const status of LATEST_STATUSES) latest.set({ status }, Number(runs[0]?.status === status));

  const unread = gauge('unread_scopes', 'Scopes whose last read did not succeed.', ['source']);
  for (const [source, scopes] of groupBy(await listScopes(view), (scope) => scope.source)) {
    unread.set({ source }, scopes.filter(({ state }) => state === 'unread').length);
  }

  const objects = gauge('objects', 'The size of the map.', ['kind']);
  for (const [kind, count] of Object.entries(committed?.counts ?? {}))
    objects.set({ kind }, Number(count));

  const durations = gauge(
    'step_duration_seconds',
    'How long each step of the last committed run took.',
    ['step'],
  );
  for (const { name, seconds } of await listSteps(view)) durations.set({ step: name }, seconds);

  return registry.metrics();
}
