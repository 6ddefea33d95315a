import { tidyTypeText } from '../../../model/data-types.js';
import type { Column } from '../../../model/inventory.js';
import { sortedUnique } from '../../../text/phrases.js';
import type { ReportedTable } from '../../inventory/store/tables.js';
import type { Match } from '../weighted/alignment.js';

export interface ColumnDifference {
  column: string;
  /** By name alone. */
  status: 'shared' | 'only_a' | 'only_b';
  type_a: string | null;
  type_b: string | null;
  type_match: boolean | null;
  /** The column of the other table that this one is, under another name, and how that is known. */
  renamed: { column: string; basis: Match['basis'] } | null;
}

export function diffColumns(
  a: ReportedTable,
  b: ReportedTable,
  matches: Match[],
): ColumnDifference[] {
  const byName = ({ columns }: ReportedTable): Map<string, Column> =>
    new Map(columns?.map((column) => [column.name.toLowerCase(), column]));
  const typeOf = (column: Column | undefined): string | null =>
    column?.type ? tidyTypeText(column.type) : null;

  const [inA, inB] = [byName(a), byName(b)];
  const renames = new Map<string, ColumnDifference['renamed']>();

  for (const { a: left, b: right, basis } of matches) {
    const [nameA, nameB] = [left.name.toLowerCase(), right.name.toLowerCase()];
    if (inB.has(nameA) || inA.has(nameB)) continue;

    renames.set(nameA, { column: right.name, basis }).set(nameB, { column: left.name, basis });
  }

  return sortedUnique([...inA.keys(), ...inB.keys()]).map((name) => {
    const [left, right] = [inA.get(name), inB.get(name)];
    const [type_a, type_b] = [typeOf(left), typeOf(right)];

    return {
      column: (left ?? right)?.name ?? name,
      status: left && right ? 'shared' : left ? 'only_a' : 'only_b',
      type_a,
      type_b,
      type_match: left && right ? type_a?.toLowerCase() === type_b?.toLowerCase() : null,
      renamed: renames.get(name) ?? null,
    };
  });
}
