import type { View } from './schema.js';
import { putVersions } from './versions.js';
import { readByKey } from './visible.js';

/** Values that each run works out in advance, because a report would take too long to. */
export class Precomputed<Value> {
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  /** A large value can be given in parts, which are read one at a time. */
  put(transaction: View, ...parts: Value[]): Promise<void> {
    const rows = parts.map((content, part) => ({ key: this.#keyOf(part), content }));

    return putVersions(transaction, { table: 'precomputed' }, rows);
  }

  /** Undefined in an empty store, and in an upgraded one until its next harvest. */
  async read(view: View, part = 0): Promise<Value | undefined> {
    const key = this.#keyOf(part);

    return (await readByKey<Value>(view, 'precomputed', [key])).get(key);
  }

  #keyOf(part: number): string {
    return `${this.#name} ${part}`;
  }
}
