import { describeOrigins } from '../../features/access/effective.js';
import type { PrincipalReport } from '../../features/access/principal-report.js';
import { groupBy } from '../../model/collections.js';
import { counted, formatCount } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { verdictOf } from './access-text.js';
import { bullets, paragraph, section } from './text-table.js';

/** Tables that it reaches by the same grants are listed together, under those grants. */
export function principalText(report: PrincipalReport, width: number | undefined): string {
  const { principal, type, groups, tables, is_complete, caveats } = report;
  const [readable, writable] = [
    tables.filter(({ read }) => read),
    tables.filter(({ write }) => write),
  ];

  const alike = groupBy(tables, (table) =>
    [verdictOf(table), ...describeOrigins(table.via)].join('\0'),
  );

  const blocks = [...alike].map(([heading, own]) => {
    const [verdict, ...grants] = heading.split('\0');

    return section(
      `${verdict}: ${counted(own.length, 'table')}`,
      grants.map((grant) => paragraph(`by ${grant}`, 2, width)).join('') +
        own.map(({ table }) => `    ${oneLine(table)}\n`).join(''),
    );
  });

  return [
    paragraph(
      `${principal} (${type.replace('_', ' ')}) can read ${counted(readable.length, 'table')} and write ${formatCount(writable.length)}.`,
      0,
      width,
    ),
    groups.length > 0 ? paragraph(`Groups: ${groups.join(', ')}.`, 0, width) : '',
    ...blocks,
    section(is_complete ? 'Not seen' : 'Possibly incomplete', bullets(caveats)),
  ].join('');
}
