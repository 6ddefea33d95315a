import { type Expression, type SqlBool, sql } from 'kysely';
import { groupBy } from '../../../model/collections.js';
import { POINTER_TYPES, type Table, UNKNOWN_TABLE_TYPE } from '../../../model/inventory.js';
import { searchable, type TableName } from '../../../model/names.js';
import { inBatches, walk } from '../../../store/batches.js';
import type { View } from '../../../store/schema.js';
import { visibleAt } from '../../../store/versions.js';
import { isDerived, listRecords, readRecords, type StoredRecord } from './records.js';

// A table lives while any source reports it. Where several do, the fullest report is shown.

export interface TableSummary {
  key: string;
  fullName: string;
  type: string;
  columnCount: number;
}

export interface TableSearch {
  /** Part of the full name. */
  name?: string;
  /** Part of a column's name. */
  column?: string;
}

const PAGE_SIZE = 2000;

export type ReportedTable = Table & { sources: string[] };

export async function readTables(view: View, keys: string[]): Promise<Map<string, ReportedTable>> {
  return fullestReports(await readRecords(view, 'tables', keys));
}

/** Every table with its columns, in the order of their keys, a page at a time. */
export async function* listWholeTables(view: View): AsyncGenerator<Map<string, ReportedTable>> {
  let heldBack: StoredRecord<'tables'>[] = [];

  for await (const { items } of listRecords(view, { kind: 'tables' })) {
    const reports = groupBy([...heldBack, ...items], (record) => record.key);

    // The next page may hold more reports of this one's last table.
    const lastKey = items.at(-1)?.key ?? '';
    heldBack = reports.get(lastKey) ?? [];
    reports.delete(lastKey);

    yield fullestReports(reports);
  }

  yield fullestReports(groupBy(heldBack, (record) => record.key));
}

function fullestReports(
  reportsByKey: Map<string, StoredRecord<'tables'>[]>,
): Map<string, ReportedTable> {
  const tables = new Map<string, ReportedTable>();

  for (const [key, reports] of reportsByKey) {
    const { name, content } = reports.reduce((best, report) =>
      (report.content.columns?.length ?? 0) > (best.content.columns?.length ?? 0) ? report : best,
    );
    const sources = reports.map(({ source }) => source).filter((source) => !isDerived(source));

    tables.set(key, { name: name as TableName, sources, ...content });
  }

  return tables;
}

export async function readSummaries(
  { db, run }: View,
  keys: Iterable<string>,
): Promise<Map<string, TableSummary>> {
  const rows = await inBatches(keys, (batch) =>
    db
      .selectFrom('inventory')
      .select(['key', 'full_name', 'table_type', 'column_count'])
      .where('kind', '=', 'tables')
      .where('key', 'in', batch)
      .where(visibleAt(run))
      .orderBy('key')
      .orderBy('source')
      .execute(),
  );

  const summaries = new Map<string, TableSummary>();

  for (const row of rows) {
    const columnCount = row.column_count ?? 0;
    if (columnCount <= (summaries.get(row.key)?.columnCount ?? -1)) continue;

    summaries.set(row.key, {
      key: row.key,
      fullName: row.full_name,
      type: row.table_type ?? UNKNOWN_TABLE_TYPE,
      columnCount,
    });
  }

  return summaries;
}

/** Every table that matches, in the order of their keys, a page at a time. */
export async function* listTables(
  view: View,
  search: TableSearch = {},
): AsyncGenerator<TableSummary[]> {
  const name = search.name && searchable(search.name);
  const column = search.column && searchable(search.column);

  const fetchAfter = (key: string): Promise<{ key: string }[]> =>
    view.db
      .selectFrom('inventory')
      .select('key')
      .distinct()
      .where('kind', '=', 'tables')
      .where('key', '>', key)
      .where(visibleAt(view.run))
      .where(contains(sql`replace(key, '\`', '')`, name))
      // The body is JSON and SQLite folds only ASCII, so just a plain word can narrow the search.
      .where(contains(sql`lower(body)`, column?.match(/\w+/)?.[0]))
      .orderBy('key')
      .limit(PAGE_SIZE)
      .execute();

  for await (const { rows } of walk('', fetchAfter, (row) => row.key)) {
    const keys = rows.map((row) => row.key);
    const matching = column === undefined ? keys : await havingColumn(view, keys, column);

    yield [...(await readSummaries(view, matching)).values()];
  }
}

/** How many foreign tables and resource links have no columns, from any report. */
export async function countEmptyPointers({ db, run }: View): Promise<number> {
  const empty = db
    .selectFrom('inventory')
    .select('key')
    .where('kind', '=', 'tables')
    .where('table_type', 'in', POINTER_TYPES)
    .where(visibleAt(run))
    .groupBy('key')
    .having(({ fn }) => fn.max('column_count'), '=', 0);

  const { count } = await db
    .selectFrom(empty.as('empty'))
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();

  return count;
}

async function havingColumn(view: View, keys: string[], text: string): Promise<string[]> {
  const hasColumn = ({ content }: StoredRecord<'tables'>): boolean =>
    content.columns?.some(({ name }) => searchable(name).includes(text)) ?? false;

  const reports = await readRecords(view, 'tables', keys);

  return keys.filter((key) => reports.get(key)?.some(hasColumn));
}

function contains(value: Expression<unknown>, text: string | undefined): Expression<SqlBool> {
  if (text === undefined) return sql`1 = 1`;

  return sql`${value} like ${`%${text.replace(/[!%_]/g, '!$&')}%`} escape '!'`;
}
