import { runOfWorkflow } from '../engine/runs.js';
import { type RunReport, reportRun } from '../features/runs/run-report.js';
import type { Outcome } from '../model/run.js';
import type { Db } from '../store/schema.js';
import type { WorkflowOutcome } from '../temporal/runs.js';
import { printable } from '../text/printable.js';
import { EXIT, type ExitCode, type Invocation } from './invocation.js';
import { printOne } from './output/results.js';
import { runSummary } from './output/run-text.js';

/** The part of a run's JSON that exists even when no run was opened. */
type Summary = Pick<RunReport, 'counts' | 'steps' | 'error'> & {
  run: number | null;
  status: Outcome;
  warnings: { code: string; message: string }[];
};

const SIZES = ['tables', 'columns', 'edges', 'column_edges', 'duplicate_groups'] as const;

/** Prints how a workflow ended, and returns the matching exit code. */
export async function printOutcome(
  cli: Invocation,
  db: Db,
  ending: WorkflowOutcome & { workflowId?: string },
): Promise<ExitCode> {
  const { workflowId } = ending;
  const reason = cli.secrets.redact(ending.reason ?? '');

  const run =
    ending.status === 'skipped' || workflowId === undefined
      ? undefined
      : await runOfWorkflow(db, workflowId);
  const stored = run && (await reportRun({ db, run: run.id }));

  // A workflow that is stopped while it publishes has already committed its run.
  const status =
    stored?.status === 'complete' || stored?.status === 'partial' ? stored.status : ending.status;

  const report = stored && {
    ...stored,
    error: status === 'failed' ? (stored.error ?? reason) : null,
  };

  const summary = report ? { ...report, status } : withoutRun(status, reason);
  const text =
    report && !ending.isStorageFault
      ? runSummary(report, status)
      : `${status === 'skipped' ? 'Skipped' : 'Failed'}. ${printable(reason)}\n`;

  // What went wrong belongs on stderr, also when a program is reading stdout.
  if (status === 'failed' || status === 'skipped') {
    cli.remark(text.trimEnd());
    if (cli.options.format === 'table') return EXIT[status];
  }

  await printOne<Summary>(cli, summary, {
    headings: ['run', 'status', ...SIZES, 'warnings'],
    rows: ({ run, status, counts, warnings }) => [
      [run, status, ...SIZES.map((size) => counts?.[size]), warnings.length],
    ],
    text: () => text,
  });

  const hasSinkFailed = status !== ending.status || ending.sinkFailure !== undefined;

  // A sink that failed before it started has no line in the run's report.
  if (ending.sinkFailure && report?.sinks.every((sink) => sink.status === 'complete'))
    cli.remark(ending.sinkFailure);

  return hasSinkFailed ? EXIT.partial : EXIT[status];
}

function withoutRun(status: Outcome, reason: string): Summary {
  const isSkipped = status === 'skipped';
  const warnings = isSkipped ? [{ code: 'lease_held', message: reason }] : [];

  return { run: null, status, counts: null, steps: [], warnings, error: isSkipped ? null : reason };
}
