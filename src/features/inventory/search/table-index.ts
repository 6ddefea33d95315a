import { remembered } from '../../../model/collections.js';
import { fullName, keyOf, type ObjectName, parseTableName } from '../../../model/names.js';
import type { TableEntry } from '../../../server/contract.js';
import type { View } from '../../../store/schema.js';
import { takeTurn } from '../../../store/take-turn.js';
import { compareText } from '../../../text/phrases.js';
import { listRecords } from '../store/records.js';
import { listTables } from '../store/tables.js';
import { NameList } from './name-list.js';

interface Described {
  name: string;
  owner: string | null;
  comment: string | null;
}

export interface IndexedSchema extends Described {
  catalog: string;
  fullName: string;
  tables: TableEntry[];
}

export interface IndexedCatalog extends Described {
  /** By key, in order. */
  schemas: Map<string, IndexedSchema>;
  tableCount: number;
  columnCount: number;
}

/** The names of all that one run left, as a tree and as a list to search. */
export class TableIndex {
  /** Both are in the order of their keys. */
  readonly tables: TableEntry[] = [];
  readonly catalogs = new Map<string, IndexedCatalog>();
  #names = new NameList([]);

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

    for (const map of [
      index.catalogs,
      ...[...index.catalogs.values()].map(({ schemas }) => schemas),
    ]) {
      sortByKey<unknown>(map);
    }

    index.#names = new NameList(index.tables.map((table) => table.full_name));

    return index;
  }

  /** The places in `tables` of those whose names hold the text. */
  search(text: string): number[] {
    return ([] as number[]).concat(...this.#names.find(text));
  }

  findCatalog(catalog: string): IndexedCatalog | undefined {
    return this.catalogs.get(keyOf({ catalog }));
  }

  /** Those of one catalog or of all, with one name or any. */
  findSchemas(catalog?: string, schema?: string): IndexedSchema[] {
    const catalogs =
      catalog === undefined ? [...this.catalogs.values()] : [this.findCatalog(catalog)];

    return catalogs.flatMap((each) => {
      if (each === undefined) return [];

      return schema === undefined
        ? [...each.schemas.values()]
        : (each.schemas.get(schema.toLowerCase()) ?? []);
    });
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
    return remembered(this.catalogs, keyOf({ catalog }), () => ({
      name: catalog,
      owner: null,
      comment: null,
      schemas: new Map(),
      tableCount: 0,
      columnCount: 0,
    }));
  }

  #schema({ catalog, schema = '' }: ObjectName): IndexedSchema {
    return remembered(this.#catalog({ catalog }).schemas, schema.toLowerCase(), () => ({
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
