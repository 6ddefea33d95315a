import { groupBy } from '../../model/collections.js';
import { keyOf, type TableName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { readAllRecords } from './store/records.js';

/** Looks up the names of the shares that hold a table, or its whole schema. */
export async function readShares(view: View): Promise<(table: TableName) => string[]> {
  const records = groupBy(await readAllRecords(view, 'shares'), ({ key }) => key);

  return (table) =>
    sortedUnique(
      [table, { catalog: table.catalog, schema: table.schema }]
        .flatMap((name) => records.get(keyOf(name)) ?? [])
        .flatMap(({ content }) => content),
    );
}
