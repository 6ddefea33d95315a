import type { AccessReport, NameSample } from '../../features/access/access-report.js';
import { type AccessEntry, describeOrigins } from '../../features/access/effective.js';
import type { Cell } from '../../text/grid.js';
import { counted, listedBriefly } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { section, textTable } from './text-table.js';

const MOST_NAMES = 3;

/** Nothing here is cut to the terminal's width: the end of a line may say how to fix a gap. */
export function accessSection(report: AccessReport, whyEmpty: string): string {
  const { access, group_members, combined_readers } = report;
  const members = new Map(group_members.map((each) => [each.group, each]));

  const rows = access.entries.flatMap((entry) => rowsOf(entry, members.get(entry.principal)));

  const remarks = [
    ...(combined_readers.count > 0
      ? [`Also READ, by combining the grants of several groups: ${briefly(combined_readers)}.`]
      : []),
    ...access.caveats,
  ];

  return section(
    access.is_complete ? 'Access' : 'Access (possibly incomplete)',
    (textTable(rows, { indent: 2 }) || `  ${whyEmpty}\n`) +
      remarks.map((remark) => `\n  ${oneLine(remark)}\n`).join(''),
  );
}

function rowsOf(entry: AccessEntry, members: NameSample | undefined): Cell[][] {
  const { principal, via, missing } = entry;

  const details = [
    ...(missing.length > 0 ? [`lacks ${missing.join(' and ')}`] : []),
    ...describeOrigins(via),
    ...(members ? [`${counted(members.count, 'member')}: ${briefly(members)}`] : []),
  ];

  return details.map((detail, line) =>
    line === 0 ? [principal, verdictOf(entry), detail] : ['', '', detail],
  );
}

export function verdictOf({ read, write }: Pick<AccessEntry, 'read' | 'write'>): string {
  return [read && 'READ', write && 'WRITE'].filter(Boolean).join(', ') || 'none';
}

function briefly({ count, names }: NameSample): string {
  return listedBriefly(names, MOST_NAMES, count);
}
