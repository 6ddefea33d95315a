import {
  bestFirst,
  copiesFirst,
  type GroupMember,
  membersOf,
} from '../../features/duplicates/group-report.js';
import { largest } from '../../model/collections.js';
import type {
  DismissalNote,
  DuplicateGroup,
  DuplicatePair,
  ReviewedGroup,
} from '../../model/duplicates.js';
import { formatCount, listedBriefly } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { paragraph, sectionTable } from './text-table.js';

type ShownGroup = DuplicateGroup & Partial<ReviewedGroup>;

const MOST_MEMBERS = 12;
const MOST_NAMES = 2;

export function groupsText(groups: ShownGroup[], width?: number): string {
  return groups
    .map((group) => groupText(group, copiesFirst(membersOf(group)).slice(0, MOST_MEMBERS), width))
    .join('\n');
}

export function detailedGroupText(group: ShownGroup, width?: number): string {
  const members = membersOf(group);

  return [
    groupText(group, copiesFirst(members), width),
    pointsText(bestFirst(members), width),
    ...group.pairs.map((pair) => pairText(pair, width)),
  ].join('\n');
}

export function groupHeading(
  title: string,
  tags: string[],
  dismissal: DismissalNote | null | undefined,
  width: number | undefined,
): string {
  const marks = dismissal ? [...tags, `dismissed: ${dismissal.rationale}`] : tags;

  return paragraph(marks.length > 0 ? `${title} (${marks.join(', ')})` : title, 0, width);
}

function groupText(group: ShownGroup, shown: GroupMember[], width: number | undefined): string {
  const roles = shown.map(({ role, only_looks_alike }) =>
    only_looks_alike ? 'looks alike' : (role ?? '').replace('_', ' '),
  );
  const room = largest(roles.map((role) => role.length)) ?? 0;

  const members = shown.map(
    (member, index) =>
      `  ${roles[index]?.padEnd(room)}  ${oneLine(member.table)}\n` +
      remarksOn(member, group)
        .map((remark) => paragraph(remark, room + 6, width))
        .join(''),
  );
  const more = group.tables.length - shown.length;

  return [
    groupHeading(`#${group.group_id} ${group.label}`, group.tags, group.dismissal, width),
    ...members,
    more > 0 ? `  and ${formatCount(more)} more, which --details shows\n` : '',
    paragraph(group.gold_reason, 2, width),
  ].join('');
}

function remarksOn(
  { why, keeper, extra_readers, aliases }: GroupMember,
  group: ShownGroup,
): string[] {
  const facts = [
    keeper !== null && keeper !== group.gold_standard && `keeper: ${keeper}`,
    extra_readers?.length && `wider access: ${listedBriefly(extra_readers, MOST_NAMES)}`,
    aliases.length > 0 && `also ${listedBriefly(aliases, MOST_NAMES)}`,
  ];

  return [why ?? '', facts.filter(Boolean).join('; ')].filter(Boolean);
}

function pointsText(members: GroupMember[], width: number | undefined): string {
  const parts = ['completeness', 'freshness', 'consumers', 'position', 'trust'] as const;

  const rows = members.map(({ table, gold_score, gold_parts }) => [
    table,
    gold_score,
    ...parts.map((part) => gold_parts[part]),
    gold_parts.marks.join(', '),
  ]);

  return sectionTable(rows, ['table', 'points', ...parts, ''], width);
}

function pairText(
  { table_a, table_b, composite_score, reasons }: DuplicatePair,
  width: number | undefined,
): string {
  const lines = [`${table_a} and ${table_b}: ${composite_score.toFixed(2)}`, ...reasons];

  return lines.map((line, index) => paragraph(line, index === 0 ? 2 : 4, width)).join('');
}
