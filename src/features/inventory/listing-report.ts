import { z } from 'zod';
import { keyOf } from '../../model/names.js';
import type { Paged } from '../../model/paging.js';
import type { Scope } from '../../model/run.js';
import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { isMissed } from '../runs/run-report.js';
import { type IndexedSchema, TableEntry, type TableIndex } from './search/table-index.js';
import { withSizes } from './sizes.js';
import { readTables } from './store/tables.js';

export const CatalogEntry = z.object({
  name: z.string(),
  schema_count: z.int(),
  table_count: z.int(),
  column_count: z.int(),
  duplicate_count: z.int().describe('Its tables that are in a group that is shown by default.'),
  is_unread: z.boolean(),
});

export type CatalogEntry = z.infer<typeof CatalogEntry>;

export const SchemaEntry = z.object({
  catalog: z.string(),
  name: z.string(),
  full_name: z.string(),
  table_count: z.int(),
});

export type SchemaEntry = z.infer<typeof SchemaEntry>;

export const SizedTableEntry = z
  .object({
    ...TableEntry.shape,
    bytes: z.number().nullable().describe('Null if its size is unknown.'),
  })
  .meta({ id: 'TableEntry' });

export type SizedTableEntry = z.infer<typeof SizedTableEntry>;

/** `duplicateCounts` is keyed by catalog. */
export function reportCatalogs(
  index: TableIndex,
  scopes: Scope[],
  duplicateCounts: ReadonlyMap<string, number>,
): CatalogEntry[] {
  const gaps = scopes.filter((scope) => isMissed(scope) && scope.feature === 'tables');
  const unread = new Set(gaps.map((gap) => keyOf({ catalog: gap.catalog ?? '' })));

  return [...index.catalogs].map(([key, { name, schemas, tableCount, columnCount }]) => ({
    name,
    schema_count: schemas.size,
    table_count: tableCount,
    column_count: columnCount,
    duplicate_count: duplicateCounts.get(key) ?? 0,
    is_unread: unread.has(key),
  }));
}

export function toSchemaEntry({ catalog, name, fullName, tables }: IndexedSchema): SchemaEntry {
  return { catalog, name, full_name: fullName, table_count: tables.length };
}

/** The index keeps no sizes, so they are read for one page at a time. */
export async function sizedPage(
  view: View,
  page: Paged<TableEntry>,
): Promise<Paged<SizedTableEntry>> {
  return { ...page, items: await withSizes(view, page.items) };
}

/** Adds each table's owner, comment and size, which the index does not keep. */
export async function* describeTables(view: View, tables: TableEntry[]): AsyncGenerator<object[]> {
  const keyOfEntry = (table: TableEntry): string => table.full_name.toLowerCase();

  for (const batch of batchesOf(tables)) {
    const details = await readTables(view, batch.map(keyOfEntry));

    const described = batch.map((table) => {
      const { owner = null, comment = null } = details.get(keyOfEntry(table)) ?? {};

      return { ...table, owner, comment };
    });

    yield await withSizes(view, described);
  }
}
