import { listSources } from '../../engine/source-records.js';
import { createFilter } from '../../model/filters.js';
import { UNDESCRIBED } from '../../model/inventory.js';
import { keyOf, parseTableName } from '../../model/names.js';
import { UNKNOWN_TABLE_TYPE } from '../../model/table-types.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { readActivities } from '../consumers/store.js';
import { hasTablesUnder } from './store/records.js';
import type { ReportedTable } from './store/tables.js';

/** A table that was read or written, but that no source lists. Those that the filters leave out stay out. */
export async function findUnlistedTable(
  view: View,
  key: string,
): Promise<ReportedTable | undefined> {
  const name = parseTableName(key);
  if (name === undefined) return undefined;

  const reporters = (await readActivities(view, [key])).map(({ source }) => source);
  const admitting = (await listSources(view)).filter(
    ({ id, filters }) => reporters.includes(id) && createFilter(filters)(name) === undefined,
  );
  if (admitting.length === 0) return undefined;

  const sources = sortedUnique(admitting.map(({ id }) => id));
  const unknown = { format: null, storagePath: null, columns: null, ...UNDESCRIBED };

  return { name, sources, type: UNKNOWN_TABLE_TYPE, ...unknown };
}

/** Whether its source lists other tables of its catalog, so that it was probably dropped. */
export async function isCatalogListed(
  view: View,
  { name, sources }: ReportedTable,
): Promise<boolean> {
  for (const source of sources)
    if (await hasTablesUnder(view, source, keyOf({ catalog: name.catalog }))) return true;

  return false;
}
