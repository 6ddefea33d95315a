import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import {
  reportSearch,
  SearchResult,
  SizedTableEntry,
  sizedPage,
} from '../../features/inventory/listing-report.js';
import type { TableEntry } from '../../features/inventory/search/table-index.js';
import { tableKey } from '../../features/inventory/table-key.js';
import {
  findTableKnownByUse,
  reportTablePage,
  TablePage,
} from '../../features/inventory/table-page-report.js';
import { fullName } from '../../model/names.js';
import { mapPage, paged, pageOf } from '../../model/paging.js';
import type { Api } from '../api.js';
import { refusal } from '../refusal.js';
import type { CachedRun } from '../run-cache.js';
import { lookUp } from './lookup.js';
import { NameQuery, PageQuery, TablePath, text } from './parameters.js';

/** A small estate's columns are indexed in this time. A large one's are not waited for. */
const COLUMN_INDEX_WAIT_MS = 40;

const filter = text().optional();

export function addTableRoutes(api: Api): void {
  api.add('GET /tables', {
    summary: 'The tables of a catalog or schema, or those that have a column',
    query: z.object({ catalog: filter, schema: filter, column: filter, ...PageQuery.shape }),
    answer: paged(SizedTableEntry),
    async handle({ latest, query: { catalog, schema, column, ...page } }) {
      const index = await latest.tables();
      if (column === undefined)
        return sizedPage(latest.view, pageOf(index.findTables(catalog, schema), page));

      if (catalog !== undefined || schema !== undefined)
        throw refusal(422, 'Give either a column, or a catalog and schema.');

      const columns = await latest.columns();
      if (columns === undefined) throw refusal(503, 'A new run has just committed. Try again.');

      const positions = pageOf(columns.tablesWith(column), page);

      return sizedPage(
        latest.view,
        mapPage(positions, (at) => index.tables[at] as TableEntry),
      );
    },
  });

  api.add('GET /search', {
    summary: 'Tables and columns whose names hold every word',
    query: z.object({ q: text(200), ...PageQuery.shape }),
    answer: SearchResult,
    async handle({ latest, query }) {
      const index = await latest.tables();
      const columns = await Promise.race([
        latest.columns(),
        sleep(COLUMN_INDEX_WAIT_MS, undefined),
      ]);

      const found = await reportSearch(latest.view, index, columns, query.q, query);
      if (found.tables.total > 0) return found;

      return { ...found, tables: pageOf(await tablesKnownByUse(latest, query.q), query) };
    },
  });

  api.add('GET /table', {
    summary: 'One table',
    query: NameQuery,
    answer: TablePage,
    handle: ({ latest, query }) => readTablePage(latest, query.name),
  });

  api.add('GET /catalog/table/{catalog}/{schema}/{table}', {
    summary: 'One table',
    params: TablePath,
    answer: TablePage,
    handle: ({ latest, params }) => readTablePage(latest, fullName(params)),
  });
}

/** The index holds only listed tables, so any other is found by its full name alone. */
async function tablesKnownByUse({ view }: CachedRun, typed: string): Promise<SizedTableEntry[]> {
  const found = await findTableKnownByUse(view, tableKey(typed.trim()));
  if (found === undefined) return [];

  const { catalog, schema, table: name } = found.name;

  return [
    {
      full_name: fullName(found.name),
      catalog,
      schema,
      name,
      table_type: found.type,
      column_count: 0,
      bytes: null,
    },
  ];
}

function readTablePage(latest: CachedRun, name: string): Promise<TablePage> {
  return lookUp(latest, name, async (view, key) =>
    reportTablePage(view, key, await latest.groups()),
  );
}
