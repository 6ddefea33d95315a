import type { RunReport } from '../../features/runs/run-report.js';
import { groupBy } from '../../model/collections.js';
import type { Feature } from '../../model/features.js';
import type { Outcome, RunCounts } from '../../model/run.js';
import { describePublishing, type SinkReport } from '../../publish/publish-report.js';
import { counted, formatCount, listed, sortedUnique } from '../../text/phrases.js';
import { printable } from '../../text/printable.js';
import { bullets, section } from './text-table.js';

const MOST_WARNINGS_IN_SUMMARY = 12;

export function describeCounts(counts: RunCounts): string {
  return [
    `${counted(counts.tables, 'table')} with ${counted(counts.columns, 'column')} in ${counted(counts.catalogs, 'catalog')}`,
    `${counted(counts.edges, 'edge')} with ${counted(counts.column_edges, 'column mapping')}`,
    counted(counts.duplicate_groups, 'duplicate group'),
  ].join('; ');
}

/** The sections that list what a run skipped, its warnings and its publishing. */
export function runRemarks(report: RunReport, mostWarnings = Number.POSITIVE_INFINITY): string {
  const attributed = ({ source, message }: { source: string | null; message: string }): string =>
    source !== null && report.sources.length > 1 ? `${source}: ${message}` : message;

  const all = mergedByCause(report);
  const warnings = all.slice(0, mostWarnings).map(attributed);
  const hidden = all.length - warnings.length;
  if (hidden > 0) warnings.push(`${formatCount(hidden)} more: see \`lakemap runs ${report.run}\`.`);

  // The warning about a stale snapshot already gives its age.
  const ages = report.snapshots
    .map(attributed)
    .filter((age) => !warnings.some((warning) => warning.startsWith(age)));

  const notProvided = sortedUnique(report.not_provided.map(({ feature }) => feature)).join(', ');

  return [
    section('Snapshots', bullets(ages)),
    section('Usage', usageText(report)),
    section('Left out', bullets(report.left_out.map(attributed))),
    section('Not provided', (notProvided && `  ${notProvided}\n`) + extrasText(report)),
    section('Warnings', bullets(warnings)),
    section('Publishing', bullets(sinkLines(report.sinks, mostWarnings))),
  ].join('');
}

/** A line for each sink, and for each of its first few warnings. */
export function sinkLines(sinks: SinkReport[], mostWarnings: number): string[] {
  return sinks.flatMap((report) => {
    const { sink, status, error, warnings, left_out } = report;
    const hidden = warnings.length - mostWarnings;

    const outcomes = {
      complete: `${describePublishing(report)}.`,
      running: `still publishing, with ${describePublishing(report)}.`,
      failed: `failed, with ${describePublishing(report)}. ${error} Nothing is lost: \`lakemap publish\` sends the rest.`,
    };

    return [
      outcomes[status],
      ...left_out.map(({ message }) => message),
      ...warnings.slice(0, mostWarnings).map(({ message }) => message),
      ...(hidden > 0
        ? [`${formatCount(hidden)} more warnings: see \`lakemap runs ${report.run}\`.`]
        : []),
    ].map((line) => `${sink}: ${line}`);
  });
}

/** One refusal can affect several features of a source, so their warnings are merged into one. */
function mergedByCause({ warnings, unread }: RunReport): RunReport['warnings'] {
  const reasons = sortedUnique(
    unread.flatMap(({ catalog, reason }) => (catalog === null && reason) || []),
  );
  const reasonOf = (message: string): string =>
    reasons.find((each) => message.endsWith(each)) ?? '';

  const groups = groupBy(warnings, (warning) =>
    reasonOf(warning.message) ? `${warning.source} ${reasonOf(warning.message)}` : warning,
  );

  return [...groups.values()].flatMap((alike) => {
    const last = alike.at(-1);
    const gaps = alike.slice(0, -1).map(({ message }) => message.replace(reasonOf(message), ''));

    return last ? { ...last, message: gaps.join('') + last.message } : [];
  });
}

const EXTRA_NAMES: Partial<Record<Feature, string>> = {
  audit_log: 'the audit log',
  table_metrics: 'sizes',
  shares: 'shares',
  job_triggers: 'job triggers',
  job_costs: 'job costs',
  column_masks: 'column masks',
  row_filters: 'row filters',
};

function extrasText({ extras_unread }: RunReport): string {
  const lacking = sortedUnique(
    extras_unread.map(({ feature }) => EXTRA_NAMES[feature] ?? 'some names of consumers'),
  );

  return lacking.length === 0 ? '' : `  ${listed(lacking)} (optional: see \`lakemap doctor\`)\n`;
}

function usageText({ usage }: RunReport): string {
  if (usage === null) return '';

  const { statements, attributed, attributed_share, elsewhere, unattributed } = usage;

  return `  ${formatCount(attributed)} of ${counted(statements, 'statement')} (${Math.floor(attributed_share * 100)}%) attributed to tables; ${formatCount(elsewhere)} touching none in the map; ${formatCount(unattributed)} unknown\n`;
}

const NEXT_STEPS: Partial<Record<Outcome, string>> = {
  partial:
    'What was not read keeps its earlier data. Once that is mended, `lakemap harvest --resume` reads just those parts.',
  failed: 'Nothing was committed. The same command picks the run up from its checkpoints.',
};

export function runSummary(report: RunReport, status: Outcome): string {
  const headline =
    status === 'failed'
      ? `Run ${report.run} failed. ${report.error}`
      : `Run ${report.run} is ${status}${status === 'partial' ? `, with ${counted(report.unread.length, 'scope')} unread` : ''}.`;

  const counts = report.counts ? `${describeCounts(report.counts)}.\n` : '';
  const nextStep = NEXT_STEPS[status];

  return `${printable(headline)}\n${counts}${runRemarks(report, MOST_WARNINGS_IN_SUMMARY)}${nextStep ? `\n${nextStep}\n` : ''}`;
}
