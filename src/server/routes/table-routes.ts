import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { CachedRun } from '../../cache/run-cache.js';
import { SizedTableEntry, sizedPage } from '../../features/inventory/listing-report.js';
import { reportSearch, SearchResult } from '../../features/inventory/search/search-report.js';
import { tableKey } from '../../features/inventory/table-key.js';
import {
  findTableKnownByUse,
  reportTablePage,
  TablePage,
} from '../../features/inventory/table-page-report.js';
import { fullName } from '../../model/names.js';
import { paged, pageOf } from '../../model/paging.js';
import type { Api } from '../api.js';
import { refusal } from '../refusal.js';
import { lookUp } from './lookup.js';
import { exists, NameQuery, PageQuery, TablePath, text } from './parameters.js';

/** A small estate's columns are indexed in this time. A large one's are not waited for. */
const INDEX_WAIT_MS = 40;

const filter = text().optional();

export function addTableRoutes(api: Api): void {
  api.add('GET /tables', {
    summary: 'The tables of a catalog or schema, or those that have a column or a tag',
    query: z.object({
      catalog: filter,
      schema: filter,
      column: filter,
      tag: filter,
      ...PageQuery.shape,
    }),
    answer: paged(SizedTableEntry).extend({ exists }),
    async handle({ latest, query: { catalog, schema, column, tag, ...page } }) {
      const index = await latest.tables();
      const name = column ?? tag;

      if (name === undefined) {
        const tables = pageOf(index.findTables(catalog, schema), page);

        return { ...(await sizedPage(latest.view, tables)), exists: index.has(catalog, schema) };
      }

      if ([catalog ?? schema, column, tag].filter((each) => each !== undefined).length > 1)
        throw refusal(422, 'Give only one of: a column, a tag, or a catalog and schema.');

      const contents = await latest.contents();
      if (contents === undefined) throw refusal(503, 'A new run has just committed. Try again.');

      const positions = contents[column === undefined ? 'tags' : 'columns'].tablesWith(name);
      const tables = index.entriesAt(pageOf(positions, page));

      return { ...(await sizedPage(latest.view, tables)), exists: positions.length > 0 };
    },
  });

  api.add('GET /search', {
    summary: 'Tables, columns, tags, catalogs and schemas whose names hold every word',
    query: z.object({ q: text(200), ...PageQuery.shape }),
    answer: SearchResult,
    async handle({ latest, query }) {
      const index = await latest.tables();
      const contents = await Promise.race([latest.contents(), sleep(INDEX_WAIT_MS, undefined)]);

      const found = await reportSearch(latest.view, index, contents, query.q, query);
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
