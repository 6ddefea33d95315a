import { z } from 'zod';
import { listDismissals } from '../../features/duplicates/store/dismissals.js';
import {
  CatalogEntry,
  describeTables,
  reportCatalogs,
  SchemaEntry,
  SizedTableEntry,
  toSchemaEntry,
} from '../../features/inventory/listing-report.js';
import { countFedNodes } from '../../features/lineage/store/edges.js';
import { mapPage, paged, pageOf } from '../../model/paging.js';
import type { Api } from '../api.js';
import { streamList } from '../responses.js';
import { exists, PageQuery, text } from './parameters.js';

const Description = z.object({ owner: z.string().nullable(), comment: z.string().nullable() });

/** A form sends an empty string for a filter that is not set. */
const filter = text()
  .optional()
  .transform((value) => value || undefined);

export function addCatalogRoutes(api: Api): void {
  api.add('GET /catalogs', {
    summary: 'Catalogs, with their sizes',
    query: PageQuery,
    answer: paged(CatalogEntry),
    async handle({ latest, query, store }) {
      const duplicates = (await latest.groups()).countByCatalog(await listDismissals(store.db));
      const catalogs = reportCatalogs(await latest.tables(), await latest.scopes(), duplicates);

      return pageOf(catalogs, query);
    },
  });

  api.add('GET /schemas', {
    summary: "A catalog's schemas",
    query: z.object({ catalog: text().optional(), ...PageQuery.shape }),
    answer: paged(SchemaEntry).extend({ exists }),
    async handle({ latest, query }) {
      const index = await latest.tables();
      const schemas = pageOf(index.findSchemas(query.catalog), query);

      return { ...mapPage(schemas, toSchemaEntry), exists: index.has(query.catalog) };
    },
  });

  // The rest are whole lists, for programs.

  api.add('GET /catalog/list', {
    summary: 'Every catalog',
    answer: z.array(Description.extend({ name: z.string() })),
    async handle({ latest }) {
      const { catalogs } = await latest.tables();

      return [...catalogs.values()].map(({ name, owner, comment }) => ({ name, owner, comment }));
    },
  });

  api.add('GET /catalog/schemas', {
    summary: 'Every schema',
    query: z.object({ catalog: filter }),
    answer: z.array(SchemaEntry.extend(Description.shape)),
    handle: async ({ latest, query }) =>
      (await latest.tables()).findSchemas(query.catalog).map((schema) => ({
        ...toSchemaEntry(schema),
        owner: schema.owner,
        comment: schema.comment,
      })),
  });

  api.add('GET /catalog/tables', {
    summary: 'Every table, without its columns',
    query: z.object({ catalog: filter, schema: filter }),
    answer: z.array(z.object({ ...SizedTableEntry.shape, ...Description.shape })),
    handle: async ({ latest, query: { catalog, schema } }) =>
      streamList(describeTables(latest.view, (await latest.tables()).findTables(catalog, schema))),
  });

  api.add('GET /catalog/health', {
    summary: 'Whether there is a map, and its size',
    answer: z.object({
      is_scanned: z.boolean(),
      scanned_catalogs: z.int(),
      tables_loaded: z.int(),
      upstream_map_keys: z.int(),
    }),
    handle: async ({ latest: { run, view, remember } }) => ({
      is_scanned: run !== undefined,
      scanned_catalogs: run?.counts?.catalogs ?? 0,
      tables_loaded: run?.counts?.tables ?? 0,
      upstream_map_keys: await remember('fed nodes', () => countFedNodes(view)),
    }),
  });
}
