import { raw } from 'sql-template-tag';
import { z } from 'zod';
import { collect } from '../../model/collections.js';
import { isKind } from '../../model/errors.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { type ObjectName, withInstance, withoutInstance } from '../../model/names.js';
import type { Probe } from '../../model/probe.js';
import type { Cursor, Page, ReadRequest, Slice } from '../../model/reads.js';
import { sortedUnique } from '../../text/phrases.js';
import type { UnityConfig } from './config/reads.js';
import { narrowByName } from './narrowing.js';
import { contextOf, isReadable, type QueryContext, selectAll } from './queries/fragments.js';
import {
  INVENTORY_QUERIES,
  parentCatalogsQuery,
  type QueriedKind,
  type Range,
  tableNamesQuery,
} from './queries/inventory.js';
import { name } from './rows/cells.js';
import { CONTENT_PARSERS } from './rows/inventory.js';
import { toPages } from './rows/pages.js';
import { earlierTable } from './stand-ins.js';
import type { RelationStatuses, Row, SystemTables } from './system-tables.js';

type Request = ReadRequest<QueriedKind>;

const nameParts = z.tuple([name], name);

/** Unity Catalog's inventory, read from `information_schema`. */
export class QueriedInventory {
  readonly #tables: SystemTables;
  readonly #source: UnityConfig;

  constructor(tables: SystemTables, source: UnityConfig) {
    this.#tables = tables;
    this.#source = source;
  }

  async *read(request: Request, after: Cursor | undefined): AsyncGenerator<Page<InventoryRecord>> {
    let cursor = after;

    try {
      for await (const page of this.#query(request, after)) {
        yield page;
        cursor = page.cursor;
      }
    } catch (error) {
      const lacksFullTypes = isKind(error, 'missing') && error.message.includes('full_data_type');
      if (request.kind !== 'tables' || !lacksFullTypes) throw error;

      yield* this.#query({ ...request, probe: withoutFullTypes(request.probe) }, cursor);
    }
  }

  narrow({ kind, slice, probe }: Request): Promise<Slice[]> {
    const context = contextOf(this.#tables, probe);

    return narrowByName(slice, INVENTORY_QUERIES[kind].sortKey.length, async (level, wide) => {
      const range = { slice: this.#inSourceTerms(wide), after: undefined };

      const rows =
        level === 'tables'
          ? await selectAll(context, tableNamesQuery(context, range.slice))
          : (await collect(this.#rows(level, context, range))).flat();

      return rows.map((row) =>
        level === 'catalogs'
          ? this.#toName([String(row.catalog_name)]).catalog
          : String(row.table_name ?? row.schema_name),
      );
    });
  }

  #query(
    { kind, slice, probe }: Request,
    after: Cursor | undefined,
  ): AsyncIterable<Page<InventoryRecord>> {
    const range = { slice: this.#inSourceTerms(slice), after };

    return toPages(this.#rows(kind, contextOf(this.#tables, probe), range), {
      subject: kind,
      sortKey: INVENTORY_QUERIES[kind].sortKey,
      pageSize: this.#source.pageSize,

      parse: (row, key) => {
        const content = CONTENT_PARSERS[kind](row, this.#source.reads);

        return { kind, name: this.#toName(key), content } as InventoryRecord;
      },

      standIns: (key) =>
        kind === 'tables' && nameParts.safeParse(key).success
          ? [earlierTable(this.#toName(key))]
          : [],
    });
  }

  /** A live `information_schema` is slow, and strains a shared limit, unless a scan names its catalog. */
  async *#rows(kind: QueriedKind, context: QueryContext, range: Range): AsyncGenerator<Row[]> {
    const run = (narrowed: Range): AsyncIterable<Row[]> =>
      this.#tables.query(INVENTORY_QUERIES[kind].build(context, narrowed), context.relations);

    if (!this.#tables.isLive) return yield* run(range);

    if (kind === 'catalogs') {
      if (isReadable(context, 'catalogs')) return yield* run(range);

      const [last = ''] = range.after ?? [];
      const names = (await this.#catalogNames(context)).filter((catalog) => catalog > last);

      return yield names.map((catalog_name) => ({ catalog_name }));
    }

    for (const slice of await this.#byCatalog(context, range)) {
      const parentCatalogs =
        kind === 'keys' ? await this.#parentCatalogs(context, slice) : undefined;

      yield* run({ slice, after: range.after, parentCatalogs });
    }
  }

  async #byCatalog(context: QueryContext, { slice, after }: Range): Promise<Slice[]> {
    if (slice.catalog !== undefined) return [slice];

    const [current = ''] = after ?? [];

    return (await this.#catalogNames(context))
      .filter((catalog) => catalog >= current)
      .map((catalog) => ({ catalog }));
  }

  async #catalogNames(context: QueryContext): Promise<string[]> {
    const query = isReadable(context, 'catalogs')
      ? raw(`SELECT catalog_name FROM ${this.#tables.nameOf('catalogs')}`)
      : raw('SHOW CATALOGS');

    const rows = await selectAll(context, query);

    return sortedUnique(rows.map((row) => String(Object.values(row)[0])));
  }

  async #parentCatalogs(context: QueryContext, slice: Slice): Promise<string[]> {
    const rows = await selectAll(context, parentCatalogsQuery(context, slice));

    return rows.map((row) => String(row.catalog_name));
  }

  #inSourceTerms(slice: Slice): Slice {
    const { instance } = this.#source.reads.filters;

    return { ...slice, catalog: slice.catalog && withoutInstance(slice.catalog, instance) };
  }

  #toName(key: Cursor): ObjectName {
    const [catalog, schema, table] = nameParts.parse(key);

    return { catalog: withInstance(catalog, this.#source.reads.filters.instance), schema, table };
  }
}

/**
 * A foreign catalog can lack `full_data_type` although the probe found it. `data_type` is then
 * used.
 */
function withoutFullTypes(probe: Probe): Probe {
  const relations = probe.memo as RelationStatuses;
  const lacks = relations.columns?.state === 'readable' ? relations.columns.lacks : [];

  return {
    ...probe,
    memo: { ...relations, columns: { ...relations.columns, lacks: [...lacks, 'full_data_type'] } },
  };
}
