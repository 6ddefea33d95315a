import { groupBy } from '../model/collections.js';
import type { InventoryContent, InventoryKind, InventoryRecord } from '../model/inventory.js';
import { normaliseLocation } from '../model/locations.js';
import { fullName, keyOf, type ObjectName } from '../model/names.js';
import { inBatches } from './batches.js';
import { before } from './runs.js';
import type { View } from './schema.js';
import { type NewVersion, type Partition, putVersions, seenIds, visibleAt } from './versions.js';

type SourcePartition = Partition<'inventory'> & { source: string };

export interface StoredRecord<Kind extends InventoryKind> {
  name: ObjectName;
  content: InventoryContent[Kind];
}

export function inventoryOf(
  source: string,
  kind?: InventoryKind,
  catalog?: string,
): SourcePartition {
  return { table: 'inventory', source, kind, scope: catalog && keyOf({ catalog }) };
}

export async function putRecords(
  view: View,
  partition: SourcePartition,
  records: InventoryRecord[],
): Promise<void> {
  const rows = records.map(
    (record): NewVersion<'inventory'> => ({
      key: keyOf(record.name),
      content: { name: record.name, content: record.content },
      source: partition.source,
      kind: record.kind,
      scope: keyOf({ catalog: record.name.catalog }),
      full_name: fullName(record.name),
      ...summarise(record),
    }),
  );

  await putVersions(view, partition, rows);
}

function summarise(
  record: InventoryRecord,
): Pick<NewVersion<'inventory'>, 'table_type' | 'column_count' | 'location'> {
  if (record.kind !== 'tables' && record.kind !== 'excluded_locations') {
    return { table_type: null, column_count: null, location: null };
  }

  const { type, storagePath } = record.content;

  return {
    table_type: type,
    column_count: record.kind === 'tables' ? (record.content.columns?.length ?? 0) : null,
    location: (storagePath && normaliseLocation(storagePath)) || null,
  };
}

/** What each source says of some objects, by key. Sources come in the order of their ids. */
export async function readRecords<Kind extends InventoryKind>(
  { db, run }: View,
  kind: Kind,
  keys: string[],
): Promise<Map<string, (StoredRecord<Kind> & { source: string })[]>> {
  const rows = await inBatches(keys, (batch) =>
    db
      .selectFrom('inventory')
      .select(['source', 'body'])
      .where('kind', '=', kind as InventoryKind)
      .where('key', 'in', batch)
      .where(visibleAt(run))
      .orderBy('key')
      .orderBy('source')
      .execute(),
  );

  const records = rows.map(({ source, body }) => ({
    source,
    ...(JSON.parse(body) as StoredRecord<Kind>),
  }));

  return groupBy(records, (record) => keyOf(record.name));
}

/** Which of these keys are tables that the source reports. */
export async function tablesAmong(
  { db, run }: View,
  source: string,
  keys: string[],
): Promise<Set<string>> {
  const rows = await inBatches(keys, (batch) =>
    db
      .selectFrom('inventory')
      .select('key')
      .where((row) => row.and({ kind: 'tables', source }))
      .where('key', 'in', batch)
      .where(visibleAt(run))
      .execute(),
  );

  return new Set(rows.map((row) => row.key));
}

export interface CatalogListing {
  /** The catalogs that this run was shown. */
  listed: string[];
  /** Those that an earlier run was shown and this one was not. */
  unlisted: string[];
}

export async function readCatalogListing(view: View, source: string): Promise<CatalogListing> {
  const seen = await seenIds(view, inventoryOf(source, 'catalogs'));

  const rows = await view.db
    .selectFrom('inventory')
    .select(['id', 'opened_run', 'body'])
    .where((row) => row.and({ kind: 'catalogs', source }))
    .where((row) => row.or([row('closed_run', 'is', null), row('closed_run', '=', view.run)]))
    .orderBy('key')
    .execute();

  const listing = { listed: new Set<string>(), unlisted: new Set<string>() };

  for (const { id, opened_run, body } of rows) {
    const { name } = JSON.parse(body) as StoredRecord<'catalogs'>;
    const isListed = opened_run === view.run || seen.has(id);

    listing[isListed ? 'listed' : 'unlisted'].add(name.catalog);
  }

  return { listed: [...listing.listed], unlisted: [...listing.unlisted] };
}

export interface EarlierTable {
  fullName: string;
  type: string | null;
  /** This run has not met it again, or has met it without any of the columns that it had. */
  isLost: boolean;
}

/** The tables that a catalog had before this run. */
export async function readEarlierTables(
  view: View,
  source: string,
  catalog: string,
): Promise<EarlierTable[]> {
  const seen = await seenIds(view, inventoryOf(source, 'tables', catalog));

  const tables = view.db
    .selectFrom('inventory')
    .select(['id', 'full_name', 'table_type', 'column_count'])
    .where((row) => row.and({ scope: keyOf({ catalog }), source, kind: 'tables' }));

  const earlier = await tables.where(visibleAt(before(view).run)).execute();
  const emptied = await tables
    .where((row) => row.and({ opened_run: view.run, column_count: 0 }))
    .execute();
  const withoutColumns = new Set(emptied.map((row) => row.full_name));

  return earlier.map((row) => ({
    fullName: row.full_name,
    type: row.table_type,
    isLost: !seen.has(row.id) || (row.column_count !== 0 && withoutColumns.has(row.full_name)),
  }));
}
