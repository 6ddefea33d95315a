import { keyOf } from '../../model/names.js';
import { WHOLE_TABLE_PARTS } from '../../model/profiles.js';
import type { View } from '../../store/schema.js';
import { statedSize } from './stated-size.js';
import { listRecords, readPartsOfEach, readRecords } from './store/records.js';
import type { ReportedTable } from './store/tables.js';

/** Bytes, by the table's key. A table of unknown size has no entry. */
export async function readSizes(
  view: View,
  tables: ReadonlyMap<string, ReportedTable>,
): Promise<Map<string, number>> {
  const metrics = await readRecords(view, 'table_metrics', [...tables.keys()]);
  const sizes = new Map<string, number>();

  for (const [key, table] of tables) {
    const measured = metrics.get(key)?.find(({ content }) => content.bytes !== null);
    const bytes = measured?.content.bytes ?? statedSize(table);

    if (bytes !== undefined) sizes.set(key, bytes);
  }

  const unsized = [...tables].flatMap(([key, { name }]) => (sizes.has(key) ? [] : name));
  const profiles = await readPartsOfEach(view, 'profiles', unsized, WHOLE_TABLE_PARTS);

  // A profile repeats the metastore's figure, in which 0 can stand for unknown.
  for (const { name, content } of profiles)
    if (content.size_in_bytes) sizes.set(keyOf(name), content.size_in_bytes);

  return sizes;
}

/** The key of each clone's parent, by the clone's key. Deep clones are included. */
export async function readCloneParents(view: View): Promise<Map<string, string>> {
  const parents = new Map<string, string>();

  for await (const { items } of listRecords(view, { kind: 'table_metrics' })) {
    for (const { key, content } of items)
      if (content.cloneParent) parents.set(key, keyOf(content.cloneParent));
  }

  return parents;
}
