import { appendTo, getOrCreate, groupBy } from '../../../model/collections.js';
import { DisjointSets } from '../../../model/disjoint-sets.js';
import { isHiveCatalog, parseGlueCatalog } from '../../../model/names.js';
import type { IndexedTable } from '../weighted/table-classes.js';

/** The share of the larger place's tables that the other must have too. */
const LEAST_SHARE = 0.5;
const FEWEST_SHARED = 2;

/** A place is compared with only a few that have each of its tables, which keeps the cost linear. */
const MOST_PARTNERS = 8;

type PlaceOf = (table: IndexedTable) => string;

/**
 * Finds the schemas, and the catalogs, that have much the same tables: tenants, regions and
 * environments. It goes by structure alone, so it needs to know none of their names.
 */
export class Families {
  readonly #levels: { placeOf: PlaceOf; families: Map<string, string[]> }[];

  /** `groupOf` gives the same number for tables that are alike. */
  constructor(tables: IndexedTable[], groupOf: (table: IndexedTable) => number) {
    const schemaOf: PlaceOf = ({ parsed }) => parsed.schema.key;
    const catalogOf: PlaceOf = ({ table }) => table.name.catalog;
    const inSchema = (each: IndexedTable): string => `${groupOf(each)} ${each.table.name.schema}`;

    this.#levels = [
      { placeOf: schemaOf, families: findFamilies(tables, schemaOf, groupOf) },
      { placeOf: catalogOf, families: findFamilies(tables, catalogOf, inSchema) },
    ];
  }

  includes(table: IndexedTable): boolean {
    return this.#levels.some(({ placeOf, families }) => families.has(placeOf(table)));
  }

  /** If two tables lie in different places of one family, how many places it has. Otherwise 0. */
  sizeBetween(a: IndexedTable, b: IndexedTable): number {
    // The same tables in Unity Catalog and in Glue or Hive are a migration, and not two tenants.
    if (isOutsideUnity(a) !== isOutsideUnity(b)) return 0;

    for (const { placeOf, families } of this.#levels) {
      const family = families.get(placeOf(a));

      if (family && placeOf(a) !== placeOf(b) && family === families.get(placeOf(b)))
        return family.length;
    }

    return 0;
  }
}

export function isOutsideUnity({ table: { name } }: IndexedTable): boolean {
  return isHiveCatalog(name.catalog) || parseGlueCatalog(name.catalog) !== undefined;
}

/** Maps each place that is in a family to all the places in it. */
function findFamilies(
  tables: IndexedTable[],
  placeOf: PlaceOf,
  kindOf: (table: IndexedTable) => unknown,
): Map<string, string[]> {
  const kindsIn = new Map<string, Set<unknown>>();
  for (const table of tables)
    getOrCreate(kindsIn, placeOf(table), () => new Set()).add(kindOf(table));

  const placesWith = new Map<unknown, string[]>();
  const families = new DisjointSets<string>();

  for (const [place, kinds] of kindsIn) {
    const partners = new Set([...kinds].flatMap((kind) => nearest(placesWith.get(kind) ?? [])));

    for (const partner of partners) {
      if (areAlike(kinds, kindsIn.get(partner) ?? new Set())) families.join(partner, place);
    }

    for (const kind of kinds) appendTo(placesWith, kind, place);
  }

  const sets = groupBy(kindsIn.keys(), (place) => families.rootOf(place)).values();

  return new Map(
    [...sets].flatMap((set) => (set.length > 1 ? set.map((place) => [place, set] as const) : [])),
  );
}

/** Places come in the order of their names, and the members of a family tend to be neighbours. */
function nearest(places: string[]): string[] {
  return places.slice(-MOST_PARTNERS);
}

function areAlike(a: Set<unknown>, b: Set<unknown>): boolean {
  const needed = Math.max(FEWEST_SHARED, LEAST_SHARE * Math.max(a.size, b.size));

  return (
    Math.min(a.size, b.size) >= needed && [...a].filter((kind) => b.has(kind)).length >= needed
  );
}
