import { sql } from 'kysely';
import { groupBy } from '../../../model/collections.js';
import {
  type InventoryContent,
  type InventoryKind,
  type InventoryRecord,
  isReadPerCatalog,
} from '../../../model/inventory.js';
import { normaliseLocation } from '../../../model/locations.js';
import {
  fullName,
  keyOf,
  type ObjectName,
  parseTableName,
  type TableName,
} from '../../../model/names.js';
import type { Cursor, Page } from '../../../model/source.js';
import { inBatches, walk } from '../../../store/batches.js';
import type { View } from '../../../store/schema.js';
import {
  type NewVersion,
  type Partition,
  putVersions,
  visibleAt,
} from '../../../store/versions.js';
import { digest } from '../../../text/digest.js';

type SourcePartition = Partition<'inventory'> & { source: string };

export interface StoredRecord<Kind extends InventoryKind> {
  source: string;
  key: string;
  name: ObjectName;
  content: InventoryContent[Kind];
}

/** Owners of the rows that `backfillFederation` adds to what the sources report. */
export const DERIVED = { resource_link: '+resource links', federation: '+federation' };

const RECORDS_PER_PAGE = 500;
const NAMES_PER_PAGE = 5000;

export function isDerived(source: string): boolean {
  return Object.values(DERIVED).includes(source);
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
  source: string,
  records: InventoryRecord[],
): Promise<void> {
  const partitionOf = ({ kind, name }: InventoryRecord): SourcePartition =>
    inventoryOf(
      source,
      kind,
      isReadPerCatalog(kind) && !isDerived(source) ? name.catalog : undefined,
    );

  const stored = await withEarlierForStandIns(view, source, records);

  for (const alike of groupBy(stored, (record) => JSON.stringify(partitionOf(record))).values()) {
    const rows = alike.map((record) => toVersion(source, record));

    if (alike[0]) await putVersions(view, partitionOf(alike[0]), rows);
  }
}

async function withEarlierForStandIns(
  view: View,
  source: string,
  records: InventoryRecord[],
): Promise<InventoryRecord[]> {
  const earlier = new Map<InventoryRecord, InventoryRecord>();
  const standIns = records.filter((record) => record.isStandIn);

  for (const [kind, alike] of groupBy(standIns, (record) => record.kind)) {
    const found = await readRecords(view, kind, alike.map(recordKey));

    for (const record of alike) {
      const kept = found.get(recordKey(record))?.find((report) => report.source === source);
      if (kept === undefined) continue;

      const content = record.completedBy?.(kept.content as never) ?? kept.content;

      earlier.set(record, { ...record, content } as InventoryRecord);
    }
  }

  return records.flatMap((record) => earlier.get(record) ?? (record.isBlank ? [] : record));
}

function recordKey({ name, part }: InventoryRecord): string {
  return part === undefined ? keyOf(name) : `${keyOf(name)}#${digest(part)}`;
}

function toVersion(source: string, record: InventoryRecord): NewVersion<'inventory'> {
  return {
    key: recordKey(record),
    content: { name: record.name, content: record.content },
    source,
    kind: record.kind,
    scope: keyOf({ catalog: record.name.catalog }),
    full_name: fullName(record.name),
    ...summarise(record),
  };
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
): Promise<Map<string, StoredRecord<Kind>[]>> {
  const rows = await inBatches(keys, (batch) =>
    db
      .selectFrom('inventory')
      .select(['source', 'key', 'body'])
      .where('kind', '=', kind as InventoryKind)
      .where('key', 'in', batch)
      .where(visibleAt(run))
      .orderBy('key')
      .orderBy('source')
      .execute(),
  );

  return groupBy(rows.map(toStored<Kind>), (record) => record.key);
}

