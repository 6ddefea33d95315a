import { z } from 'zod';
import { enclosingLocations, normaliseLocation } from '../../model/locations.js';
import type { View } from '../../store/schema.js';
import { readTablesAt, readTablesUnder, type TableAtLocation } from './store/locations.js';

/** Another table that shares some of a table's files. */
export const StorageOverlap = z.object({
  table: z.string(),
  relation: z.enum(['inside', 'contains']).describe("The other table's folder, relative to this."),
});

export type StorageOverlap = z.infer<typeof StorageOverlap>;

/** A table at the root of a bucket can have thousands inside it. */
const MOST_OVERLAPS = 50;

/** Finds the tables that share files. A folder that many tables are inside is read only once. */
export class StorageOverlaps {
  readonly #view: View;
  readonly #firstAt = new Map<string, TableAtLocation[]>();

  constructor(view: View) {
    this.#view = view;
  }

  /** The nearest enclosing tables, then those inside. Tables at the very same path are aliases. */
  async of(key: string, location: string | null): Promise<StorageOverlap[]> {
    const folder = normaliseLocation(location ?? '');
    if (folder === '') return [];

    const overlaps = (
      tables: TableAtLocation[],
      relation: StorageOverlap['relation'],
    ): StorageOverlap[] =>
      firstTables(tables.filter((table) => table.key !== key)).map(({ fullName }) => ({
        table: fullName,
        relation,
      }));

    return [
      ...overlaps(await this.#tablesAt(enclosingLocations(folder).slice(1)), 'contains'),
      ...overlaps(await readTablesUnder(this.#view, folder, MOST_OVERLAPS), 'inside'),
    ];
  }

  async #tablesAt(folders: string[]): Promise<TableAtLocation[]> {
    const unread = folders.filter((folder) => !this.#firstAt.has(folder));
    const found = await readTablesAt(this.#view, unread);

    for (const folder of unread) this.#firstAt.set(folder, firstTables(found.get(folder) ?? []));

    return folders.flatMap((folder) => this.#firstAt.get(folder) ?? []);
  }
}

/** Several sources can report one table, so repeats are dropped. */
function firstTables(tables: TableAtLocation[]): TableAtLocation[] {
  const inMap = tables.filter(({ excluded }) => !excluded);

  return [...new Map(inMap.map((table) => [table.key, table])).values()].slice(0, MOST_OVERLAPS);
}
