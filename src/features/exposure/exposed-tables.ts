import { compact } from 'es-toolkit/array';
import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { counted, listed, listedBriefly } from '../../text/phrases.js';
import { ExposedColumn } from './exposure-report.js';

/** The columns that one table has from one source table. They have the same readers. */
export const ExposedTable = ExposedColumn.pick({
  table: true,
  owner: true,
  from_table: true,
}).extend({
  summary: z.string().describe('Who can read them, in whole sentences.'),
  columns: z.array(ExposedColumn),
});

export type ExposedTable = z.infer<typeof ExposedTable>;

const MOST_NAMES = 3;

const PROTECTION_NAMES = { column_mask: 'column mask', row_filter: 'row filter' };

/** One list for each table and source table. A table comes where its worst column does. */
export function byTable(columns: ExposedColumn[]): ExposedColumn[][] {
  return [...groupBy(columns, ({ table }) => table).values()].flatMap((own) =>
    own.length === 1 ? [own] : [...groupBy(own, ({ from_table }) => from_table).values()],
  );
}

export function toExposedTable(columns: ExposedColumn[]): ExposedTable {
  const first = columns[0] as ExposedColumn;
  const { table, owner, from_table } = first;

  const lacks = Object.entries(PROTECTION_NAMES).flatMap(([protection, name]) =>
    columns.some((column) => column.lacks.some((each) => each === protection)) ? `a ${name}` : [],
  );

  const sentences = [
    describeReaders(first),
    lacks.length > 0 && `The source has ${listed(lacks)}, and this has none.`,
    !first.is_access_complete && 'Access is possibly incomplete.',
  ];

  return { table, owner, from_table, summary: sentences.filter(Boolean).join(' '), columns };
}

/** What sets a column apart from a plain, certain copy of its source. */
export function marksOf({ treatment, lacks, certainty, is_tagged }: ExposedColumn): string[] {
  return compact([
    treatment,
    lacks.includes('column_mask') && 'not masked',
    certainty === 'possible' && certainty,
    is_tagged && 'tagged',
  ]);
}

function describeReaders(column: ExposedColumn): string {
  const { from_table, extra_readers, extra_reader_count: count, through } = column;

  if (count === null) return `Everyone can read this, though not everyone can read ${from_table}.`;
  if (count === 0) return `Nobody was found who can read this and not ${from_table}.`;

  const groups = through.filter((grantee) => !extra_readers.includes(grantee));
  const how = groups.length > 0 ? `, through ${listedBriefly(groups, MOST_NAMES)}` : '';

  return `${counted(count, 'principal')} who cannot read ${from_table} can read this${how}: ${listedBriefly(extra_readers, MOST_NAMES, count)}.`;
}
