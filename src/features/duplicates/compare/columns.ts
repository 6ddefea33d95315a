import { z } from 'zod';
import { tidyTypeText } from '../../../model/data-types.js';
import type { Column } from '../../../model/inventory.js';
import { sortedUnique } from '../../../text/phrases.js';
import type { ReportedTable } from '../../inventory/store/tables.js';
import type { Match } from '../weighted/alignment.js';

export const ColumnDifference = z.object({
  column: z.string(),
  status: z.enum(['shared', 'only_a', 'only_b']).describe('By name alone.'),
  column_b: z.string().nullable().describe('As B spells it, or what B calls it if it is renamed.'),
  type_a: z.string().nullable(),
  type_b: z.string().nullable(),
  type_match: z.boolean().nullable().describe('Null unless it is shared or renamed.'),
  renamed: z
    .object({ column: z.string(), basis: z.enum(['name', 'lineage', 'words']) })
    .nullable()
    .describe("This column's name in the other table, and how the two were matched."),
});

export type ColumnDifference = z.infer<typeof ColumnDifference>;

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
    const renamed = renames.get(name) ?? null;

    const otherName = renamed?.column.toLowerCase() ?? name;
    const [ofA, ofB] = [left ?? inA.get(otherName), right ?? inB.get(otherName)];

    return {
      column: (left ?? right)?.name ?? name,
      status: left && right ? 'shared' : left ? 'only_a' : 'only_b',
      column_b: ofB?.name ?? null,
      type_a: typeOf(left),
      type_b: typeOf(right),
      type_match: ofA && ofB ? typeOf(ofA)?.toLowerCase() === typeOf(ofB)?.toLowerCase() : null,
      renamed,
    };
  });
}
