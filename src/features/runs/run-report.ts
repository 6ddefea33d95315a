import { z } from 'zod';
import { listNotes } from '../../engine/notes.js';
import { listRunScopes } from '../../engine/run-scopes.js';
import { getRun, isCommitted, kindOf } from '../../engine/runs.js';
import { listSteps } from '../../engine/step-records.js';
import { EXTRAS, FEATURES, type Feature, featureLabel } from '../../model/features.js';
import { describeNote } from '../../model/notes.js';
import {
  RunCounts,
  type RunResult,
  RunStatus,
  type Scope,
  STEPS,
  type StepName,
} from '../../model/run.js';
import { isoTime } from '../../model/time.js';
import { Attribution } from '../../model/usage.js';
import { reportSinks, SinkReport } from '../../publish/publish-report.js';
import type { View } from '../../store/schema.js';
import { truncate } from '../../text/phrases.js';
import { whyAlertsAreUnsent } from '../alerts/why-unsent.js';
import { attributionIn, totalStatements } from '../usage/figures.js';
import { ReportedSnapshot, reportSnapshots } from './snapshot-report.js';

const ReportedNote = z.object({
  code: z.string(),
  message: z.string(),
  source: z.string().nullable(),
  count: z.number(),
});

const ReportedWarning = ReportedNote.extend({ step: z.enum(STEPS).nullable() });

export const ReportedScope = z.object({
  source: z.string(),
  catalog: z.string().nullable(),
  schema: z.string().nullable().describe('A Glue database.'),
  feature: z.enum(FEATURES),
  reason: z.string().nullable(),
  last_good_read: z.string().nullable(),
});

export type ReportedScope = z.infer<typeof ReportedScope>;

const ReportedStep = z.object({
  name: z.enum(STEPS),
  seconds: z.number(),
  rows: z.int(),
  requests: z.int(),
  warnings: z.int(),
});

export const RunReport = z.object({
  run: z.int(),
  kind: z.enum(['harvest', 'detect', 'forget']),
  status: RunStatus,
  resumed: z.boolean(),
  started_at: z.string(),
  finished_at: z.string().nullable(),
  workflow_id: z.string(),
  sources: z.array(z.string()),
  snapshots: z.array(ReportedSnapshot).describe('With their ages when the run started.'),
  counts: RunCounts.or(z.null()).describe('The size of the whole map. Null until the run commits.'),
  steps: z.array(ReportedStep),
  warnings: z.array(ReportedWarning),
  unread: z.array(ReportedScope),
  not_provided: z.array(ReportedScope.pick({ source: true, feature: true })),
  extras_unread: z
    .array(ReportedScope.pick({ source: true, feature: true, reason: true }))
    .describe(
      'Names of consumers, the audit log, sizes, shares, job triggers and job costs, where they were never granted or provided.',
    ),
  left_out: z.array(ReportedNote),
  usage: Attribution.extend({ statements: z.int(), attributed_share: z.number() })
    .nullable()
    .describe('What became of the statements in the query history. Null if none was read.'),
  sinks: z.array(SinkReport).describe("A sink's status never changes the run's."),
  error: z.string().nullable(),
});

export type RunReport = z.infer<typeof RunReport>;

/** A run in the API's list. */
export const RunEntry = RunReport.omit({ warnings: true, left_out: true, unread: true })
  .extend({ warning_count: z.int(), unread_count: z.int() })
  .meta({ id: 'Run' });

export type RunEntry = z.infer<typeof RunEntry>;

/** A run as the API shows it alone. */
export const RunPage = RunReport.extend({
  steps: z.array(ReportedStep.extend({ title: z.string() })),
  warning_count: z.int().describe('`warnings` has the first 200.'),
  unread_count: z.int().describe('`unread` has the first 200.'),
  temporal_url: z.string().nullable().describe("Null when the Temporal UI's address is not known."),
  can_resume: z.boolean().describe('It is the latest harvest, and it failed or is partial.'),
  later_run: z.int().nullable().describe('The latest harvest, if that began after this run.'),
});

export type RunPage = z.infer<typeof RunPage>;

const MOST_WARNINGS_IN_RESULT = 10;

const READING_STEPS: Partial<Record<Feature, StepName>> = {
  table_lineage: 'streamLineage',
  column_lineage: 'streamLineage',
  query_history: 'streamLineage',
  usage: 'readUsage',
  audit_log: 'streamLineage',
};

export async function reportRun(view: View): Promise<RunReport> {
  const run = await getRun(view);
  const notes = await listNotes(view);

  // Until a run has committed, most of the scopes in its view still belong to the run before.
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
    ...(await alertWarnings(view)),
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
      .filter((scope) => scope.state === 'absent' && !isUnreadExtra(scope))
      .map(({ source, feature }) => ({ source, feature })),
    extras_unread: scopes
      .filter(isUnreadExtra)
      .map(({ source, feature, reason }) => ({ source, feature, reason })),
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

async function alertWarnings(view: View): Promise<RunReport['warnings']> {
  const reason = await whyAlertsAreUnsent(view);
  const message = `Its alerts could not be sent, so the next run tries again. ${reason}`;

  return reason ? [{ code: 'alerts_unsent', message, source: null, step: null, count: 1 }] : [];
}

function toUsage(attribution: Attribution): RunReport['usage'] {
  const statements = totalStatements(attribution);

  return statements === 0
    ? null
    : { statements, ...attribution, attributed_share: attribution.attributed / statements };
}

export function toRunResult(report: RunReport): RunResult {
  const { run, status, resumed, counts, unread, warnings } = report;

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

/** Whether a scope could not be read. Any data that the store has for it is from an earlier run. */
export function isMissed(scope: Scope): boolean {
  return scope.state === 'unread' || (scope.state === 'degraded' && !isUnreadExtra(scope));
}

/** Whether it is an extra that no run has had. One that is lost after it was read is `unread`. */
export function isUnreadExtra({ feature, state }: Scope): boolean {
  return EXTRAS.includes(feature) && (state === 'degraded' || state === 'absent');
}

export function toReportedScope(scope: Scope): ReportedScope {
  const { source, catalog, schema = null, feature, reason, lastGoodRead } = scope;

  return { source, catalog, schema, feature, reason, last_good_read: isoTime(lastGoodRead) };
}

/** What was not read, and how old the data is that is shown instead. */
export function describeGap({ catalog, schema, feature, lastGoodRead }: Scope): string {
  const place =
    schema === undefined ? `the catalog ${catalog}` : `the database ${catalog}.${schema}`;
  const whole = catalog === null ? 'the source' : place;
  const part = catalog === null ? featureLabel(feature) : `${featureLabel(feature)} in ${whole}`;
  const age =
    lastGoodRead === null ? 'never read' : `last good read ${isoTime(lastGoodRead).slice(0, 19)}Z`;

  return `Could not read ${feature === 'tables' ? whole : part} (${age}).`;
}

/** The same, followed by the cause. */
export function explainGap(gap: Scope): string {
  return `${describeGap(gap)} ${gap.reason ?? ''}`.trim();
}

function toWarning(scope: Scope): z.infer<typeof ReportedWarning> {
  return {
    code: scope.state === 'unread' ? 'scope_unread' : 'feature_unavailable',
    message: `${describeGap(scope)} ${scope.reason}`,
    source: scope.source,
    step: READING_STEPS[scope.feature] ?? 'readInventory',
    count: 1,
  };
}
