import { bestFirst, type GroupMember, membersOf } from '../../features/duplicates/group-report.js';
import type {
  DismissalNote,
  DuplicateGroup,
  DuplicatePair,
  ReviewedGroup,
} from '../../model/duplicates.js';
import { formatCount, listedBriefly } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { sectionTable, textTable } from './text-table.js';

type ShownGroup = DuplicateGroup & Partial<ReviewedGroup>;

const MOST_MEMBERS = 12;
const MOST_NAMES = 2;

export function groupsText(groups: ShownGroup[]): string {
  return groups
    .map((group) => groupText(group, bestFirst(membersOf(group)).slice(0, MOST_MEMBERS)))
    .join('\n');
}

export function detailedGroupText(group: ShownGroup): string {
  const members = bestFirst(membersOf(group));

  return [groupText(group, members), pointsText(members), ...group.pairs.map(pairText)].join('\n');
}

export function groupHeading(
  title: string,
  tags: string[],
  dismissal?: DismissalNote | null,
): string {
  const marks = dismissal ? [...tags, `dismissed: ${dismissal.rationale}`] : tags;

  return `${oneLine(marks.length > 0 ? `${title} (${marks.join(', ')})` : title)}\n`;
}

function groupText(group: ShownGroup, shown: GroupMember[]): string {
  const rows = shown.map((member) => [
    member.role?.replace('_', ' '),
    member.table,
    `match ${member.match?.composite_score.toFixed(2) ?? '-'}`,
    `${member.gold_score.toFixed(1).padStart(5)} points`,
    remarksOn(member),
  ]);
  const more = group.tables.length - shown.length;

  return [
    groupHeading(`#${group.group_id} ${group.label}`, group.tags, group.dismissal),
    textTable(rows, { indent: 2 }),
    more > 0 ? `  and ${formatCount(more)} more, which --details shows\n` : '',
    `  ${oneLine(group.gold_reason)}\n`,
  ].join('');
}

function remarksOn({ keeper, extra_readers, has_no_consumer, aliases }: GroupMember): string {
  return [
    extra_readers?.length && `wider access: ${listedBriefly(extra_readers, MOST_NAMES)}`,
    keeper !== null && has_no_consumer && 'no consumer seen',
    aliases.length > 0 && `also ${listedBriefly(aliases, MOST_NAMES)}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function pointsText(members: GroupMember[]): string {
  const parts = ['completeness', 'freshness', 'consumers', 'position', 'trust'] as const;

  const rows = members.map(({ table, gold_parts }) => [
    table,
    ...parts.map((part) => gold_parts[part]),
    gold_parts.marks.join(', '),
  ]);

  return sectionTable(rows, ['points', ...parts, '']);
}

function pairText({ table_a, table_b, composite_score, reasons }: DuplicatePair): string {
  const lines = [`${table_a} and ${table_b}: ${composite_score.toFixed(2)}`, ...reasons];

  return lines.map((line, index) => `${index === 0 ? '  ' : '    '}${oneLine(line)}\n`).join('');
}
