import {
  describeChange,
  type ImpactRow,
  NOBODY_TO_TELL,
  summariseImpact,
  whomToTell,
} from '../../features/impact/impact-files.js';
import type { ImpactReport } from '../../features/impact/impact-report.js';
import { listedBriefly } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { consumerLabel } from './consumer-text.js';
import { bullets, indented, section } from './text-table.js';

const MOST_COPIES = 5;
const DETAILS = ' '.repeat('  possible  '.length);

export function impactText(report: ImpactReport): string {
  const copies = report.one_off_copies.map(({ table }) => table);

  return [
    ...report.changes.map((change) => `${oneLine(describeChange(change))}\n`),
    `${summariseImpact(report)}\n`,
    ...whomToTell(report).map(([tell, rows]) =>
      section(tell === null ? NOBODY_TO_TELL : `Tell ${oneLine(tell)}`, rows.map(rowText).join('')),
    ),
    section(
      'One-off copies, which do not break',
      copies.length === 0 ? '' : indented(oneLine(listedBriefly(copies, MOST_COPIES))),
    ),
    section('Not seen', bullets(report.blind_spots)),
  ].join('');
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
