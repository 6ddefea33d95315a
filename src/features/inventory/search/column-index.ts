import { chunk } from 'es-toolkit/array';
import { groupBy } from '../../../model/collections.js';
import type { Paged, PageRequest } from '../../../model/paging.js';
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
  /** The commonest names come first. The list is built in pieces so as not to block requests. */
  readonly #pieces: { ids: number[]; list: NameList }[] = [];

  /** The ids of every table's columns, end to end, and the offset at which each table's ids end. */
  readonly #columns: number[] = [];
  readonly #ends: number[] = [];

  /** Returns undefined if the signal is aborted. */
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

  /** One page of the names that contain the text, by closeness and then by how common they are. */
  search(
    text: string,
    { offset, limit }: PageRequest,
  ): Paged<{ name: string; table_count: number }> {
    const ranks: number[][] = [];
    let total = 0;

    for (const { ids, list } of this.#pieces) {
      for (const [rank, positions] of list.find(text, MOST_RANKED - total).entries()) {
        const found = ranks[rank] ?? [];
        const wanted = positions.slice(0, Math.max(0, offset + limit - found.length));

        ranks[rank] = found.concat(wanted.map((place) => ids[place] ?? 0));
        total += positions.length;
      }
    }

    const items = ranks
      .flat()
      .slice(offset, offset + limit)
      .map((id) => ({ name: this.#names[id] ?? '', table_count: this.#tableCounts[id] ?? 0 }));

    return { items, total, offset, limit };
  }

  /** The positions of the tables that have a column, among all tables in the order of their keys. */
  tablesWith(name: string): number[] {
    const id = this.#ids.get(name.toLowerCase());
    const positions: number[] = [];
    if (id === undefined) return positions;

    let table = 0;

    for (let at = this.#columns.indexOf(id); at !== -1; ) {
      while ((this.#ends[table] ?? 0) <= at) table += 1;

      positions.push(table);
      at = this.#columns.indexOf(id, this.#ends[table]);
    }

    return positions;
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
