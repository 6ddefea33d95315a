import { appendTo } from '../../../model/collections.js';
import {
  isHiveCatalog,
  keyOf,
  meansHive,
  parseGlueCatalog,
  parseTableName,
  type TableName,
} from '../../../model/names.js';
import type { View } from '../../../store/schema.js';
import { recordsOf } from '../../inventory/store/records.js';

/** Some parts of a name, in lower case. */
export type PartialName = Partial<TableName>;

/** Finds the map's tables, and those that a script adds, by any parts of their names. */
export class TablesByName {
  readonly #keys = new Set<string>();
  readonly #bySchema = new Map<string, TableName[]>();
  readonly #byTable = new Map<string, TableName[]>();
  readonly #bySchemaAndTable = new Map<string, TableName[]>();

  static async read(view: View): Promise<TablesByName> {
    const index = new TablesByName();

    for (const { key } of await recordsOf(view, 'tables').select('key').orderBy('key').execute())
      index.add(key);

    return index;
  }

  /** Ignores a key that is not a full name. */
  add(key: string): void {
    const name = this.#keys.has(key) ? undefined : parseTableName(key);
    if (name === undefined) return;

    this.#keys.add(key);
    appendTo(this.#bySchema, name.schema, name);
    appendTo(this.#byTable, name.table, name);
    appendTo(this.#bySchemaAndTable, `${name.schema}\0${name.table}`, name);
  }

  /** If the catalog's name fits several of the map's catalogs, `preferred` chooses among them. */
  find({ catalog, schema, table }: PartialName, preferred?: string): TableName[] {
    if (catalog && schema && table && this.#keys.has(keyOf({ catalog, schema, table })))
      return [{ catalog, schema, table }];

    const named = this.#named(schema, table);
    if (catalog === undefined) return named;

    const fitting = named.filter((name) => canMean(catalog, name.catalog));
    const choices = [catalog, preferred].map((best) =>
      fitting.filter((name) => name.catalog === best),
    );

    return choices.find((names) => names.length > 0) ?? fitting;
  }

  #named(schema: string | undefined, table: string | undefined): TableName[] {
    if (schema && table) return this.#bySchemaAndTable.get(`${schema}\0${table}`) ?? [];
    if (table) return this.#byTable.get(table) ?? [];
    if (schema) return this.#bySchema.get(schema) ?? [];

    return [...this.#bySchema.values()].flat();
  }
}

/** The map prefixes a catalog with its platform instance, and has its own names for Hive and Glue. */
function canMean(written: string, catalog: string): boolean {
  if (catalog === written || catalog.endsWith(`:${written}`)) return true;
  if (parseGlueCatalog(catalog)) return written === 'awsdatacatalog' || written === 'spark_catalog';

  return meansHive(written) && isHiveCatalog(catalog);
}
