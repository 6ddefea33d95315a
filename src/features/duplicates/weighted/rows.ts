/** Many short lists of integers, laid end to end where the garbage collector need not look. */
export class Rows {
  #items = new Int32Array(1024);
  readonly #starts = [0];

  get length(): number {
    return this.#starts.length - 1;
  }

  /** Gives the new row's number. */
  add(row: readonly number[]): number {
    let end = this.#starts[this.length] ?? 0;

    if (end + row.length > this.#items.length) {
      const grown = new Int32Array(2 * (end + row.length));

      grown.set(this.#items);
      this.#items = grown;
    }

    for (const item of row) this.#items[end++] = item;

    return this.#starts.push(end) - 2;
  }

  /** A row, with each of its numbers looked up in a list. */
  get<Item>(row: number, among: readonly Item[]): Item[] {
    const start = this.#starts[row] ?? 0;
    const items = new Array<Item>((this.#starts[row + 1] ?? start) - start);

    for (let index = 0; index < items.length; index += 1) {
      items[index] = among[this.#items[start + index] ?? 0] as Item;
    }

    return items;
  }
}
