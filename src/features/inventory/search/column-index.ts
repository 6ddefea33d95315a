import { chunk } from 'es-toolkit/array';
import { groupBy } from '../../../model/collections.js';
import type { View } from '../../../store/schema.js';
import { takeTurn } from '../../../store/take-turn.js';
import { listWholeTables } from '../store/tables.js';
import { MOST_RANKED, NameList } from './name-list.js';

const NAMES_PER_LIST = 20_000;

/** The distinct names of one run's columns, and which tables have each. */
export class ColumnIndex {
  readonly #ids = new Map<string, number>();
  readonly #names: string[] = [];
  readonly #tableCounts: number[] = [];
  /** The commonest names first. In pieces, so that making them does not hold up a request. */
  readonly #pieces: { ids: number[]; list: NameList }[] = [];

  /** The ids of every table's columns, end to end, and where each table's stop. */
  readonly #columns: number[] = [];
  readonly #ends: number[] = [];

  /** Gives nothing if it is called off. */
  static async build(view: View, signal: AbortSignal): Promise<ColumnIndex | undefined> {
    const index = new ColumnIndex();

    for await (const page of listWholeTables(view)) {
      for (const { columns } of page.values()) index.#add(columns?.map(({ name }) => name) ?? []);

      await takeTurn();
      if (signal.aborted) return undefined;
    }

    const byCount = groupBy(index.#names.keys(), (id) => index.#tableCounts[id] ?? 0);
    const commonestFirst = [...byCount].sort(([a], [b]) => b - a).flatMap(([, ids]) => ids);

    for (const ids of chunk(commonestFirst, NAMES_PER_LIST)) {
      await takeTurn();
      index.#pieces.push({ ids, list: new NameList(ids.map((id) => index.#names[id] ?? '')) });
    }

    return index;
  }

  /** One page of the names that hold the text: the closest first, and of those the commonest. */
  search(text: string, offset: number, limit: number): { ids: number[]; total: number } {
    const ranks: number[][] = [];
    let total = 0;

    for (const { ids, list } of this.#pieces) {
      for (const [rank, places] of list.find(text, MOST_RANKED - total).entries()) {
        const found = ranks[rank] ?? [];
        const wanted = places.slice(0, Math.max(0, offset + limit - found.length));

        ranks[rank] = found.concat(wanted.map((place) => ids[place] ?? 0));
        total += places.length;
      }
    }

    return { ids: ranks.flat().slice(offset, offset + limit), total };
  }

  describe(id: number): { name: string; table_count: number } {
    return { name: this.#names[id] ?? '', table_count: this.#tableCounts[id] ?? 0 };
  }

  /** The places of the tables that have a column, among all tables in the order of their keys. */
  tablesWith(name: string): number[] {
    const id = this.#ids.get(name.toLowerCase());
    const places: number[] = [];
    if (id === undefined) return places;

    let table = 0;

    for (let at = this.#columns.indexOf(id); at !== -1; ) {
      while ((this.#ends[table] ?? 0) <= at) table += 1;

      places.push(table);
      at = this.#columns.indexOf(id, this.#ends[table]);
    }

    return places;
  }

  #add(names: string[]): void {
    for (const name of names) {
      const key = name.toLowerCase();
      const id = this.#ids.get(key) ?? this.#names.push(name) - 1;

      if (id === this.#tableCounts.length) this.#ids.set(key, id);
      this.#tableCounts[id] = (this.#tableCounts[id] ?? 0) + 1;
      this.#columns.push(id);
    }

    this.#ends.push(this.#columns.length);
  }
}
