import { keyOf, parseTableName, type TableName } from '../../model/names.js';
import { WHOLE_TABLE_PARTS } from '../../model/profiles.js';
import type { View } from '../../store/schema.js';
import { mayStateSize, statedSize } from './stated-size.js';
import { listRecords, readPartsOfEach, readRecords } from './store/records.js';
import { type ReportedTable, readTables } from './store/tables.js';

/** Bytes, by the table's key. A table of unknown size has no entry. */
export function readSizes(
  view: View,
  tables: ReadonlyMap<string, ReportedTable>,
): Promise<Map<string, number>> {
  const names = new Map([...tables].map(([key, { name }]) => [key, name]));

  return findSizes(view, names, async () => tables);
}

/** Adds its size to each entry of a list of tables. */
export async function withSizes<Entry extends { full_name: string }>(
  view: View,
  entries: Entry[],
): Promise<(Entry & { bytes: number | null })[]> {
  const names = entries.flatMap(({ full_name }) => parseTableName(full_name) ?? []);
  const sizes = await findSizes(view, new Map(names.map((name) => [keyOf(name), name])), (keys) =>
    readTables(view, keys),
  );

  return entries.map((entry) => ({
    ...entry,
    bytes: sizes.get(entry.full_name.toLowerCase()) ?? null,
  }));
}

/** A table's record holds all its columns, so it is loaded only where the size depends on it. */
async function findSizes(
  view: View,
  names: ReadonlyMap<string, TableName>,
  load: (keys: string[]) => Promise<ReadonlyMap<string, ReportedTable>>,
): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  const unsized = (): TableName[] =>
    [...names].flatMap(([key, name]) => (sizes.has(key) ? [] : name));

  for (const [key, records] of await readRecords(view, 'table_metrics', [...names.keys()])) {
    const bytes = records.find(({ content }) => content.bytes !== null)?.content.bytes;

    if (typeof bytes === 'number') sizes.set(key, bytes);
  }

  const described = await readRecords(view, 'described_sizes', unsized().map(keyOf));
  const keys = unsized().flatMap((name) =>
    described.has(keyOf(name)) || mayStateSize(name) ? keyOf(name) : [],
  );
  const tables = await load(keys);

  for (const key of keys) {
    const table = tables.get(key);
    const answer = described
      .get(key)
      ?.find(({ content }) => content.bytes !== null && content.createdAt === table?.createdAt);
    const bytes = answer?.content.bytes ?? (table && statedSize(table));

    if (bytes !== undefined) sizes.set(key, bytes);
  }

  const profiles = await readPartsOfEach(view, 'profiles', unsized(), WHOLE_TABLE_PARTS);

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
