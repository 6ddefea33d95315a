import { remembered } from '../../../model/collections.js';
import type { SchemaMeaning } from '../naming/place.js';
import { areNeighbours } from '../table-facts.js';
import type { TableKind, TableSignals } from './kinds.js';

export interface TableLink {
  a: TableSignals;
  b: TableSignals;
  score: number;
  nameSimilarity: number;
}

/** A rival whose name fits a tenth better about halves the score. */
const STEEPNESS = 6;

/**
 * Tells siblings from copies. `ad_report` is like `ad_group_report`, but not a copy of it if that
 * one's schema also has an `ad_report` like it. Within one schema, that rival is the table itself.
 */
export class Rivals {
  readonly #bestNames = new Map<TableSignals, Map<SchemaMeaning, number>>();
  readonly #places = new Map<TableKind, Set<SchemaMeaning>>();

  /** Notes two tables that are alike. */
  add({ a, b, nameSimilarity }: TableLink): void {
    this.#note(a, b.standing.place, nameSimilarity);
    this.#note(b, a.standing.place, nameSimilarity);
  }

  /** What to multiply a pair's score by. A flow from one to the other settles the matter. */
  discount({ a, b, nameSimilarity }: TableLink): number {
    if (nameSimilarity === 1 || areNeighbours(a.table, b.table)) return 1;

    const best = Math.max(this.#bestName(a, b.standing.place), this.#bestName(b, a.standing.place));

    return (1 - Math.max(0, best - nameSimilarity)) ** STEEPNESS;
  }

  #note(table: TableSignals, place: SchemaMeaning, nameSimilarity: number): void {
    const best = remembered(this.#bestNames, table, () => new Map<SchemaMeaning, number>());

    if (nameSimilarity > (best.get(place) ?? 0)) best.set(place, nameSimilarity);
  }

  #bestName(table: TableSignals, place: SchemaMeaning): number {
    const homes = remembered(
      this.#places,
      table.kind,
      ({ members }) => new Set(members.map(({ standing }) => standing.place)),
    );

    return homes.has(place) ? 1 : (this.#bestNames.get(table)?.get(place) ?? 0);
  }
}
