import { chunk } from 'es-toolkit/array';
import type { View } from './schema.js';
import { replaceVersions } from './versions.js';
import { readByKey, visible } from './visible.js';

/** Keeps each row far below the longest string that JavaScript allows. */
const ITEMS_PER_PART = 20_000;

/** Values that each run works out in advance, because a report would take too long to. */
export class Precomputed<Value> {
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  /** A large value can be given in parts, which are read one at a time. */
  async put(transaction: View, ...parts: Value[]): Promise<void> {
    const rows = parts.map((content, part) => ({ key: this.#keyOf(part), content }));

    const current = await visible(transaction, 'precomputed')
      .select(['id', 'key', 'hash', 'opened_run'])
      .where('key', 'like', this.#keyOf('%'))
      .execute();

    await replaceVersions(transaction, { table: 'precomputed' }, current, rows);
  }

  /** Undefined in an empty store, and in an upgraded one until its next harvest. */
  async read(view: View, part = 0): Promise<Value | undefined> {
    const key = this.#keyOf(part);

    return (await readByKey<Value>(view, 'precomputed', [key])).get(key);
  }

  async readParts(view: View): Promise<Value[]> {
    const parts: Value[] = [];

    for (;;) {
      const part = await this.read(view, parts.length);
      if (part === undefined) return parts;

      parts.push(part);
    }
  }

  async exists(view: View): Promise<boolean> {
    const first = visible(view, 'precomputed').select('id').where('key', '=', this.#keyOf(0));

    return (await first.executeTakeFirst()) !== undefined;
  }

  #keyOf(part: number | '%'): string {
    return `${this.#name}#${part}`;
  }
}

/** A list of any length, which is read whole. */
export class PrecomputedList<Item> {
  readonly #parts: Precomputed<Item[]>;

  constructor(name: string) {
    this.#parts = new Precomputed(name);
  }

  put(transaction: View, items: Item[]): Promise<void> {
    return this.#parts.put(transaction, ...chunk(items, ITEMS_PER_PART));
  }

  async read(view: View): Promise<Item[]> {
    return (await this.#parts.readParts(view)).flat();
  }
}
