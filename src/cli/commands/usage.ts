import { requireTable } from '../../features/inventory/typed-names.js';
import { reportUnused, type UnusedReport } from '../../features/usage/unused-report.js';
import { type QueryReport, reportQueries } from '../../features/usage/usage-report.js';
import { keyOf } from '../../model/names.js';
import { fieldGrid } from '../../text/grid.js';
import { compareText, counted, formatBytes, formatMoney } from '../../text/phrases.js';
import { type Presentation, printList, printOne } from '../output/results.js';
import { shortTime, textTable } from '../output/text-table.js';
import { blindSpotsText } from '../output/visibility-text.js';
import { type Reading, remarkOnGaps } from '../reading.js';

const UNUSED: Presentation<UnusedReport> = {
  ...fieldGrid(
    [
      'full_name',
      'usage',
      'table_type',
      'owner',
      'created_at',
      'last_read',
      'last_write',
      'bytes',
      'freed_bytes',
      'monthly_cost',
    ],
    ({ tables }) => tables,
  ),
  itemText: unusedText,
};

const QUERIES: Presentation<QueryReport> = {
  headings: ['runs', 'distinct_users', 'last_day', 'sql'],
  rows: ({ runs, distinct_users, last_day, sql, operation, tables }) => [
    [runs, distinct_users, last_day, sql ?? `(${operation} on ${tables.join(', ')})`],
  ],
};

export async function unused({ cli, view, settings }: Reading): Promise<void> {
  const report = await reportUnused(view, settings);

  await printOne(cli, report, UNUSED);

  // CSV has no place for the blind spots, and the list must not be read without them.
  if (cli.options.format === 'csv') cli.remark(blindSpotsText(report.sources).trim());
  await remarkOnGaps(cli, view, ['tables', 'table_lineage']);
}

export async function queries(
  { cli, view }: Reading,
  table: string | undefined,
  { limit }: { limit: number },
): Promise<void> {
  const key = table && keyOf((await requireTable(view, table)).name);
  const top = await reportQueries(view, limit, key);

  await printList(cli, [top], QUERIES);

  const hasGaps = await remarkOnGaps(cli, view, ['usage']);
  if (top.length === 0 && view.run > 0 && !hasGaps) cli.remark('No query is stored.');
}

function unusedText({ sources, tables, totals }: UnusedReport, width: number | undefined): string {
  const unknown = tables.filter(({ usage }) => usage === 'unknown').length;

  const rows = tables
    .toSorted((a, b) => compareText(a.usage, b.usage))
    .map(({ full_name, usage, owner, last_write, bytes, monthly_cost }) => [
      full_name,
      usage,
      owner,
      shortTime(last_write),
      bytes === null ? null : formatBytes(bytes),
      monthly_cost === null ? null : formatMoney(monthly_cost),
    ]);

  return [
    rows.length > 0
      ? `${textTable(rows, { headings: ['table', 'usage', 'owner', 'last write', 'size', 'a month'], width })}\n`
      : '',
    `${counted(tables.length - unknown, 'table')} with no use seen, and ${counted(unknown, 'table')} whose usage is unknown.\n`,
    totals.tables > 0 ? savingText(totals) : '',
    blindSpotsText(sources),
  ].join('');
}

function savingText(totals: UnusedReport['totals']): string {
  const { tables, freed_bytes, monthly_cost, unknown_sizes, price_per_tib_month } = totals;
  if (unknown_sizes === tables) return 'The sizes of those with no use seen are unknown.\n';

  const saving = `Dropping those with no use seen would free ${formatBytes(freed_bytes)}: ${formatMoney(monthly_cost)} a month, at a list price of ${formatMoney(price_per_tib_month)} for each TiB.\n`;

  return unknown_sizes > 0
    ? `${saving}That leaves out ${counted(unknown_sizes, 'table')} of unknown size.\n`
    : saving;
}
