/** Many short lists of integers, packed in one typed array that the garbage collector need not scan. */
export class PackedLists {
  #items = new Int32Array(1024);
  readonly #starts = [0];

  get length(): number {
    return this.#starts.length - 1;
  }

  /** Returns the new list's index. */
  add(list: readonly number[]): number {
    let end = this.#starts[this.length] ?? 0;

    if (end + list.length > this.#items.length) {
      const grown = new Int32Array(2 * (end + list.length));

      grown.set(this.#items);
      this.#items = grown;
    }

    for (const item of list) this.#items[end++] = item;

    return this.#starts.push(end) - 2;
  }

  /** Returns a list, with each of its integers replaced by the item at that index in `among`. */
  get<Item>(list: number, among: readonly Item[]): Item[] {
    const start = this.#starts[list] ?? 0;
    const items = new Array<Item>((this.#starts[list + 1] ?? start) - start);

    for (let index = 0; index < items.length; index += 1) {
      items[index] = among[this.#items[start + index] ?? 0] as Item;
    }

    return items;
  }
}
