import { consumerLabel } from '../../features/consumers/consumer-report.js';
import {
  describeChange,
  type ImpactRow,
  NOBODY_TO_TELL,
  summariseImpact,
  whomToTell,
} from '../../features/impact/impact-files.js';
import type { ImpactReport } from '../../features/impact/impact-report.js';
import { formatCount, listedBriefly } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { bullets, indented, section } from './text-table.js';

/** A report with more rows than this shows only a few for each owner. */
const MOST_ROWS = 2000;
const MOST_ROWS_EACH = 10;
const MOST_COPIES = 5;
const DETAILS = ' '.repeat('  possible  '.length);

export function impactText(report: ImpactReport): string {
  const isHuge = report.tables.length + report.consumers.length > MOST_ROWS;
  const copies = report.one_off_copies.map(({ table }) => table);

  return [
    ...report.changes.map((change) => `${oneLine(describeChange(change))}\n`),
    `${summariseImpact(report)}\n`,
    ...whomToTell(report).map(([tell, rows]) =>
      section(
        tell === null ? NOBODY_TO_TELL : `Tell ${oneLine(tell)}`,
        rowsText(rows, isHuge ? MOST_ROWS_EACH : rows.length),
      ),
    ),
    section(
      'One-off copies, which do not break',
      copies.length === 0 ? '' : indented(oneLine(listedBriefly(copies, MOST_COPIES))),
    ),
    section('Not seen', bullets(report.blind_spots)),
  ].join('');
}

function rowsText(rows: ImpactRow[], most: number): string {
  const more = `  and ${formatCount(rows.length - most)} more, which --format csv lists\n`;

  return rows.slice(0, most).map(rowText).join('') + (rows.length > most ? more : '');
}

function rowText({ certainty, kind, name, columns, reason, last_seen, url }: ImpactRow): string {
  const label =
    consumerLabel({ kind, name, id: name }) +
    (columns.length > 0 ? ` (${columns.join(', ')})` : '');
  const seen = last_seen ? ` Last seen ${last_seen.slice(0, 10)}.` : '';

  return [`  ${certainty.padEnd(8)}  ${label}`, DETAILS + reason + seen, url && DETAILS + url]
    .map((line) => (line ? `${oneLine(line)}\n` : ''))
    .join('');
}
