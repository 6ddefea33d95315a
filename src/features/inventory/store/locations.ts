import { mapValues } from 'es-toolkit/map';
import { groupBy } from '../../../model/collections.js';
import type { Cursor, Page } from '../../../model/reads.js';
import { UNKNOWN_TABLE_TYPE } from '../../../model/table-types.js';
import { pagesOf, whereIn } from '../../../store/batches.js';
import type { Tables, View } from '../../../store/schema.js';
import { visible } from '../../../store/visible.js';

export interface TableAtLocation {
  source: string;
  key: string;
  fullName: string;
  type: string;
  /** The filters leave this table out of the inventory. Only its location is known. */
  excluded: boolean;
}

const PAGE_SIZE = 1000;
const COLUMNS = ['location', 'source', 'kind', 'key', 'full_name', 'table_type'] as const;

/** The tables stored at exactly these normalised locations, in the order of their keys. */
export async function readTablesAt(
  view: View,
  locations: Iterable<string>,
): Promise<Map<string, TableAtLocation[]>> {
  const tables = visible(view, 'inventory').select(COLUMNS).orderBy('location').orderBy('key');
  const rows = await whereIn(tables, 'location', locations);
  const byLocation = groupBy(rows, (row) => row.location ?? '');

  return mapValues(byLocation, (group) => group.map(toTableAtLocation));
}

/** The first tables that are stored below a normalised location, in the order of their paths. */
export async function readTablesUnder(
  view: View,
  location: string,
  most: number,
): Promise<TableAtLocation[]> {
  const rows = await visible(view, 'inventory')
    .select(COLUMNS)
    // "0" is the character after "/".
    .where('location', '>', `${location}/`)
    .where('location', '<', `${location}0`)
    // An equality on the kind would draw SQLite away from the index of locations.
    .where('kind', '!=', 'excluded_locations')
    .orderBy('location')
    .orderBy('key')
    .limit(most)
    .execute();

  return rows.map(toTableAtLocation);
}

/** Every location that holds a table, with its tables. */
export async function* listLocations(
  view: View,
  [after = '']: Cursor = [],
): AsyncGenerator<Page<[string, TableAtLocation[]]>> {
  const distinct = visible(view, 'inventory')
    .select('location')
    .distinct()
    .$castTo<{ location: string }>();

  for await (const { rows, last } of pagesOf(distinct, { location: after }, PAGE_SIZE)) {
    const locations = rows.map((row) => row.location);

    yield { items: [...(await readTablesAt(view, locations))], cursor: [last.location] };
  }
}

function toTableAtLocation(
  row: Pick<Tables['inventory'], (typeof COLUMNS)[number]>,
): TableAtLocation {
  return {
    source: row.source,
    key: row.key,
    fullName: row.full_name,
    type: row.table_type ?? UNKNOWN_TABLE_TYPE,
    excluded: row.kind === 'excluded_locations',
  };
}
