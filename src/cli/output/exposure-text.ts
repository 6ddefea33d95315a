import { byTable, marksOf, toExposedTable } from '../../features/exposure/exposed-tables.js';
import { pathText } from '../../features/exposure/exposure-files.js';
import type { ExposedColumn, ExposureReport } from '../../features/exposure/exposure-report.js';
import { counted, formatCount } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { bullets, paragraph, section, textTable } from './text-table.js';

const MOST_TABLES = 500;

export function exposureText(
  report: ExposureReport,
  all: boolean,
  width: number | undefined,
): string {
  const tables = byTable(report.columns);
  const more = tables.length - MOST_TABLES;

  return [
    paragraph(summarise(report, all), 0, width),
    ...tables.slice(0, MOST_TABLES).map((columns) => tableText(columns, width)),
    more > 0
      ? `\nAnd ${counted(more, 'more table')}. --format csv or json lists every column.\n`
      : '',
    section('Not seen', bullets(report.blind_spots)),
  ].join('');
}

function summarise(report: ExposureReport, all: boolean): string {
  const { sensitive_columns, exposed, untagged, columns } = report;
  const followed = `Followed ${counted(sensitive_columns, 'sensitive column')}.`;
  if (sensitive_columns === 0) return followed;

  if (all)
    return `${followed} Their values are in ${counted(untagged, 'column')} with no such tag.`;

  const can = columns.every(({ is_access_complete }) => is_access_complete) ? 'can' : 'can or may';
  const others = untagged - columns.filter(({ is_tagged }) => !is_tagged).length;

  return [
    followed,
    exposed === 0
      ? 'Nobody was found who can read their values elsewhere, but not at the source.'
      : `Their values are in ${counted(exposed, 'column')} that someone ${can} read there, but not at the source.`,
    others > 0 ? `--all lists ${formatCount(others)} more that only lack a tag.` : '',
  ].join(' ');
}

function tableText(columns: ExposedColumn[], width: number | undefined): string {
  const { table, owner, summary } = toExposedTable(columns);

  const rows = columns.map((each) => {
    const marks = marksOf(each);

    return [
      marks.length > 0 ? `${each.column} (${marks.join(', ')})` : each.column,
      each.tag,
      `from ${pathText(each.path.slice(0, -1))}${each.path.at(-1)?.via === 'copy' ? ', by the evidence of `lakemap cleanup`' : ''}`,
    ];
  });

  return section(
    oneLine(owner ? `${table}, owned by ${owner}` : table),
    paragraph(summary, 2, width) + textTable(rows, { indent: 4, width, wraps: true }),
  );
}
