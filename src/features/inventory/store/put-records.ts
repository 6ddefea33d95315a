import { groupBy } from '../../../model/collections.js';
import {
  type InventoryKind,
  type InventoryRecord,
  isReadPerCatalog,
} from '../../../model/inventory.js';
import { normaliseLocation } from '../../../model/locations.js';
import { fullName, keyOf } from '../../../model/names.js';
import type { Partition } from '../../../store/partitions.js';
import type { View } from '../../../store/schema.js';
import { type NewVersion, putVersions } from '../../../store/versions.js';
import { isDerived, readOwnRecords, recordKey } from './records.js';

type SourcePartition = Partition<'inventory'> & { source: string };

export function inventoryOf(
  source: string,
  kind?: InventoryKind,
  catalog?: string,
): SourcePartition {
  return { table: 'inventory', source, kind, scope: catalog && keyOf({ catalog }) };
}

export async function putRecords(
  view: View,
  source: string,
  records: InventoryRecord[],
): Promise<void> {
  const partitionOf = ({ kind, name }: InventoryRecord): SourcePartition =>
    inventoryOf(
      source,
      kind,
      isReadPerCatalog(kind) && !isDerived(source) ? name.catalog : undefined,
    );

  const stored = await keepEarlierContent(view, source, records);

  for (const alike of groupBy(stored, (record) => JSON.stringify(partitionOf(record))).values()) {
    const rows = alike.map((record) => toVersion(source, record));

    if (alike[0]) await putVersions(view, partitionOf(alike[0]), rows);
  }
}

/** A record that could not be read in full must not replace what an earlier run stored. */
async function keepEarlierContent(
  view: View,
  source: string,
  records: InventoryRecord[],
): Promise<InventoryRecord[]> {
  const earlier = new Map<InventoryRecord, InventoryRecord>();
  const incomplete = records.filter((record) => record.isIncomplete);

  for (const [kind, alike] of groupBy(incomplete, (record) => record.kind)) {
    const found = await readOwnRecords(view, source, kind, alike.map(recordKey));

    for (const record of alike) {
      const kept = found.get(recordKey(record));
      if (kept === undefined) continue;

      const content = record.completedBy?.(kept as never) ?? kept;

      earlier.set(record, { ...record, content } as InventoryRecord);
    }
  }

  return records.flatMap((record) => earlier.get(record) ?? (record.isBlank ? [] : record));
}

function toVersion(source: string, record: InventoryRecord): NewVersion<'inventory'> {
  return {
    key: recordKey(record),
    content: { name: record.name, content: record.content },
    source,
    kind: record.kind,
    scope: keyOf({ catalog: record.name.catalog }),
    full_name: searchedNameOf(record),
    ...summarise(record),
  };
}

/** Consumers' names are put in lower case here, because SQLite folds only ASCII. */
function searchedNameOf({ name, content }: InventoryRecord): string {
  return 'consumers' in content
    ? content.consumers.map((consumer) => consumer.name?.toLowerCase()).join('\n')
    : fullName(name);
}

function summarise(
  record: InventoryRecord,
): Pick<NewVersion<'inventory'>, 'table_type' | 'column_count' | 'location' | 'owner'> {
  if (record.kind !== 'tables' && record.kind !== 'excluded_locations') {
    return { table_type: null, column_count: null, location: null, owner: null };
  }

  const { type, storagePath } = record.content;

  return {
    table_type: type,
    column_count: record.kind === 'tables' ? (record.content.columns?.length ?? 0) : null,
    location: (storagePath && normaliseLocation(storagePath)) || null,
    owner: record.kind === 'tables' ? record.content.owner : null,
  };
}
