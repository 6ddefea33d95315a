import { chunk } from 'es-toolkit/array';
import { z } from 'zod';
import { groupBy } from '../../../model/collections.js';
import type { Paged, PageRequest } from '../../../model/paging.js';
import { takeTurn } from '../../../store/take-turn.js';
import { MOST_RANKED, NameList } from './name-list.js';

export const NameCount = z.object({ name: z.string(), table_count: z.int() });

export type NameCount = z.infer<typeof NameCount>;

const NAMES_PER_LIST = 20_000;

/**
 * Names that many tables may share, such as those of columns, and which tables have each. A table
 * is known by its position, so the tables must be added in the order of their keys.
 */
export class NameIndex {
  readonly #ids = new Map<string, number>();
  readonly #names: string[] = [];
  readonly #tableCounts: number[] = [];
  /** The commonest names come first. The list is built in pieces so as not to block requests. */
  readonly #pieces: { ids: number[]; list: NameList }[] = [];

  /** The ids of every table's names, end to end, and the offset at which each table's ids end. */
  readonly #idsOfTables: number[] = [];
  readonly #ends: number[] = [];

  addTable(names: string[]): void {
    for (const name of names) {
      const key = name.toLowerCase();
      const id = this.#ids.get(key) ?? this.#names.push(name) - 1;

      if (id === this.#tableCounts.length) this.#ids.set(key, id);
      this.#tableCounts[id] = (this.#tableCounts[id] ?? 0) + 1;
      this.#idsOfTables.push(id);
    }

    this.#ends.push(this.#idsOfTables.length);
  }

  /** Makes the names searchable, once every table has been added. */
  async finish(): Promise<void> {
    const byCount = groupBy(this.#names.keys(), (id) => this.#tableCounts[id] ?? 0);
    const commonestFirst = [...byCount].sort(([a], [b]) => b - a).flatMap(([, ids]) => ids);

    for (const ids of chunk(commonestFirst, NAMES_PER_LIST)) {
      await takeTurn();
      this.#pieces.push({ ids, list: new NameList(ids.map((id) => this.#names[id] ?? '')) });
    }
  }

  /** One page of the names that contain the text, by closeness and then by how common they are. */
  search(text: string, { offset, limit }: PageRequest): Paged<NameCount> {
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

  /** The positions of the tables that have a name. */
  tablesWith(name: string): number[] {
    const id = this.#ids.get(name.toLowerCase());
    const positions: number[] = [];
    if (id === undefined) return positions;

    let table = 0;

    for (let at = this.#idsOfTables.indexOf(id); at !== -1; ) {
      while ((this.#ends[table] ?? 0) <= at) table += 1;

      positions.push(table);
      at = this.#idsOfTables.indexOf(id, this.#ends[table]);
    }

    return positions;
  }

  namesOf(position: number): string[] {
    return this.#idsOfTables
      .slice(this.#ends[position - 1] ?? 0, this.#ends[position])
      .map((id) => this.#names[id] ?? '');
  }
}
