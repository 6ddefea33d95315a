import pMap, { pMapIterable } from 'p-map';
import { getOrCreate, groupBy } from '../../../model/collections.js';
import { type ErrorKind, isKind, recover } from '../../../model/errors.js';
import { createFilter } from '../../../model/filters.js';
import {
  isHiveCatalog,
  keyOf,
  type ObjectName,
  type TableName,
  withInstance,
} from '../../../model/names.js';
import type { Note } from '../../../model/notes.js';
import type { Cursor } from '../../../model/reads.js';
import { ServiceFault } from '../../../network/service-fault.js';
import { compareText } from '../../../text/phrases.js';
import type { ReadSettings } from '../config/reads.js';
import type { WorkspaceConfig } from '../config/settings.js';
import { sourceName } from '../map-names.js';
import type { ListPage } from '../rest-lists.js';
import { listCatalogs, listSchemas, listTables } from './calls.js';
import { isServerError, type ListCall, type RestClient } from './client.js';
import {
  type NamedEntry,
  namedEntry,
  parseEntries,
  type RestTable,
  tableEntry,
} from './replies.js';

/** What every read over REST works with. */
export interface RestContext extends WorkspaceConfig {
  client: RestClient;
  listings: Listings;
}

interface Listed<Entry> {
  entries: Entry[];
  notes: Note[];
}

interface RestTablePage extends Listed<RestTable> {
  schema: string;
  cursor: Cursor;
  /** The tables whose entries could not be parsed. */
  skipped: string[];
  /** Why the rest of the schema cannot be listed. */
  problem?: string;
}

interface Opened {
  schema: string;
  call: ListCall;
  first: ListPage | { error: unknown };
}

const CONTROL = listCatalogs();

/** Catalogs, schemas and tables as the API lists them, under the source's own names. */
export class Listings {
  readonly #client: RestClient;
  readonly #reads: ReadSettings;
  readonly #pageSize: number;
  readonly #schemas = new Map<string, Promise<Listed<NamedEntry>>>();
  #catalogs: Promise<Listed<NamedEntry>> | undefined;

  constructor(client: RestClient, { reads, rest }: WorkspaceConfig) {
    this.#client = client;
    this.#reads = reads;
    this.#pageSize = rest.databricks_api_page_size;
  }

  /** The Hive metastore is left out, since this API may list it but cannot read it. */
  async catalogs(): Promise<Listed<NamedEntry>> {
    this.#catalogs ??= this.#named(listCatalogs(this.#pageSize), 'the catalogs');
    const { entries, notes } = await this.#catalogs;

    return { entries: entries.filter(({ name }) => !isHiveCatalog(name)), notes };
  }

  schemas(catalog: string): Promise<Listed<NamedEntry>> {
    const call = { ...listSchemas(catalog, this.#pageSize), control: CONTROL };

    return getOrCreate(this.#schemas, catalog, () =>
      this.#named(call, `the schemas of ${catalog}`),
    );
  }

  async wantedCatalogs(): Promise<NamedEntry[]> {
    const isWanted = this.#wantedFilter();

    return (await this.catalogs()).entries.filter(({ name }) => isWanted({ catalog: name }));
  }

  async wantedSchemas(catalog: string): Promise<string[]> {
    const isWanted = this.#wantedFilter();
    const names = (await this.schemas(catalog)).entries.map(({ name }) => name);

    return names.filter((schema) => isWanted({ catalog, schema }));
  }

  /**
   * The cursor is a schema and a page token, which is empty once the schema is done. A schema's
   * pages must be fetched in order, so only the first pages of several schemas are fetched at once.
   */
  async *tables(
    catalog: string,
    { after, omitsColumns }: { after: Cursor | undefined; omitsColumns: boolean },
  ): AsyncGenerator<RestTablePage> {
    const [last = '', token] = after ?? [];

    const remaining = (await this.wantedSchemas(catalog)).filter(
      (schema) => schema > last || (schema === last && token),
    );

    const open = async (schema: string): Promise<Opened> => {
      const options = { pageSize: this.#pageSize, omitsColumns };
      const call = { ...listTables({ catalog, schema }, options), control: CONTROL };
      const first = await this.#client
        .pageOrFirst(call, schema === last ? token : undefined)
        .catch((error: unknown) => ({ error }));

      return { schema, call, first };
    };

    const { concurrency } = this.#client;

    for await (const opened of pMapIterable(remaining, open, { concurrency })) {
      yield* this.#pagesOf(catalog, opened);
    }
  }

  /**
   * Looks for tables, under their names in the map, in their schemas' lists. A list that fails with
   * one of the `ignored` kinds of error just gives no more entries.
   */
  async find(tables: TableName[], ignored: ErrorKind[]): Promise<Map<TableName, RestTable>> {
    const found = new Map<TableName, RestTable>();

    const searchSchema = async (names: TableName[]): Promise<void> => {
      const schema = sourceName(names[0] as TableName, this.#reads);
      const sought = new Map(names.map((name) => [name.table, name]));

      for await (const { entries } of this.#client.pages(
        listTables(schema, { omitsColumns: true }),
      )) {
        for (const entry of entries.flatMap((each) => tableEntry.safeParse(each).data ?? [])) {
          const name = sought.get(entry.name);
          if (name) found.set(name, entry);
          sought.delete(entry.name);
        }

        if (sought.size === 0) return;
      }
    };

    const { concurrency } = this.#client;
    const bySchema = groupBy(tables, ({ catalog, schema }) => keyOf({ catalog, schema }));
    const ignore = recover(ignored, () => {});

    await pMap(bySchema.values(), (names) => searchSchema(names).catch(ignore), { concurrency });

    return found;
  }

  /** A call about a foreign catalog asks the remote database, whose faults come back as server errors. */
  async isRemoteFault(catalog: string, error: unknown): Promise<boolean> {
    if (!isServerError(error) && !(error instanceof ServiceFault)) return false;

    const entry = (await this.catalogs()).entries.find(({ name }) => name === catalog);

    return entry?.catalog_type === 'FOREIGN_CATALOG';
  }

  async *#pagesOf(catalog: string, { schema, call, first }: Opened): AsyncGenerator<RestTablePage> {
    try {
      if ('error' in first) throw first.error;

      for await (const { entries, next = '' } of this.#client.pages(call, first)) {
        const parsed = parseEntries(tableEntry, entries, `the tables of ${catalog}.${schema}`);

        yield { ...parsed, schema, cursor: [schema, next] };
      }
    } catch (error) {
      if (!isKind(error, 'denied', 'missing')) throw error;

      const { message } = error;

      yield { entries: [], skipped: [], notes: [], schema, cursor: [schema, ''], problem: message };
    }
  }

  /** The service lists in no set order. */
  async #named(call: ListCall, subject: string): Promise<Listed<NamedEntry>> {
    const { entries, notes } = parseEntries(namedEntry, await this.#client.all(call), subject);
    const distinct = new Map(entries.map((entry) => [entry.name, entry]));

    return { entries: [...distinct.values()].sort((a, b) => compareText(a.name, b.name)), notes };
  }

  #wantedFilter(): (name: ObjectName) => boolean {
    const { filters } = this.#reads;
    const filter = createFilter(filters);

    return (name) => !filter({ ...name, catalog: withInstance(name.catalog, filters.instance) });
  }
}
