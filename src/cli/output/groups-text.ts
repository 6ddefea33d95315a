import type { ReviewedGroup } from '../../features/duplicates/dismissals.js';
import { remembered } from '../../model/collections.js';
import type { DuplicateGroup, DuplicatePair, RedundantCopy } from '../../model/duplicates.js';
import { compareText, formatCount, listedBriefly } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { textTable } from './text-table.js';

type Shown = DuplicateGroup & Partial<ReviewedGroup>;

interface Lookups {
  bestPairs: Map<string, DuplicatePair>;
  copies: Map<string, RedundantCopy>;
  unconsumed: Set<string>;
}

const MOST_MEMBERS = 12;
const MOST_NAMES = 2;

/** A group can have thousands of members, each of which is asked about. */
const lookups = new WeakMap<DuplicateGroup, Lookups>();

function lookupsOf(group: DuplicateGroup): Lookups {
  let found = lookups.get(group);

  if (found === undefined) {
    const bestPairs = new Map<string, DuplicatePair>();

    for (const pair of group.pairs) {
      for (const table of [pair.table_a, pair.table_b]) remembered(bestPairs, table, () => pair);
    }

    found = {
      bestPairs,
      copies: new Map(group.copies.map((copy) => [copy.table, copy])),
      unconsumed: new Set(group.dead_duplicates),
    };
    lookups.set(group, found);
  }

  return found;
}

/** A member's best score against any other. */
export function bestScore(group: DuplicateGroup, table: string): number | undefined {
  return lookupsOf(group).bestPairs.get(table)?.composite_score;
}

export function roleOf(group: DuplicateGroup, table: string): string {
  if (table === group.gold_standard) return 'keep';

  return lookupsOf(group).copies.has(table) ? 'copy' : (group.by_design[table] ?? '');
}

export function groupsText(groups: Shown[]): string {
  return groups.map((group) => groupText(group, MOST_MEMBERS)).join('\n');
}

export function detailedGroupsText(groups: Shown[]): string {
  return groups
    .map((group) =>
      [
        groupText(group, Number.POSITIVE_INFINITY),
        partsText(group),
        ...group.pairs.map(pairText),
      ].join('\n'),
    )
    .join('\n');
}

function groupText(group: Shown, mostMembers: number): string {
  const members = ranked(group);
  const rows = members
    .slice(0, mostMembers)
    .map((table) => [
      roleOf(group, table).replace('_', ' '),
      table,
      `match ${bestScore(group, table)?.toFixed(2) ?? '-'}`,
      `${group.gold_scores[table]?.toFixed(1).padStart(5)} points`,
      remarksOn(group, table),
    ]);

  const marks = [
    ...group.tags,
    ...(group.dismissal ? [`dismissed: ${group.dismissal.rationale}`] : []),
  ];
  const more = members.length - rows.length;

  return [
    `${oneLine(`#${group.group_id} ${group.label}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`)}\n`,
    textTable(rows, { indent: 2 }),
    more > 0 ? `  and ${formatCount(more)} more, which --details shows\n` : '',
    `  ${oneLine(group.gold_reason)}\n`,
  ].join('');
}

function ranked({ tables, gold_scores }: DuplicateGroup): string[] {
  return tables.toSorted(
    (a, b) => (gold_scores[b] ?? 0) - (gold_scores[a] ?? 0) || compareText(a, b),
  );
}

function remarksOn(group: DuplicateGroup, table: string): string {
  const copy = lookupsOf(group).copies.get(table);
  const readers = copy?.extra_readers ?? [];
  const aliases = group.aliases[table] ?? [];

  return [
    readers.length > 0 && `wider access: ${listedBriefly(readers, MOST_NAMES)}`,
    copy && lookupsOf(group).unconsumed.has(table) && 'no consumer seen',
    aliases.length > 0 && `also ${listedBriefly(aliases, MOST_NAMES)}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function partsText(group: DuplicateGroup): string {
  const rows = ranked(group).flatMap((table) => {
    const parts = group.gold_parts[table];
    if (parts === undefined) return [];

    const { completeness, freshness, consumers, position, trust, marks } = parts;

    return [[table, completeness, freshness, consumers, position, trust, marks.join(', ')]];
  });

  const headings = ['points', 'completeness', 'freshness', 'consumers', 'position', 'trust', ''];

  return textTable(rows, { headings, indent: 2 });
}

function pairText({ table_a, table_b, composite_score, reasons }: DuplicatePair): string {
  const lines = [`${table_a} and ${table_b}: ${composite_score.toFixed(2)}`, ...reasons];

  return lines.map((line, index) => `${index === 0 ? '  ' : '    '}${oneLine(line)}\n`).join('');
}
