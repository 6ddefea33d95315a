import type { Selectable } from 'kysely';
import { groupBy } from '../../../model/collections.js';
import { UNKNOWN_TABLE_TYPE } from '../../../model/inventory.js';
import { inBatches, walk } from '../../../store/batches.js';
import type { Tables, View } from '../../../store/schema.js';
import { visibleAt } from '../../../store/versions.js';

export interface TableAtLocation {
  source: string;
  key: string;
  fullName: string;
  type: string;
  /** The filters leave this table out of the inventory. Only its location is known. */
  excluded: boolean;
}

const PAGE_SIZE = 1000;

/** The tables stored at exactly these normalised locations, in the order of their keys. */
export async function readTablesAt(
  { db, run }: View,
  locations: Iterable<string>,
): Promise<Map<string, TableAtLocation[]>> {
  const rows = await inBatches(locations, (batch) =>
    db
      .selectFrom('inventory')
      .select(['location', 'source', 'kind', 'key', 'full_name', 'table_type'])
      .where('location', 'in', batch)
      .where(visibleAt(run))
      .orderBy('location')
      .orderBy('key')
      .execute(),
  );

  const byLocation = groupBy(rows, (row) => row.location ?? '');

  return new Map(
    [...byLocation].map(([location, group]) => [location, group.map(toTableAtLocation)]),
  );
}

/** The first tables that are stored below a normalised location, in the order of their paths. */
export async function readTablesUnder(
  { db, run }: View,
  location: string,
  most: number,
): Promise<TableAtLocation[]> {
  const rows = await db
    .selectFrom('inventory')
    .select(['source', 'kind', 'key', 'full_name', 'table_type'])
    // "0" is the character after "/".
    .where('location', '>', `${location}/`)
    .where('location', '<', `${location}0`)
    // An equality on the kind would draw SQLite away from the index of locations.
    .where('kind', '!=', 'excluded_locations')
    .where(visibleAt(run))
    .orderBy('location')
    .orderBy('key')
    .limit(most)
    .execute();

  return rows.map(toTableAtLocation);
}

/** Every location that holds a table, with its tables. */
export async function* listLocations(
  view: View,
  after = '',
): AsyncGenerator<{ tenants: Map<string, TableAtLocation[]>; last: string }> {
  const fetchAfter = (location: string): Promise<{ location: string }[]> =>
    view.db
      .selectFrom('inventory')
      .select('location')
      .distinct()
      .where('location', '>', location)
      .where(visibleAt(view.run))
      .orderBy('location')
      .limit(PAGE_SIZE)
      .$castTo<{ location: string }>()
      .execute();

  for await (const { rows, position } of walk(after, fetchAfter, (row) => row.location)) {
    const locations = rows.map((row) => row.location);

    yield { tenants: await readTablesAt(view, locations), last: position };
  }
}

type LocatedRow = Pick<
  Selectable<Tables['inventory']>,
  'source' | 'kind' | 'key' | 'full_name' | 'table_type'
>;

function toTableAtLocation(row: LocatedRow): TableAtLocation {
  return {
    source: row.source,
    key: row.key,
    fullName: row.full_name,
    type: row.table_type ?? UNKNOWN_TABLE_TYPE,
    excluded: row.kind === 'excluded_locations',
  };
}
