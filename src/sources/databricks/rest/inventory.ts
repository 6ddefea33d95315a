import { chunk } from 'es-toolkit/array';
import { LakemapError, messageOf } from '../../../model/errors.js';
import { createFilter } from '../../../model/filters.js';
import {
  type InventoryKind,
  type InventoryRecord,
  METRIC_VIEW_TYPE,
} from '../../../model/inventory.js';
import { withInstance, withoutInstance } from '../../../model/names.js';
import { countedWarning, type Note } from '../../../model/notes.js';
import { isOverRest } from '../../../model/probe.js';
import type { Cursor, InventoryRequest, Page } from '../../../model/reads.js';
import type { WorkspaceConfig } from '../config/settings.js';
import type { RestClient } from './client.js';
import { type DetailKind, readDetails } from './details.js';
import { LISTED_KINDS, type ListedKind, ListedRecords } from './listed-records.js';
import type { Listings } from './listings.js';
import { withRemovalsConfirmed } from './removals.js';
import { toDescription } from './replies.js';

type Pages = AsyncGenerator<Page<InventoryRecord>>;

const SCHEMAS_PER_PAGE = 100;

/** Unity Catalog's inventory, read over REST. */
export class RestInventory {
  readonly #client: RestClient;
  readonly #listings: Listings;
  readonly #source: WorkspaceConfig;
  /** The catalogs whose tables this reader has listed to the end. */
  readonly #fullyListed = new Set<string>();

  constructor(client: RestClient, listings: Listings, source: WorkspaceConfig) {
    this.#client = client;
    this.#listings = listings;
    this.#source = source;
  }

  /** A foreign database that is down loses only its catalog. Any other outage fails the run. */
  async *read(request: InventoryRequest, after: Cursor | undefined): Pages {
    try {
      yield* withRemovalsConfirmed(this.#read(request, after), request, after, {
        client: this.#client,
        reads: this.#source.reads,
      });
    } catch (error) {
      const { catalog } = request.slice;
      const isRemote =
        catalog && (await this.#listings.isRemoteFault(this.#ownName(catalog), error));

      throw isRemote
        ? new LakemapError('missing', `${messageOf(error)} Check its connection.`)
        : error;
    }
  }

  async *#read(request: InventoryRequest, after: Cursor | undefined): Pages {
    const { kind } = request;
    const catalog = request.slice.catalog ?? '';

    switch (kind) {
      case 'tables':
      case 'views':
      case 'profiles':
      case 'table_properties':
        return yield* this.#listed(request, kind, after);
      case 'keys':
      case 'table_grants':
        return yield* this.#ofEachTable(request, kind, after);
      case 'schema_grants':
        return yield* this.#schemaGrants(catalog, after);
      default:
        if (after === undefined) yield { ...(await this.#singlePage(kind, catalog)), cursor: [''] };
    }
  }

  async #singlePage(
    kind: InventoryKind,
    catalog: string,
  ): Promise<Omit<Page<InventoryRecord>, 'cursor'>> {
    const { reads } = this.#source;

    if (kind === 'catalog_grants') {
      return readDetails(this.#client, { kind, names: [{ catalog }], reads });
    }
    if (kind !== 'catalogs' && kind !== 'schemas') return { items: [] };

    const { entries, notes } = await (kind === 'catalogs'
      ? this.#listings.catalogs()
      : this.#listings.schemas(this.#ownName(catalog)));

    const items = entries.map((entry) => ({
      kind,
      name:
        kind === 'catalogs'
          ? { catalog: withInstance(entry.name, reads.filters.instance) }
          : { catalog, schema: entry.name },
      content: toDescription(entry, reads),
    }));

    return { items, notes };
  }

  /**
   * One listing of the tables also gives the later kinds, whose own reads then have nothing to do.
   */
  async *#listed(
    { slice: { catalog = '' }, probe }: InventoryRequest,
    kind: ListedKind,
    after: Cursor | undefined,
  ): Pages {
    if (this.#fullyListed.has(catalog)) return;

    const kinds = LISTED_KINDS.slice(LISTED_KINDS.indexOf(kind)).filter((each) =>
      isOverRest(probe, each),
    );
    const omitsColumns = kinds.every((each) => each === 'views' || each === 'table_properties');
    const records = new ListedRecords(kinds, this.#source.reads);
    const filter = createFilter(this.#source.reads.filters);

    for await (const page of this.#listings.tables(this.#ownName(catalog), {
      after,
      omitsColumns,
    })) {
      const { schema, entries, skipped, problem, cursor, notes } = page;

      const browsed = entries.filter(
        ({ name: table, browse_only, table_type }) =>
          browse_only && !filter({ catalog, schema, table }, table_type ?? undefined),
      );

      yield {
        items: [
          ...entries.flatMap((entry) => records.of({ catalog, schema, table: entry.name }, entry)),
          ...skipped.flatMap((table) => records.ofSkipped({ catalog, schema, table })),
        ],
        missed: problem === undefined ? undefined : { schema, features: kinds, problem },
        cursor,
        notes: kind === 'tables' ? [...notes, ...browseOnlyWarnings(browsed.length)] : notes,
      };
    }

    this.#fullyListed.add(catalog);
  }

  async *#ofEachTable(
    { storedTables }: InventoryRequest,
    kind: DetailKind,
    after: Cursor | undefined,
  ): Pages {
    const { reads } = this.#source;
    const filter = createFilter(reads.filters);

    for await (const { items, cursor } of storedTables?.(after) ?? []) {
      const names = items
        .filter(({ name, type }) => !filter(name, type) && (kind !== 'keys' || canHaveKeys(type)))
        .map(({ name }) => name);

      yield { ...(await readDetails(this.#client, { kind, names, reads })), cursor };
    }
  }

  async *#schemaGrants(catalog: string, after: Cursor | undefined): Pages {
    const schemas = await this.#listings.wantedSchemas(this.#ownName(catalog));
    const remaining = schemas.filter((schema) => schema > (after?.[0] ?? ''));

    for (const batch of chunk(remaining, SCHEMAS_PER_PAGE)) {
      const details = await readDetails(this.#client, {
        kind: 'schema_grants',
        names: batch.map((schema) => ({ catalog, schema })),
        reads: this.#source.reads,
      });

      yield { ...details, cursor: batch.slice(-1) };
    }
  }

  #ownName(catalog: string): string {
    return withoutInstance(catalog, this.#source.reads.filters.instance);
  }
}

function browseOnlyWarnings(count: number): Note[] {
  const message =
    'that the reader can only browse, which hides storage paths, view text and statistics. Any that an earlier run read are kept. `lakemap doctor` prints what to ask for.';

  return count === 0 ? [] : [countedWarning('browse_only', count, 'table', message)];
}

function canHaveKeys(type: string): boolean {
  return type !== 'VIEW' && type !== METRIC_VIEW_TYPE;
}
