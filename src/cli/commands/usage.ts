import { readSummaries } from '../../features/inventory/store/tables.js';
import { reportUnused, type UnusedReport } from '../../features/usage/unused-report.js';
import { listQueries, type QueryReport } from '../../features/usage/usage-report.js';
import { compareText, counted } from '../../text/phrases.js';
import type { ExitCode } from '../exit-codes.js';
import type { Invocation } from '../invocation.js';
import { type Presentation, printList, printOne } from '../output/results.js';
import { shortTime, textTable } from '../output/text-table.js';
import { sightText } from '../output/visibility-text.js';
import { keyFromTyped, noSuchTable, readStore, remarkOnGaps } from '../reading.js';

const UNUSED: Presentation<UnusedReport> = {
  headings: ['full_name', 'usage', 'table_type', 'owner', 'created_at', 'last_read', 'last_write'],
  rows: ({ tables }) =>
    tables.map((table) => [
      table.full_name,
      table.usage,
      table.table_type,
      table.owner,
      table.created_at,
      table.last_read,
      table.last_write,
    ]),
  text: (reports, width) => reports.map((report) => unusedText(report, width)).join(''),
};

const QUERIES: Presentation<QueryReport> = {
  headings: ['runs', 'distinct_users', 'last_day', 'sql'],
  rows: ({ runs, distinct_users, last_day, sql, operation, tables }) => [
    [runs, distinct_users, last_day, sql ?? `(${operation} on ${tables.join(', ')})`],
  ],
};

export function unused(cli: Invocation): Promise<ExitCode> {
  return readStore(cli, async (view) => {
    const report = await reportUnused(view);

    await printOne(cli, report, UNUSED);

    // A spreadsheet has no place for them, and the list must not be read without them.
    if (cli.options.format === 'csv') cli.remark(report.sources.map(sightText).join('').trim());
    await remarkOnGaps(cli, view, ['tables', 'table_lineage']);
  });
}

export function queries(
  cli: Invocation,
  table: string | undefined,
  { limit }: { limit: number },
): Promise<ExitCode> {
  return readStore(cli, async (view) => {
    const key = table && keyFromTyped(table);
    if (table && key && !(await readSummaries(view, [key])).has(key))
      throw await noSuchTable(view, table);

    let most: QueryReport[] = [];

    for await (const page of listQueries(view)) {
      most = [...most, ...page.filter(({ tables }) => !key || tables.includes(key))]
        .sort(byPopularity)
        .slice(0, limit);
    }

    await printList(cli, [most], QUERIES);

    const hasGaps = await remarkOnGaps(cli, view, ['usage']);
    if (most.length === 0 && view.run > 0 && !hasGaps) cli.remark('No query is stored.');
  });
}

function byPopularity(a: QueryReport, b: QueryReport): number {
  return (b.runs ?? 0) - (a.runs ?? 0) || compareText(b.last_day, a.last_day);
}

function unusedText({ sources, tables }: UnusedReport, width: number | undefined): string {
  const unknown = tables.filter(({ usage }) => usage === 'unknown').length;

  const rows = tables
    .toSorted((a, b) => compareText(a.usage, b.usage))
    .map(({ full_name, usage, owner, last_write }) => [
      full_name,
      usage,
      owner,
      shortTime(last_write),
    ]);

  return [
    rows.length > 0
      ? `${textTable(rows, { headings: ['table', 'usage', 'owner', 'last write'], width })}\n`
      : '',
    `${counted(tables.length - unknown, 'table')} with no use seen, and ${counted(unknown, 'table')} whose usage is unknown.\n`,
    ...sources.map(sightText),
  ].join('');
}