/** What one source says of some objects, by key. */
export async function readOwnRecords<Kind extends InventoryKind>(
  view: View,
  source: string,
  kind: Kind,
  keys: string[],
): Promise<Map<string, InventoryContent[Kind]>> {
  const reports = [...(await readRecords(view, kind, keys)).values()].flat();

  return new Map(
    reports.filter((report) => report.source === source).map(({ key, content }) => [key, content]),
  );
}

/** All the parts that any source has of one object. */
export async function readParts<Kind extends InventoryKind>(
  { db, run }: View,
  kind: Kind,
  key: string,
): Promise<StoredRecord<Kind>[]> {
  const rows = await db
    .selectFrom('inventory')
    .select(['source', 'key', 'body'])
    .where('kind', '=', kind as InventoryKind)
    .where('key', '>', `${key}#`)
    .where('key', '<', `${key}$`)
    .where(visibleAt(run))
    .execute();

  return rows.map(toStored<Kind>).filter(({ name }) => keyOf(name) === key);
}

/** Pages through the records of a kind, in the whole map or in one catalog. */
export async function* listRecords<Kind extends InventoryKind>(
  { db, run }: View,
  search: { kind: Kind; catalog?: string; source?: string; types?: string[]; pageSize?: number },
  after?: Cursor,
): AsyncGenerator<Page<StoredRecord<Kind>>> {
  const prefix = search.catalog && keyOf({ catalog: search.catalog });

  const fetchAfter = ([key, source]: Cursor): Promise<Row[]> =>
    db
      .selectFrom('inventory')
      .select(['source', 'key', 'body'])
      .where('kind', '=', search.kind as InventoryKind)
      .where(sql<boolean>`(key, source) > (${key}, ${source})`)
      .$if(search.source !== undefined, (query) => query.where('source', '=', search.source ?? ''))
      .$if(search.types !== undefined, (query) =>
        query.where('table_type', 'in', search.types ?? []),
      )
      .$if(prefix !== undefined, (query) => query.where('key', '<', `${prefix}/`))
      .where(visibleAt(run))
      .orderBy('key')
      .orderBy('source')
      .limit(search.pageSize ?? RECORDS_PER_PAGE)
      .execute();

  const start = after ?? [prefix ? `${prefix}.` : '', ''];

  for await (const { rows, position } of walk(start, fetchAfter, (row) => [row.key, row.source])) {
    yield { items: rows.map(toStored<Kind>), cursor: position };
  }
}

export async function* listTableNames(
  { db, run }: View,
  { source, pageSize = NAMES_PER_PAGE }: { source: string; pageSize?: number | undefined },
  after: Cursor = [''],
): AsyncGenerator<Page<{ key: string; name: TableName }>> {
  const fetchAfter = ([key = '']: Cursor): Promise<{ key: string; full_name: string }[]> =>
    db
      .selectFrom('inventory')
      .select(['key', 'full_name'])
      .where((row) => row.and({ kind: 'tables', source }))
      .where('key', '>', key)
      .where(visibleAt(run))
      .orderBy('key')
      .limit(pageSize)
      .execute();

  for await (const { rows, position } of walk(after, fetchAfter, (row) => [row.key])) {
    const items = rows.flatMap(({ key, full_name }) => {
      const name = parseTableName(full_name);

      return name ? { key, name } : [];
    });

    yield { items, cursor: position };
  }
}

interface Row {
  source: string;
  key: string;
  body: string;
}

function toStored<Kind extends InventoryKind>({ source, key, body }: Row): StoredRecord<Kind> {
  return { source, key, ...(JSON.parse(body) as Omit<StoredRecord<Kind>, 'source' | 'key'>) };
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

export async function hasTablesUnder(
  { db, run }: View,
  source: string,
  schemaKey: string,
): Promise<boolean> {
  const row = await db
    .selectFrom('inventory')
    .select('id')
    .where((row) => row.and({ kind: 'tables', source }))
    .where((row) => row.between('key', `${schemaKey}.`, `${schemaKey}/`))
    .where(visibleAt(run))
    .limit(1)
    .executeTakeFirst();

  return row !== undefined;
}
