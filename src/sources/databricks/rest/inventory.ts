import { chunk } from 'es-toolkit/array';
import { LakemapError, messageOf } from '../../../model/errors.js';
import { createFilter } from '../../../model/filters.js';
import type { InventoryKind, InventoryRecord } from '../../../model/inventory.js';
import { withInstance, withoutInstance } from '../../../model/names.js';
import { countedWarning } from '../../../model/notes.js';
import { isOverRest } from '../../../model/probe.js';
import type { Cursor, InventoryRequest, Page } from '../../../model/reads.js';
import { METRIC_VIEW_TYPE } from '../../../model/table-types.js';
import { type DetailKind, readDetails } from './details.js';
import { LISTED_KINDS, type ListedKind, recordsParser } from './listed-records.js';
import type { RestContext } from './listings.js';
import { withRemovalsConfirmed } from './removals.js';
import { toDescription } from './replies.js';

type Pages = AsyncGenerator<Page<InventoryRecord>>;

const SCHEMAS_PER_PAGE = 100;

const BROWSE_ONLY =
  'that the reader can only browse, which hides storage paths, view text and statistics. Any that an earlier run read are kept. `lakemap doctor` prints what to ask for.';

/** Unity Catalog's inventory, read over REST. */
export class RestInventory {
  readonly #rest: RestContext;
  /** The catalogs whose tables this reader has listed to the end. */
  readonly #fullyListed = new Set<string>();

  constructor(rest: RestContext) {
    this.#rest = rest;
  }

  /** A foreign database that is down loses only its catalog. Any other outage fails the run. */
  async *read(request: InventoryRequest, after: Cursor | undefined): Pages {
    try {
      yield* withRemovalsConfirmed(this.#read(request, after), request, after, this.#rest);
    } catch (error) {
      const { catalog } = request.slice;
      const isRemote =
        catalog && (await this.#rest.listings.isRemoteFault(this.#ownName(catalog), error));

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
    const { listings, reads } = this.#rest;

    if (kind === 'catalog_grants') return readDetails(this.#rest, kind, [{ catalog }]);
    if (kind !== 'catalogs' && kind !== 'schemas') return { items: [] };

    const { entries, notes } =
      kind === 'catalogs'
        ? await listings.catalogs()
        : await listings.schemas(this.#ownName(catalog));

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

  /** One listing of the tables also gives the later kinds, whose own reads then do nothing. */
  async *#listed(request: InventoryRequest, kind: ListedKind, after: Cursor | undefined): Pages {
    const { listings, reads } = this.#rest;
    const { catalog = '' } = request.slice;
    if (this.#fullyListed.has(catalog)) return;

    const laterKinds = LISTED_KINDS.slice(LISTED_KINDS.indexOf(kind));
    const kinds = laterKinds.filter((each) => isOverRest(request.probe, each));
    const omitsColumns = kinds.every((each) => each === 'views' || each === 'table_properties');
    const toRecords = recordsParser(kinds, reads);
    const filter = createFilter(reads.filters);

    for await (const page of listings.tables(this.#ownName(catalog), { after, omitsColumns })) {
      const { schema, entries, skipped, problem, cursor, notes } = page;

      const browsed = entries.filter(
        ({ name: table, browse_only, table_type }) =>
          browse_only && !filter({ catalog, schema, table }, table_type ?? undefined),
      );
      if (kind === 'tables' && browsed.length > 0) {
        notes.push(countedWarning('browse_only', browsed.length, 'table', BROWSE_ONLY));
      }

      yield {
        items: [
          ...entries.flatMap((entry) => toRecords({ catalog, schema, table: entry.name }, entry)),
          ...skipped.flatMap((table) => toRecords({ catalog, schema, table })),
        ],
        missed: problem === undefined ? undefined : { schema, features: kinds, problem },
        cursor,
        notes,
      };
    }

    this.#fullyListed.add(catalog);
  }

  async *#ofEachTable(
    request: InventoryRequest,
    kind: DetailKind,
    after: Cursor | undefined,
  ): Pages {
    const filter = createFilter(this.#rest.reads.filters);

    for await (const { items, cursor } of request.storedTables?.(after) ?? []) {
      const names = items
        .filter(({ name, type }) => !filter(name, type) && (kind !== 'keys' || canHaveKeys(type)))
        .map(({ name }) => name);

      yield { ...(await readDetails(this.#rest, kind, names)), cursor };
    }
  }

  async *#schemaGrants(catalog: string, after: Cursor | undefined): Pages {
    const schemas = await this.#rest.listings.wantedSchemas(this.#ownName(catalog));
    const remaining = schemas.filter((schema) => schema > (after?.[0] ?? ''));

    for (const batch of chunk(remaining, SCHEMAS_PER_PAGE)) {
      const names = batch.map((schema) => ({ catalog, schema }));

      yield { ...(await readDetails(this.#rest, 'schema_grants', names)), cursor: batch.slice(-1) };
    }
  }

  #ownName(catalog: string): string {
    return withoutInstance(catalog, this.#rest.reads.filters.instance);
  }
}

function canHaveKeys(type: string): boolean {
  return type !== 'VIEW' && type !== METRIC_VIEW_TYPE;
}
