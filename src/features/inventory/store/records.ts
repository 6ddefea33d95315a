import type { SelectQueryBuilder } from 'kysely';
import { collect, groupBy } from '../../../model/collections.js';
import type {
  InventoryContent,
  InventoryKind,
  InventoryRecord,
  Table,
} from '../../../model/inventory.js';
import { keyOf, type ObjectName, parseTableName, type TableName } from '../../../model/names.js';
import type { Cursor, Page } from '../../../model/reads.js';
import { pagesOf, whereIn } from '../../../store/batches.js';
import type { Tables, View } from '../../../store/schema.js';
import { contentOf, visible } from '../../../store/visible.js';
import { digest } from '../../../text/digest.js';

type NameOf<Kind> = Kind extends 'tables' | 'links' ? TableName : ObjectName;

export interface StoredRecord<Kind extends InventoryKind> {
  source: string;
  key: string;
  name: NameOf<Kind>;
  content: InventoryContent[Kind];
}

interface RecordSearch {
  catalog?: string;
  source?: string;
  types?: string[];
  pageSize?: number;
}

/** Owners of the rows that later steps add to what the sources report. */
export const DERIVED = {
  resource_link: '+resource links',
  federation: '+federation',
  decisions: '+decisions',
};

const RECORDS_PER_PAGE = 500;
const NAMES_PER_PAGE = 5000;
const RECORD_COLUMNS = ['source', 'key', 'body'] as const;

/** Starts a query on the visible records of one kind. */
export function recordsOf(
  view: View,
  kind: InventoryKind,
): SelectQueryBuilder<Tables, 'inventory', object> {
  return visible(view, 'inventory').where('kind', '=', kind);
}

export function isDerived(source: string): boolean {
  return Object.values(DERIVED).includes(source);
}

export function recordKey({ name, part }: Pick<InventoryRecord, 'name' | 'part'>): string {
  return part === undefined ? keyOf(name) : `${keyOf(name)}#${digest(part)}`;
}

/** Each source's record of some objects, by key. Sources come in the order of their ids. */
export async function readRecords<Kind extends InventoryKind>(
  view: View,
  kind: Kind,
  keys: string[],
): Promise<Map<string, StoredRecord<Kind>[]>> {
  const records = recordsOf(view, kind).select(RECORD_COLUMNS).orderBy('key').orderBy('source');
  const rows = await whereIn(records, 'key', new Set(keys));

  return groupBy(rows.map(toStored<Kind>), (record) => record.key);
}

/** Which of a source's tables have a record that a later run than this one stored. */
export async function tablesStoredSince(
  view: View,
  source: string,
  run: number,
  keys: string[],
): Promise<Set<string>> {
  const newer = recordsOf(view, 'tables')
    .select('key')
    .where('source', '=', source)
    .where('opened_run', '>', run);

  return new Set((await whereIn(newer, 'key', keys)).map(({ key }) => key));
}

/** Each source's record of one object. */
export async function readRecordsOf<Kind extends InventoryKind>(
  view: View,
  kind: Kind,
  name: ObjectName,
): Promise<StoredRecord<Kind>[]> {
  return (await readRecords(view, kind, [keyOf(name)])).get(keyOf(name)) ?? [];
}

/** One source's records of some objects, by key. */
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
  view: View,
  kind: Kind,
  key: string,
): Promise<StoredRecord<Kind>[]> {
  const rows = await recordsOf(view, kind)
    .select(RECORD_COLUMNS)
    .where('key', '>', `${key}#`)
    .where('key', '<', `${key}$`)
    .execute();

  return rows.map(toStored<Kind>).filter(({ name }) => keyOf(name) === key);
}

/** Each source's records of the same parts of some objects. */
export async function readPartsOfEach<Kind extends InventoryKind>(
  view: View,
  kind: Kind,
  names: ObjectName[],
  parts: string[],
): Promise<StoredRecord<Kind>[]> {
  const keys = names.flatMap((name) => parts.map((part) => recordKey({ name, part })));

  return [...(await readRecords(view, kind, keys)).values()].flat();
}

