import { compact } from 'es-toolkit/array';
import { z } from 'zod';
import { getOrCreate } from '../../../model/collections.js';
import { fullName, keyOf, type ObjectName, parseTableName } from '../../../model/names.js';
import { mapPage, type Paged } from '../../../model/paging.js';
import type { View } from '../../../store/schema.js';
import { takeTurn } from '../../../store/take-turn.js';
import { compareText } from '../../../text/phrases.js';
import { listRecords } from '../store/records.js';
import { listTables } from '../store/tables.js';
import { NameList } from './name-list.js';

export const TableEntry = z.object({
  full_name: z.string(),
  catalog: z.string(),
  schema: z.string(),
  name: z.string(),
  table_type: z.string(),
  column_count: z.int(),
});

export type TableEntry = z.infer<typeof TableEntry>;

/** A catalog, or one of its schemas. */
export const Namespace = z.object({
  catalog: z.string(),
  schema: z.string().nullable(),
  table_count: z.int(),
});

export type Namespace = z.infer<typeof Namespace>;

interface IndexedContainer {
  name: string;
  owner: string | null;
  comment: string | null;
}

export interface IndexedSchema extends IndexedContainer {
  catalog: string;
  fullName: string;
  tables: TableEntry[];
}

export interface IndexedCatalog extends IndexedContainer {
  /** By key, in order. */
  schemas: Map<string, IndexedSchema>;
  tableCount: number;
  columnCount: number;
}

/** The catalogs, schemas and tables of one run, kept in memory to be browsed and searched. */
export class TableIndex {
  /** Both are in the order of their keys. */
  readonly tables: TableEntry[] = [];
  readonly catalogs = new Map<string, IndexedCatalog>();
  #names = new NameList([]);
  #namespaces: Namespace[] = [];
  #namespaceNames = new NameList([]);

  static async build(view: View): Promise<TableIndex> {
    const index = new TableIndex();

    for (const kind of ['catalogs', 'schemas'] as const) {
      for await (const { items } of listRecords(view, { kind })) {
        for (const { name, content } of items) {
          const entry = kind === 'catalogs' ? index.#catalog(name) : index.#schema(name);

          entry.owner ??= content.owner;
          entry.comment ??= content.comment;
        }

        await takeTurn();
      }
    }

    for await (const page of listTables(view)) {
      for (const table of page) index.#add(table.fullName, table.type, table.columnCount);
      await takeTurn();
    }

    sortByKey(index.catalogs);
    for (const { schemas } of index.catalogs.values()) sortByKey(schemas);

    index.#names = new NameList(index.tables.map((table) => table.full_name));

    index.#namespaces = [...index.catalogs.values()].flatMap(({ name, schemas, tableCount }) => [
      { catalog: name, schema: null, table_count: tableCount },
      ...[...schemas.values()].map((schema) => ({
        catalog: name,
        schema: schema.name,
        table_count: schema.tables.length,
      })),
    ]);
    index.#namespaceNames = new NameList(
      index.#namespaces.map(({ catalog, schema }) => compact([catalog, schema]).join('.')),
    );

    return index;
  }

  /** The positions in `tables` of the names that contain the text, closest first. */
  search(text: string): number[] {
    return ([] as number[]).concat(...this.#names.find(text));
  }

  /** The positions of the tables whose names end in these parts. */
  endingIn(parts: string): number[] {
    return this.#names.endingIn(parts);
  }

  entriesAt(positions: Paged<number>): Paged<TableEntry> {
    return mapPage(positions, (at) => this.tables[at] as TableEntry);
  }

  searchNamespaces(text: string): Namespace[] {
    return this.#namespaceNames
      .find(text)
      .flatMap((rank) => rank.map((at) => this.#namespaces[at] as Namespace));
  }

  /** Whether the map has this catalog or schema, even an empty one. */
  has(catalog?: string, schema?: string): boolean {
    return schema === undefined
      ? catalog === undefined || this.catalogs.has(keyOf({ catalog }))
      : this.findSchemas(catalog, schema).length > 0;
  }

  /** An argument that is left out matches every catalog, or every schema. */
  findSchemas(catalog?: string, schema?: string): IndexedSchema[] {
    const pick = <Value>(map: Map<string, Value>, key: string | undefined): Value[] =>
      key === undefined ? [...map.values()] : compact([map.get(key)]);

    return pick(this.catalogs, catalog && keyOf({ catalog })).flatMap(({ schemas }) =>
      pick(schemas, schema?.toLowerCase()),
    );
  }

  findTables(catalog?: string, schema?: string): TableEntry[] {
    return catalog === undefined && schema === undefined
      ? this.tables
      : this.findSchemas(catalog, schema).flatMap(({ tables }) => tables);
  }

  #add(full_name: string, table_type: string, column_count: number): void {
    const name = parseTableName(full_name);
    if (name === undefined) return;

    const [catalog, schema] = [this.#catalog(name), this.#schema(name)];
    const entry = {
      full_name,
      catalog: catalog.name,
      schema: schema.name,
      name: name.table,
      table_type,
      column_count,
    };

    this.tables.push(entry);
    schema.tables.push(entry);
    catalog.tableCount += 1;
    catalog.columnCount += column_count;
  }

  #catalog({ catalog }: ObjectName): IndexedCatalog {
    return getOrCreate(this.catalogs, keyOf({ catalog }), () => ({
      name: catalog,
      owner: null,
      comment: null,
      schemas: new Map(),
      tableCount: 0,
      columnCount: 0,
    }));
  }

  #schema({ catalog, schema = '' }: ObjectName): IndexedSchema {
    return getOrCreate(this.#catalog({ catalog }).schemas, schema.toLowerCase(), () => ({
      catalog,
      name: schema,
      fullName: fullName({ catalog, schema }),
      owner: null,
      comment: null,
      tables: [],
    }));
  }
}

function sortByKey<Value>(map: Map<string, Value>): void {
  const entries = [...map].sort(([a], [b]) => compareText(a, b));

  map.clear();
  for (const [key, value] of entries) map.set(key, value);
}
