import { appendTo, groupBy } from '../../model/collections.js';
import type { Certainty } from '../../model/consumers.js';
import type { ColumnTag, Tag } from '../../model/inventory.js';
import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { listRecords } from '../inventory/store/records.js';
import { type ReportedTable, readTables } from '../inventory/store/tables.js';
import { type SensitiveTags, sensitiveTagTest } from './sensitive-tags.js';

export interface SensitiveTable {
  key: string;
  table: ReportedTable;
  columns: { name: string; tags: Tag[] }[];
  /** `possible` if only the table is tagged, which does not say which of its columns is meant. */
  certainty: Certainty;
}

/** The tables that have sensitive tags, in the order of their keys, a batch at a time. */
export async function* listSensitiveTables(
  view: View,
  patterns: SensitiveTags,
): AsyncGenerator<SensitiveTable[]> {
  const tagged = await readSensitiveTags(view, patterns);

  for (const keys of batchesOf([...tagged.keys()].sort())) {
    const tables = await readTables(view, keys);

    yield [...tables].map(([key, table]) => toSensitiveTable(key, table, tagged.get(key) ?? []));
  }
}

async function readSensitiveTags(
  view: View,
  patterns: SensitiveTags,
): Promise<Map<string, (Tag | ColumnTag)[]>> {
  const isSensitive = sensitiveTagTest(patterns);
  const tagged = new Map<string, (Tag | ColumnTag)[]>();

  for (const kind of ['column_tags', 'table_tags'] as const) {
    for await (const { items } of listRecords(view, { kind })) {
      for (const { key, content } of items)
        for (const tag of content) if (isSensitive(tag)) appendTo(tagged, key, tag);
    }
  }

  return tagged;
}

function toSensitiveTable(
  key: string,
  table: ReportedTable,
  tags: (Tag | ColumnTag)[],
): SensitiveTable {
  const own = tags.filter((tag) => 'column' in tag && tag.inherited_from === undefined);
  const certainty = own.length > 0 ? 'sure' : 'possible';

  const byColumn = groupBy(own.length > 0 ? own : tags, (tag) =>
    'column' in tag ? tag.column.toLowerCase() : undefined,
  );
  const names = table.columns?.map(({ name }) => name) ?? [...byColumn.keys()];

  const columns = names.flatMap((name) => {
    const found = byColumn.get(name?.toLowerCase()) ?? byColumn.get(undefined);

    return name && found ? { name, tags: found.map(({ name, value }) => ({ name, value })) } : [];
  });

  return { key, table, columns, certainty };
}
