import { z } from '@hono/zod-openapi';
import { chunk } from 'es-toolkit/array';
import { countFedNodes } from '../../features/inventory/store/counts.js';
import { readTables } from '../../features/inventory/store/tables.js';
import type { View } from '../../store/schema.js';
import { type ApiRoutes, streamList, text } from '../api.js';
import type { TableEntry } from '../contract.js';
import type { Services } from '../services.js';
import { count, maybe, tableEntry, word, yes } from '../shapes.js';
import { selectTables } from './table-routes.js';

const TABLES_PER_READ = 500;

const described = { owner: maybe, comment: maybe };

/** An empty filter, as a form sends one, is no filter. */
const filter = text()
  .optional()
  .transform((value) => value || undefined);

/** Whole lists, for programs. The app uses the paged routes. */
export function addCatalogRoutes(api: ApiRoutes, { snapshots }: Services): void {
  api.add(
    'get',
    '/catalog/list',
    { summary: 'Every catalog', answer: z.array(z.object({ name: word, ...described })) },
    async () => {
      const { catalogs } = await (await snapshots.current()).tables();

      return [...catalogs.values()].map(({ name, owner, comment }) => ({ name, owner, comment }));
    },
  );

  api.add(
    'get',
    '/catalog/schemas',
    {
      summary: 'Every schema',
      query: z.object({ catalog: filter }),
      answer: z.array(
        z.object({ catalog: word, name: word, full_name: word, table_count: count, ...described }),
      ),
    },
    async ({ query }) => {
      const index = await (await snapshots.current()).tables();

      return index
        .findSchemas(query.catalog)
        .map(({ catalog, name, fullName, tables, owner, comment }) => ({
          catalog,
          name,
          full_name: fullName,
          table_count: tables.length,
          owner,
          comment,
        }));
    },
  );

  api.add(
    'get',
    '/catalog/tables',
    {
      summary: 'Every table, without its columns',
      query: z.object({ catalog: filter, schema: filter }),
      answer: z.array(z.object({ ...tableEntry.shape, ...described })),
    },
    async ({ query }) => {
      const snapshot = await snapshots.current();

      return streamList(withDescriptions(snapshot.view, await selectTables(snapshot, query)));
    },
  );

  api.add(
    'get',
    '/catalog/health',
    {
      summary: 'Whether there is a map, and its size',
      answer: z.object({
        is_scanned: yes,
        scanned_catalogs: count,
        tables_loaded: count,
        upstream_map_keys: count,
      }),
    },
    async () => {
      const { run, view, remember } = await snapshots.current();

      return {
        is_scanned: run !== undefined,
        scanned_catalogs: run?.counts?.catalogs ?? 0,
        tables_loaded: run?.counts?.tables ?? 0,
        upstream_map_keys: await remember('fed nodes', () => countFedNodes(view)),
      };
    },
  );
}

async function* withDescriptions(view: View, tables: TableEntry[]): AsyncGenerator<object[]> {
  const keyOf = (table: TableEntry): string => table.full_name.toLowerCase();

  for (const batch of chunk(tables, TABLES_PER_READ)) {
    const details = await readTables(view, batch.map(keyOf));

    yield batch.map((table) => {
      const { owner = null, comment = null } = details.get(keyOf(table)) ?? {};

      return { ...table, owner, comment };
    });
  }
}
