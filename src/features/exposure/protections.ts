import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import type { View } from '../../store/schema.js';
import { readAllRecords } from '../inventory/store/records.js';

/** What keeps some of a column's values from those who may read its table. */
export const Protection = z.enum(['column_mask', 'row_filter']);

export type Protection = z.infer<typeof Protection>;

/** Call the result with a table's key, and a column in lower case. */
export async function readProtections(
  view: View,
): Promise<(table: string, column: string) => Protection[]> {
  const masks = groupBy(await readAllRecords(view, 'column_masks'), ({ key }) => key);
  const filtered = new Set((await readAllRecords(view, 'row_filters')).map(({ key }) => key));

  return (table, column) =>
    Protection.options.filter((protection) =>
      protection === 'row_filter'
        ? filtered.has(table)
        : masks.get(table)?.some(({ content }) => content.includes(column)),
    );
}
