import { listRuns, requireRun } from '../../engine/runs.js';
import { type RunReport, reportRun } from '../../features/runs/run-report.js';
import { largest } from '../../model/collections.js';
import { formatSeconds } from '../../model/time.js';
import { type Cell, fieldGrid } from '../../text/grid.js';
import { counted } from '../../text/phrases.js';
import { type Presentation, printList, printOne } from '../output/results.js';
import { describeCounts, runRemarks } from '../output/run-text.js';
import { section, sectionTable, shortTime, textTable } from '../output/text-table.js';
import type { Reading } from '../reading.js';

const SIZES = ['tables', 'edges', 'duplicate_groups', 'unread', 'warnings'];

const LIST: Presentation<RunReport> = {
  headings: ['run', 'status', 'started_at', 'finished_at', ...SIZES, 'kind'],
  rows: (report) => [
    [
      report.run,
      report.status,
      report.started_at,
      report.finished_at,
      ...sizesOf(report),
      report.kind,
    ],
  ],
  text: listText,
};

const ONE: Presentation<RunReport> = {
  ...fieldGrid(
    ['run', 'status', 'step', 'seconds', 'rows', 'requests', 'warnings'],
    ({ run, status, steps }) => steps.map((step) => ({ run, status, step: step.name, ...step })),
  ),
  itemText: runText,
};

function listText(reports: RunReport[], width: number | undefined): string {
  const hasSnapshots = reports.some(({ snapshots }) => snapshots.length > 0);
  const sizes = SIZES.map((size) => size.replace('duplicate_', ''));
  const headings = ['run', 'kind', 'status', 'started', 'took', ...sizes];

  const rows = reports.map((report) => [
    report.run,
    report.kind,
    statusOf(report),
    shortTime(report.started_at),
    durationOf(report),
    ...sizesOf(report),
    ...(hasSnapshots ? [oldestSnapshotAge(report)] : []),
  ]);

  return textTable(rows, {
    headings: hasSnapshots ? [...headings, 'snapshot age'] : headings,
    width,
  });
}

/** Publishing never changes a run's status, but a list of runs must not hide that it failed. */
function statusOf({ status, sinks }: RunReport): string {
  return sinks.some((sink) => sink.status === 'failed') ? `${status}, a sink failed` : status;
}

export async function runs({ cli, view: { db } }: Reading, id: number | undefined): Promise<void> {
  const known = await listRuns(db);

  if (id !== undefined)
    return printOne(cli, await reportRun({ db, run: requireRun(known, id).id }), ONE);

  const reports: RunReport[] = [];
  for (const run of known) reports.push(await reportRun({ db, run: run.id }));

  await printList(cli, [reports], LIST);
}

function sizesOf({ counts, unread, warnings }: RunReport): Cell[] {
  return [counts?.tables, counts?.edges, counts?.duplicate_groups, unread.length, warnings.length];
}

function oldestSnapshotAge({ snapshots }: RunReport): string | null {
  if (snapshots.length === 0) return null;

  const days = largest(snapshots.map(({ age_days }) => age_days));

  return days === null ? 'unknown' : counted(days, 'day');
}

function durationOf({ started_at, finished_at }: RunReport): string | null {
  return finished_at && formatSeconds((Date.parse(finished_at) - Date.parse(started_at)) / 1000);
}

function runText(report: RunReport): string {
  const facts = [
    ['Kind', report.kind],
    ['Started', shortTime(report.started_at)],
    ['Took', durationOf(report)],
    ['Sources', report.sources.join(', ')],
    ['Workflow', report.workflow_id],
    ['Map', report.counts && describeCounts(report.counts)],
    ['Error', report.error],
  ].filter(([, value]) => value);

  const steps = report.steps.map(({ name, seconds, rows, requests, warnings }) => [
    name,
    Number(seconds.toFixed(1)),
    rows,
    requests,
    warnings,
  ]);

  const unread = report.unread.map(({ source, catalog, schema, feature, last_good_read }) => [
    source,
    [catalog ?? '(all)', schema].filter(Boolean).join('.'),
    feature,
    shortTime(last_good_read) ?? 'never',
  ]);

  return [
    `Run ${report.run}: ${report.status}${report.resumed ? ', after being resumed' : ''}\n`,
    textTable(facts, { indent: 2 }),
    section('Steps', sectionTable(steps, ['step', 'seconds', 'rows', 'requests', 'warnings'])),
    section('Not read', sectionTable(unread, ['source', 'catalog', 'feature', 'last good read'])),
    runRemarks(report),
  ].join('');
}
