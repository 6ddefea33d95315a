import { sql } from 'kysely';
import { collect } from '../../../model/collections.js';
import type { Table } from '../../../model/inventory.js';
import { searchable } from '../../../model/names.js';
import { POINTER_TYPES, UNKNOWN_TABLE_TYPE } from '../../../model/table-types.js';
import { groupedByKey, pagesOf, whereIn } from '../../../store/batches.js';
import type { View } from '../../../store/schema.js';
import { contains } from '../../../store/visible.js';
import { isDerived, listRecords, readRecords, recordsOf, type StoredRecord } from './records.js';

// A table lives while any source reports it. Where several do, the report with most columns is shown.

export interface TableSummary {
  key: string;
  fullName: string;
  type: string;
  columnCount: number;
}

interface TableFilter {
  /** Part of the full name. */
  name?: string | undefined;
  /** Leaves out most of the tables whose records do not hold this text. */
  mentioning?: string | undefined;
}

const PAGE_SIZE = 2000;

export type ReportedTable = Table & { sources: string[] };

export async function readTables(view: View, keys: string[]): Promise<Map<string, ReportedTable>> {
  return fullestReports(await readRecords(view, 'tables', keys));
}

/** Every table with its columns, in the order of their keys, a page at a time. */
export async function* listWholeTables(view: View): AsyncGenerator<Map<string, ReportedTable>> {
  const pages = listRecords(view, { kind: 'tables' });

  for await (const reports of groupedByKey(pages, ({ items }) => items))
    yield fullestReports(reports);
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

    tables.set(key, { name, sources, ...content });
  }

  return tables;
}

export async function readSummaries(
  view: View,
  keys: Iterable<string>,
): Promise<Map<string, TableSummary>> {
  const reports = recordsOf(view, 'tables')
    .select(['key', 'full_name', 'table_type', 'column_count'])
    .orderBy('key')
    .orderBy('source');

  const summaries = new Map<string, TableSummary>();

  for (const row of await whereIn(reports, 'key', keys)) {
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
  filter: TableFilter = {},
): AsyncGenerator<TableSummary[]> {
  const name = filter.name && searchable(filter.name);
  const word = filter.mentioning?.toLowerCase().match(/\w+/)?.[0];

  const tables = recordsOf(view, 'tables')
    .select('key')
    .distinct()
    .where(contains(sql`replace(key, '\`', '')`, name))
    // The body is JSON and SQLite lowers only ASCII, so only a plain word can narrow the search.
    .where(contains(sql`lower(body)`, word));

  for await (const { rows } of pagesOf(tables, { key: '' }, PAGE_SIZE)) {
    const keys = rows.map((row) => row.key);

    yield [...(await readSummaries(view, keys)).values()];
  }
}

export async function listTableKeys(view: View): Promise<string[]> {
  const tables = recordsOf(view, 'tables').select('key').distinct();
  const pages = await collect(pagesOf(tables, { key: '' }, PAGE_SIZE));

  return pages.flatMap(({ rows }) => rows.map(({ key }) => key));
}

/** How many foreign tables and resource links have no columns, from any report. */
export async function countEmptyPointers(view: View): Promise<number> {
  const empty = recordsOf(view, 'tables')
    .select('key')
    .where('table_type', 'in', POINTER_TYPES)
    .groupBy('key')
    .having(({ fn }) => fn.max('column_count'), '=', 0);

  const { count } = await view.db
    .selectFrom(empty.as('empty'))
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();

  return count;
}
