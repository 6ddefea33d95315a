import { listNotes } from '../../engine/notes.js';
import { listRunScopes } from '../../engine/run-scopes.js';
import { getRun, isCommitted, kindOf, type RunKind } from '../../engine/runs.js';
import { listSteps } from '../../engine/step-records.js';
import { describeNote } from '../../model/notes.js';
import type { RunCounts, RunResult, RunStatus, Scope, StepName } from '../../model/run.js';
import { FEATURE_LABELS, type Feature } from '../../model/source.js';
import { isoTime } from '../../model/time.js';
import type { Attribution } from '../../model/usage.js';
import { reportSinks, type SinkReport } from '../../publish/publish-report.js';
import type { View } from '../../store/schema.js';
import { truncate } from '../../text/phrases.js';
import { attributionIn, statementsIn } from '../usage/figures.js';
import { type ReportedSnapshot, reportSnapshots } from './snapshot-report.js';

export interface ReportedWarning {
  code: string;
  message: string;
  source: string | null;
  step: StepName | null;
  count: number;
}

export interface ReportedScope {
  source: string;
  catalog: string | null;
  /** A Glue database. */
  schema: string | null;
  feature: Feature;
  reason: string | null;
  last_good_read: string | null;
}

/** The public JSON of a run. */
export interface RunReport {
  run: number;
  kind: RunKind;
  status: RunStatus;
  resumed: boolean;
  started_at: string;
  finished_at: string | null;
  workflow_id: string;
  sources: string[];
  /** Those that it read, with the age that each had then. */
  snapshots: ReportedSnapshot[];
  /** The size of the whole map after the run. Null until it commits. */
  counts: RunCounts | null;
  steps: { name: StepName; seconds: number; rows: number; requests: number; warnings: number }[];
  warnings: ReportedWarning[];
  unread: ReportedScope[];
  not_provided: { source: string; feature: Feature }[];
  left_out: { code: string; source: string | null; count: number; message: string }[];
  /** What became of the statements in the query history. Null if none was read. */
  usage: (Attribution & { statements: number; attributed_share: number }) | null;
  /** Publishing has a status of its own, which never changes the run's. */
  sinks: SinkReport[];
  error: string | null;
}

const MOST_WARNINGS_IN_RESULT = 10;

const READING_STEPS: Partial<Record<Feature, StepName>> = {
  table_lineage: 'streamLineage',
  column_lineage: 'streamLineage',
  query_history: 'streamLineage',
  usage: 'readUsage',
};

export async function reportRun(view: View): Promise<RunReport> {
  const run = await getRun(view);
  const notes = await listNotes(view);

  // Until a run has committed, the scopes that it can see are mostly those of the run before.
  const scopes = isCommitted(run) ? await listRunScopes(view, run.plan.sources) : [];

  const snapshots = isCommitted(run) ? await reportSnapshots(view, run.startedAt) : [];

  const warnings = [
    ...scopes.filter(isMissed).map(toWarning),
    ...notes
      .filter(({ level }) => level === 'warning')
      .map((note) => ({
        code: note.code,
        message: describeNote(note),
        source: note.source,
        step: note.step,
        count: note.unit ? note.count : 1,
      })),
  ];

  return {
    run: run.id,
    kind: kindOf(run),
    status: run.status,
    resumed: run.resumes > 0,
    started_at: isoTime(run.startedAt),
    finished_at: isoTime(run.finishedAt),
    workflow_id: run.holder.workflowId,
    sources: run.plan.sources,
    snapshots: snapshots.filter(({ source }) => run.plan.sources.includes(source)),
    counts: run.counts,
    steps: (await listSteps(view)).map(({ name, seconds, rows, requests }) => ({
      name,
      seconds,
      rows,
      requests,
      warnings: warnings.filter(({ step }) => step === name).length,
    })),
    warnings,
    unread: scopes.filter(({ state }) => state === 'unread').map(toReportedScope),
    not_provided: scopes
      .filter(({ state }) => state === 'absent')
      .map(({ source, feature }) => ({ source, feature })),
    left_out: notes
      .filter(({ level }) => level === 'left_out')
      .map((note) => ({
        code: note.code,
        source: note.source,
        count: note.count,
        message: describeNote(note),
      })),
    usage: toUsage(attributionIn(notes)),
    sinks: await reportSinks(view),
    error: run.error,
  };
}

function toUsage(attribution: Attribution): RunReport['usage'] {
  const statements = statementsIn(attribution);

  return statements === 0
    ? null
    : { statements, ...attribution, attributed_share: attribution.attributed / statements };
}

export function toRunResult({
  run,
  status,
  resumed,
  counts,
  unread,
  warnings,
}: RunReport): RunResult {
  return {
    run,
    status: status === 'complete' || status === 'partial' ? status : 'failed',
    resumed,
    counts,
    unread_scopes: unread.length,
    warnings: warnings
      .slice(0, MOST_WARNINGS_IN_RESULT)
      .map(({ code, message }) => ({ code, message: truncate(message, 600) })),
  };
}

/** It could not be read, and what the store has of it is from an earlier run, if any. */
export function isMissed({ state }: Scope): boolean {
  return state === 'unread' || state === 'degraded';
}

export function toReportedScope(scope: Scope): ReportedScope {
  const { source, catalog, schema = null, feature, reason, lastGoodRead } = scope;

  return { source, catalog, schema, feature, reason, last_good_read: isoTime(lastGoodRead) };
}

/** What was not read, and how old the data is that stands in for it. */
export function describeGap({ catalog, schema, feature, lastGoodRead }: Scope): string {
  const place =
    schema === undefined ? `the catalog ${catalog}` : `the database ${catalog}.${schema}`;
  const whole = catalog === null ? 'the source' : place;
  const part =
    catalog === null ? FEATURE_LABELS[feature] : `${FEATURE_LABELS[feature]} in ${whole}`;
  const age =
    lastGoodRead === null ? 'never read' : `last good read ${isoTime(lastGoodRead).slice(0, 19)}Z`;

  return `Could not read ${feature === 'tables' ? whole : part} (${age}).`;
}

function toWarning(scope: Scope): ReportedWarning {
  return {
    code: scope.state === 'unread' ? 'scope_unread' : 'feature_unavailable',
    message: `${describeGap(scope)} ${scope.reason}`,
    source: scope.source,
    step: READING_STEPS[scope.feature] ?? 'readInventory',
    count: 1,
  };
}
