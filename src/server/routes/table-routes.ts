import { setTimeout as sleep } from 'node:timers/promises';
import { z } from '@hono/zod-openapi';
import { readGroups } from '../../features/duplicates/store/groups.js';
import { reportTable } from '../../features/inventory/table-report.js';
import { fullName } from '../../model/names.js';
import { mapPage, type PageRequest, pageKeys, pageOf } from '../../model/paging.js';
import { type ApiRoutes, refusal, text } from '../api.js';
import type { SchemaEntry, SearchResult, TableEntry, TablePage } from '../contract.js';
import type { Snapshot } from '../run-cache.js';
import type { Services } from '../services.js';
import * as shapes from '../shapes.js';
import { count, paged, word } from '../shapes.js';
import { byName, noSuchTable, scanned, THREE_PARTS, tableKey, threeParts } from './lookup.js';

/** A small estate's columns are indexed in this time. A large one's are not waited for. */
const COLUMN_INDEX_WAIT_MS = 40;

const place = { catalog: text().optional(), schema: text().optional() };

export function addTableRoutes(api: ApiRoutes, services: Services): void {
  const { snapshots } = services;

  api.add(
    'get',
    '/schemas',
    {
      summary: "A catalog's schemas",
      query: z.object({ catalog: place.catalog, ...pageKeys }),
      answer: paged(z.object({ catalog: word, name: word, full_name: word, table_count: count })),
    },
    async ({ query }) => {
      const index = await (await snapshots.current()).tables();

      return mapPage(
        pageOf(index.findSchemas(query.catalog), query),
        ({ catalog, name, fullName, tables }): SchemaEntry => ({
          catalog,
          name,
          full_name: fullName,
          table_count: tables.length,
        }),
      );
    },
  );

  api.add(
    'get',
    '/tables',
    {
      summary: 'The tables of a catalog or schema, or those that have a column',
      query: z.object({ ...place, column: text().optional(), ...pageKeys }),
      answer: paged(shapes.tableEntry),
    },
    async ({ query }) => pageOf(await selectTables(await snapshots.current(), query), query),
  );

  api.add(
    'get',
    '/search',
    {
      summary: 'Tables and columns whose names hold every word',
      query: z.object({ q: text(200), ...pageKeys }),
      answer: z.object({
        tables: paged(shapes.tableEntry),
        columns: paged(z.object({ name: word, table_count: count })).nullable(),
      }),
    },
    async ({ query }) => search(await snapshots.current(), query.q, query),
  );

  api.add(
    'get',
    '/table',
    { summary: 'One table', query: byName, answer: shapes.table },
    async ({ query }) => readTablePage(await scanned(services), query.name),
  );

  api.add(
    'get',
    `/catalog/table/${THREE_PARTS}`,
    { summary: 'One table', params: threeParts, answer: shapes.table },
    async ({ params }) => readTablePage(await scanned(services), fullName(params)),
  );
}

export async function selectTables(
  snapshot: Snapshot,
  { catalog, schema, column }: { catalog?: string; schema?: string; column?: string },
): Promise<TableEntry[]> {
  const index = await snapshot.tables();
  const isAnywhere = catalog === undefined && schema === undefined;

  if (column === undefined) {
    return isAnywhere
      ? index.tables
      : index.findSchemas(catalog, schema).flatMap(({ tables }) => tables);
  }

  if (!isAnywhere) throw refusal(422, 'Give either a column, or a catalog and schema.');

  const columns = await snapshot.columns();
  if (columns === undefined) throw refusal(503, 'A new run has just committed. Try again.');

  return columns.tablesWith(column).map((at) => index.tables[at] as TableEntry);
}

async function search(snapshot: Snapshot, query: string, page: PageRequest): Promise<SearchResult> {
  const { offset, limit } = page;

  const index = await snapshot.tables();
  const tables = mapPage(pageOf(index.search(query), page), (at) => index.tables[at] as TableEntry);

  const columns = await Promise.race([snapshot.columns(), sleep(COLUMN_INDEX_WAIT_MS, undefined)]);
  if (columns === undefined) return { tables, columns: null };

  const { ids, total } = columns.search(query, offset, limit);

  return {
    tables,
    columns: { items: ids.map((id) => columns.describe(id)), total, offset, limit },
  };
}

async function readTablePage(snapshot: Snapshot, name: string): Promise<TablePage> {
  const table = await reportTable(snapshot.view, tableKey(name));
  if (table === undefined) throw noSuchTable(name);

  // Of several aliases, only one is listed in their group.
  const index = await snapshot.groups();
  const ids = [table.full_name, ...table.aliases].flatMap(
    (each) => index.groupOf(each)?.group_id ?? [],
  );
  const [group] = await readGroups(snapshot.view, ids.slice(0, 1));

  return {
    ...table,
    group: group
      ? {
          group_id: group.group_id,
          label: group.label,
          member_count: group.tables.length,
          gold_standard: group.gold_standard,
        }
      : null,
  };
}