/** Each source's record of some parts, for a kind that belongs to no catalog. */
export function readSourceParts<Kind extends InventoryKind>(
  view: View,
  kind: Kind,
  parts: string[],
): Promise<StoredRecord<Kind>[]> {
  return readPartsOfEach(view, kind, [{ catalog: '' }], [...new Set(parts)]);
}

/** Pages through the records of a kind, in the whole map or in one catalog. */
export async function* listRecords<Kind extends InventoryKind>(
  view: View,
  search: RecordSearch & { kind: Kind },
  after?: Cursor,
): AsyncGenerator<Page<StoredRecord<Kind>>> {
  const { kind, catalog, types, pageSize = RECORDS_PER_PAGE } = search;
  const prefix = catalog && keyOf({ catalog });

  let records = recordsOf(view, kind).select(RECORD_COLUMNS);
  if (search.source !== undefined) records = records.where('source', '=', search.source);
  if (types !== undefined) records = records.where('table_type', 'in', types);
  if (prefix !== undefined) records = records.where('key', '<', `${prefix}/`);

  const [key, source] = after ?? [prefix ? `${prefix}.` : '', ''];

  for await (const { rows, last } of pagesOf(records, { key, source }, pageSize))
    yield { items: rows.map(toStored<Kind>), cursor: [last.key, last.source] };
}

/** For the kinds that have few enough records to hold in memory. */
export async function readAllRecords<Kind extends InventoryKind>(
  view: View,
  kind: Kind,
  source?: string,
): Promise<StoredRecord<Kind>[]> {
  return (await collect(listRecords(view, { kind, source }))).flatMap(({ items }) => items);
}

/** Pages through the tables as one source reports them. */
export async function* listOwnTables(
  view: View,
  search: RecordSearch & { source: string },
  after?: Cursor,
): AsyncGenerator<Page<Table>> {
  for await (const { items, cursor } of listRecords(view, { ...search, kind: 'tables' }, after))
    yield { items: items.map(({ name, content }) => ({ ...content, name })), cursor };
}

export async function* listTableNames(
  view: View,
  { source, pageSize = NAMES_PER_PAGE }: { source: string; pageSize?: number | undefined },
  after: Cursor = [''],
): AsyncGenerator<Page<{ key: string; name: TableName }>> {
  const tables = recordsOf(view, 'tables')
    .select(['key', 'full_name'])
    .where('source', '=', source);

  for await (const { rows, last } of pagesOf(tables, { key: after[0] ?? '' }, pageSize)) {
    const items = rows.flatMap(({ key, full_name }) => {
      const name = parseTableName(full_name);

      return name ? { key, name } : [];
    });

    yield { items, cursor: [last.key] };
  }
}

/** The keys of the records that this run has added, changed or removed. */
export async function changedKeys({ db, run }: View, kinds: InventoryKind[]): Promise<Set<string>> {
  const rows = await db
    .selectFrom('inventory')
    .select('key')
    .where('kind', 'in', kinds)
    .where((row) => row.or({ opened_run: run, closed_run: run }))
    .execute();

  return new Set(rows.map(({ key }) => key));
}

/** Which of these keys are tables that the source reports. */
export async function tablesAmong(
  view: View,
  source: string,
  keys: string[],
): Promise<Set<string>> {
  const tables = recordsOf(view, 'tables').select('key').where('source', '=', source);

  return new Set((await whereIn(tables, 'key', new Set(keys))).map((row) => row.key));
}

export async function hasTablesUnder(
  view: View,
  source: string,
  schemaKey: string,
): Promise<boolean> {
  const row = await recordsOf(view, 'tables')
    .select('id')
    .where('source', '=', source)
    .where((row) => row.between('key', `${schemaKey}.`, `${schemaKey}/`))
    .limit(1)
    .executeTakeFirst();

  return row !== undefined;
}

function toStored<Kind extends InventoryKind>(
  row: Record<'source' | 'key' | 'body', string>,
): StoredRecord<Kind> {
  const { source, key } = row;

  return { source, key, ...contentOf<Pick<StoredRecord<Kind>, 'name' | 'content'>>(row) };
}
