import { z } from 'zod';

const ColumnCounts = z.object({
  unique_count: z.number(),
  unique_proportion: z.number(),
  null_count: z.number(),
  null_proportion: z.number(),
});

/** Kept as text, since the smallest value of a column need not be a number. */
const ColumnValues = z.object({
  min: z.string(),
  max: z.string(),
  mean: z.string(),
  median: z.string(),
  stdev: z.string(),
});

export const COLUMN_COUNTS = ColumnCounts.keyof().options;
export const COLUMN_VALUES = ColumnValues.keyof().options;

const ColumnProfile = ColumnCounts.extend(ColumnValues.shape)
  .partial()
  .extend({ name: z.string() });

export type ColumnProfile = z.infer<typeof ColumnProfile>;

/** Statistics that another system has stored on a table or a partition. */
export const Profile = z.object({
  partition: z.record(z.string(), z.string()).nullable().describe('Null for the whole table.'),
  row_count: z.number().optional(),
  column_count: z.number().optional(),
  size_in_bytes: z.number().optional(),
  columns: z.array(ColumnProfile),
});

export type Profile = z.infer<typeof Profile>;

/** The parts under which a whole table's profile is stored: the first for Hive, the second for others. */
export const WHOLE_TABLE_PARTS = ['', 'null'];

export type Statistic = Exclude<keyof ColumnProfile, 'name'> | 'row_count' | 'column_count';

/** As in DataHub, a Glue column with any parameters is in a profile, even if it has no statistic. */
export function isMeasured(column: ColumnProfile): boolean {
  return Object.keys(column).length > 1;
}
