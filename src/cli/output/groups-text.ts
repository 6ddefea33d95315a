import { largest } from '../../model/collections.js';
import type { DuplicateGroup } from '../../model/duplicates.js';
import { compareText } from '../../model/text.js';
import { oneLine } from './printable.js';
import { textTable } from './text-table.js';

/** A member's best score against any other. */
export function bestScore({ pairs }: DuplicateGroup, table: string): number | null {
  const own = pairs.filter(({ table_a, table_b }) => table_a === table || table_b === table);

  return largest(own.map((pair) => pair.composite_score));
}

export function groupsText(groups: DuplicateGroup[]): string {
  return groups.map(groupText).join('\n');
}

function groupText(group: DuplicateGroup): string {
  const pointsOf = (table: string): number => group.gold_scores[table] ?? 0;
  const ranked = group.tables.toSorted((a, b) => pointsOf(b) - pointsOf(a) || compareText(a, b));

  const rows = ranked.map((table) => [
    table === group.gold_standard ? 'keep' : '',
    table,
    `match ${bestScore(group, table)?.toFixed(2)}`,
    `${pointsOf(table).toFixed(1).padStart(4)} points`,
    group.dead_duplicates.includes(table) ? 'no consumer seen' : '',
  ]);

  const tags = group.tags.length > 0 ? ` (${group.tags.join(', ')})` : '';

  return `#${group.group_id} ${oneLine(group.label)}${tags}\n${textTable(rows, { indent: 2 })}`;
}
