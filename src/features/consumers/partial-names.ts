import { appendTo, getOrCreate } from '../../model/collections.js';
import { ANY_NAME } from '../../model/consumers.js';
import { keyOf, parseTableName, type TableName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { listTableNames } from '../inventory/store/records.js';

// The query history does not record a session's default catalog and schema. So a use of `crm.leads`
// is stored under `*.crm.leads`, and matched with the tables only when it is asked for.

/** The keys under which statements that name only part of a table's name are stored. */
export function partialKeysOf(key: string): string[] {
  const name = parseTableName(key);

  return name ? partialKeys(name) : [];
}

export function isPartialKey(key: string): boolean {
  return key.startsWith(`${ANY_NAME}.`);
}

export class PartialNames {
  readonly #view: View;
  readonly #bySource = new Map<string, Promise<Map<string, string[]>>>();

  constructor(view: View) {
    this.#view = view;
  }

  /**
   * The source's tables that a partial key can mean. It is sure only of a schema and a name that one
   * table has, since a bare name may have been a temporary view's.
   */
  async meaningsOf(source: string, key: string): Promise<{ keys: string[]; isSure: boolean }> {
    const keys =
      (await getOrCreate(this.#bySource, source, () => this.#index(source))).get(key) ?? [];

    return { keys, isSure: keys.length === 1 && parseTableName(key)?.schema !== ANY_NAME };
  }

  async #index(source: string): Promise<Map<string, string[]>> {
    const index = new Map<string, string[]>();

    for await (const { items } of listTableNames(this.#view, { source })) {
      for (const { key, name } of items)
        for (const partial of partialKeys(name)) appendTo(index, partial, key);
    }

    return index;
  }
}

function partialKeys({ schema, table }: TableName): string[] {
  return [schema, ANY_NAME].map((each) => keyOf({ catalog: ANY_NAME, schema: each, table }));
}
