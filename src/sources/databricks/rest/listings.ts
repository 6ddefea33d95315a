import { pMapIterable } from 'p-map';
import { remembered } from '../../../model/collections.js';
import { isKind } from '../../../model/errors.js';
import { createFilter } from '../../../model/filters.js';
import {
  isHiveCatalog,
  type ObjectName,
  type TableName,
  withInstance,
} from '../../../model/names.js';
import type { Note } from '../../../model/notes.js';
import type { Cursor } from '../../../model/reads.js';
import { ServiceFault } from '../../../network/service-fault.js';
import { compareText } from '../../../text/phrases.js';
import type { WorkspaceConfig } from '../config/settings.js';
import { listCatalogs, listSchemas, listTables } from './calls.js';
import { isServerError, type ListCall, type ListPage, type RestClient } from './client.js';
import {
  type NamedEntry,
  namedEntry,
  parseEntries,
  type RestTable,
  tableEntry,
} from './replies.js';

export interface Listed<Entry> {
  entries: Entry[];
  notes: Note[];
}

export interface RestTablePage extends Listed<RestTable> {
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
  readonly #source: WorkspaceConfig;
  readonly #schemas = new Map<string, Promise<Listed<NamedEntry>>>();
  #catalogs: Promise<Listed<NamedEntry>> | undefined;

  constructor(client: RestClient, source: WorkspaceConfig) {
    this.#client = client;
    this.#source = source;
  }

  /** The Hive metastore is left out, since this API may list it but cannot read it. */
  async catalogs(): Promise<Listed<NamedEntry>> {
    this.#catalogs ??= this.#named(listCatalogs(this.#source.rest.pageSize), 'the catalogs');
    const { entries, notes } = await this.#catalogs;

    return { entries: entries.filter(({ name }) => !isHiveCatalog(name)), notes };
  }

  schemas(catalog: string): Promise<Listed<NamedEntry>> {
    const call = { ...listSchemas(catalog, this.#source.rest.pageSize), control: CONTROL };

    return remembered(this.#schemas, catalog, () => this.#named(call, `the schemas of ${catalog}`));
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
    const { pageSize } = this.#source.rest;

    const remaining = (await this.wantedSchemas(catalog)).filter(
      (schema) => schema > last || (schema === last && token),
    );

    const open = async (schema: string): Promise<Opened> => {
      const call = {
        ...listTables({ catalog, schema }, { pageSize, omitsColumns }),
        control: CONTROL,
      };
      const first = await this.#client
        .pageOrFirst(call, schema === last ? token : undefined)
        .catch((error: unknown) => ({ error }));

      return { schema, call, first };
    };

    for await (const opened of pMapIterable(remaining, open, {
      concurrency: this.#client.concurrency,
    })) {
      yield* this.#pagesOf(catalog, opened);
    }
  }

  /** Finds a table's entry in its schema's list. */
  async find({ catalog, schema, table }: TableName): Promise<unknown> {
    const call = listTables({ catalog, schema }, { omitsColumns: true });

    for await (const { entries } of this.#client.pages(call)) {
      const found = entries.find((entry) => namedEntry.safeParse(entry).data?.name === table);
      if (found) return found;
    }

    return undefined;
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
    const { filters } = this.#source.reads;
    const filter = createFilter(filters);

    return (name) => !filter({ ...name, catalog: withInstance(name.catalog, filters.instance) });
  }
}
