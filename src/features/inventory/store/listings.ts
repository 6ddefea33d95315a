import { chunk } from 'es-toolkit/array';
import { before } from '../../../engine/runs.js';
import type { InventoryKind, InventoryRecord } from '../../../model/inventory.js';
import { keyOf } from '../../../model/names.js';
import type { View } from '../../../store/schema.js';
import { seenIds } from '../../../store/versions.js';
import { visible, visibleAt } from '../../../store/visible.js';
import { inventoryOf } from './put-records.js';
import { readRecords, type StoredRecord } from './records.js';

// Compares what a source has listed in this run with what it listed in earlier runs.

const RECORDS_PER_PAGE = 200;

export interface CatalogListing {
  /** The catalogs that the source listed in this run. */
  listed: string[];
  /** The catalogs that it listed only in earlier runs. */
  unlisted: string[];
}

export async function readCatalogListing(view: View, source: string): Promise<CatalogListing> {
  const seen = await seenIds(view, inventoryOf(source, 'catalogs'));

  const rows = await view.db
    .selectFrom('inventory')
    .select(['id', 'opened_run', 'body'])
    .where((row) => row.and({ kind: 'catalogs', source }))
    .where((row) => row.or([row('closed_run', 'is', null), row('closed_run', '=', view.run)]))
    .orderBy('key')
    .execute();

  const listing = { listed: new Set<string>(), unlisted: new Set<string>() };

  for (const { id, opened_run, body } of rows) {
    const { name } = JSON.parse(body) as StoredRecord<'catalogs'>;
    const isListed = opened_run === view.run || seen.has(id);

    listing[isListed ? 'listed' : 'unlisted'].add(name.catalog);
  }

  return { listed: [...listing.listed], unlisted: [...listing.unlisted] };
}

export interface ListedDatabase extends Pick<StoredRecord<'schemas'>, 'content'> {
  name: string;
  /** It is new or has changed since the last run. */
  isNew: boolean;
}

/** The databases of a Glue catalog that were listed in this run, in the order of their keys. */
export async function readListedDatabases(
  view: View,
  source: string,
  catalog: string,
): Promise<ListedDatabase[]> {
  const seen = await seenIds(view, inventoryOf(source, 'schemas', catalog));

  const rows = await visible(view, 'inventory')
    .select(['id', 'opened_run', 'body'])
    .where((row) => row.and({ scope: keyOf({ catalog }), source, kind: 'schemas' }))
    .orderBy('key')
    .execute();

  return rows
    .filter(({ id, opened_run }) => opened_run === view.run || seen.has(id))
    .map(({ opened_run, body }) => {
      const { name, content } = JSON.parse(body) as StoredRecord<'schemas'>;

      return { name: name.schema ?? '', content, isNew: opened_run === view.run };
    });
}

export interface EarlierTable {
  fullName: string;
  type: string | null;
  /** This run has not seen it, or has seen it with no columns although it had some. */
  isLost: boolean;
}

/** The tables that a catalog had before this run. */
export async function readEarlierTables(
  view: View,
  source: string,
  catalog: string,
): Promise<EarlierTable[]> {
  const seen = await seenIds(view, inventoryOf(source, 'tables', catalog));

  const tables = view.db
    .selectFrom('inventory')
    .select(['id', 'full_name', 'table_type', 'column_count'])
    .where((row) => row.and({ scope: keyOf({ catalog }), source, kind: 'tables' }));

  const earlier = await tables.where(visibleAt(before(view).run)).execute();
  const emptied = await tables
    .where((row) => row.and({ opened_run: view.run, column_count: 0 }))
    .execute();
  const withoutColumns = new Set(emptied.map((row) => row.full_name));

  return earlier.map((row) => ({
    fullName: row.full_name,
    type: row.table_type,
    isLost: !seen.has(row.id) || (row.column_count !== 0 && withoutColumns.has(row.full_name)),
  }));
}

/** The keys of the earlier records that this run has not put again. */
export async function readUnseenKeys(
  view: View,
  source: string,
  kind: InventoryKind,
  catalog: string | undefined,
): Promise<string[]> {
  const seen = await seenIds(view, inventoryOf(source, kind, catalog));

  const rows = await visible(before(view), 'inventory')
    .select(['id', 'key'])
    .where((row) => row.and({ scope: catalog && keyOf({ catalog }), source, kind }))
    .where('closed_run', 'is', null)
    .execute();

  return rows.filter(({ id }) => !seen.has(id)).map(({ key }) => key);
}

/** The earlier records that this run has not put again, a page at a time. */
export async function* listUnseen(
  view: View,
  source: string,
  kind: InventoryKind,
  catalog: string | undefined,
): AsyncGenerator<InventoryRecord[]> {
  for (const keys of chunk(await readUnseenKeys(view, source, kind, catalog), RECORDS_PER_PAGE)) {
    yield [...(await readRecords(view, kind, keys)).values()]
      .flat()
      .filter((record) => record.source === source)
      .map(({ name, content }) => ({ kind, name, content }) as InventoryRecord);
  }
}
