import { raw } from 'sql-template-tag';
import { z } from 'zod';
import { collect } from '../../model/collections.js';
import { isKind } from '../../model/errors.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { type ObjectName, withInstance, withoutInstance } from '../../model/names.js';
import type { Cursor, Page, Slice } from '../../model/reads.js';
import { sortedUnique } from '../../text/phrases.js';
import type { UnityConfig } from './config/reads.js';
import { earlierTable } from './incomplete-records.js';
import { narrowByName } from './narrowing.js';
import { isReadable, type QueryContext, selectAll } from './queries/fragments.js';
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
import type { RelationStatuses, Row } from './system-tables.js';

type Context = QueryContext & UnityConfig;

const nameParts = z.tuple([name], name);

/** Reads one kind of Unity Catalog's inventory from `information_schema`. */
export async function* queryInventory(
  context: Context,
  kind: QueriedKind,
  range: Range,
): AsyncGenerator<Page<InventoryRecord>> {
  const slice = inSourceTerms(range.slice, context);
  let { after } = range;

  try {
    for await (const page of pagesOf(context, kind, { slice, after })) {
      yield page;
      after = page.cursor;
    }
  } catch (error) {
    const lacksFullTypes = isKind(error, 'missing') && error.message.includes('full_data_type');
    if (kind !== 'tables' || !lacksFullTypes) throw error;

    const relations = withoutFullTypes(context.relations);

    yield* pagesOf({ ...context, relations }, kind, { slice, after });
  }
}

export function narrowInventory(
  context: Context,
  kind: QueriedKind,
  wide: Slice,
): Promise<Slice[]> {
  const slice = inSourceTerms(wide, context);

  return narrowByName(wide, INVENTORY_QUERIES[kind].sortKey.length, async (level) => {
    const rows =
      level === 'tables'
        ? await selectAll(context, tableNamesQuery(context, slice))
        : (await collect(rowsOf(context, level, { slice }))).flat();

    return rows.map((row) =>
      level === 'catalogs'
        ? toName([String(row.catalog_name)], context).catalog
        : String(row.table_name ?? row.schema_name),
    );
  });
}

function pagesOf(
  context: Context,
  kind: QueriedKind,
  range: Range,
): AsyncIterable<Page<InventoryRecord>> {
  return toPages(rowsOf(context, kind, range), {
    subject: kind,
    sortKey: INVENTORY_QUERIES[kind].sortKey,
    pageSize: context.pageSize,

    parse: (row, key) => {
      const content = CONTENT_PARSERS[kind](row, context.reads);

      return { kind, name: toName(key, context), content } as InventoryRecord;
    },

    whenUnreadable: (key) =>
      kind === 'tables' && nameParts.safeParse(key).success
        ? [earlierTable(toName(key, context))]
        : [],
  });
}

/** A live `information_schema` is slow, and strains a shared limit, unless a scan names its catalog. */
async function* rowsOf(context: Context, kind: QueriedKind, range: Range): AsyncGenerator<Row[]> {
  const run = (narrowed: Range): AsyncIterable<Row[]> =>
    context.tables.query(INVENTORY_QUERIES[kind].build(context, narrowed), context.relations);

  if (!context.tables.isLive) return yield* run(range);

  const { after } = range;
  const [last = ''] = after ?? [];

  if (kind === 'catalogs') {
    if (isReadable(context, 'catalogs')) return yield* run(range);

    const names = (await catalogNames(context)).filter((catalog) => catalog > last);

    return yield names.map((catalog_name) => ({ catalog_name }));
  }

  const slices =
    range.slice.catalog === undefined
      ? (await catalogNames(context)).flatMap((catalog) => (catalog >= last ? { catalog } : []))
      : [range.slice];

  for (const slice of slices) {
    const parents =
      kind === 'keys' ? await selectAll(context, parentCatalogsQuery(context, slice)) : undefined;

    yield* run({ slice, after, parentCatalogs: parents?.map((row) => String(row.catalog_name)) });
  }
}

async function catalogNames(context: QueryContext): Promise<string[]> {
  const query = isReadable(context, 'catalogs')
    ? `SELECT catalog_name FROM ${context.tables.nameOf('catalogs')}`
    : 'SHOW CATALOGS';
  const rows = await selectAll(context, raw(query));

  return sortedUnique(rows.map((row) => String(Object.values(row)[0])));
}

function inSourceTerms(slice: Slice, { reads }: Context): Slice {
  return {
    ...slice,
    catalog: slice.catalog && withoutInstance(slice.catalog, reads.filters.instance),
  };
}

function toName(key: Cursor, { reads }: Context): ObjectName {
  const [catalog, schema, table] = nameParts.parse(key);

  return { catalog: withInstance(catalog, reads.filters.instance), schema, table };
}

/** A foreign catalog can lack `full_data_type` though the probe found it. `data_type` is then read. */
function withoutFullTypes(relations: RelationStatuses): RelationStatuses {
  const { columns } = relations;
  if (columns?.state !== 'readable') return relations;

  return { ...relations, columns: { ...columns, lacks: [...columns.lacks, 'full_data_type'] } };
}
