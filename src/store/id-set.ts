const IDS_PER_BLOCK = 2 ** 16;

/** Row ids at a bit each. A `Set` of a few million would take hundreds of megabytes. */
export class IdSet {
  readonly #blocks = new Map<number, Uint8Array>();

  add(id: number): void {
    const number = Math.floor(id / IDS_PER_BLOCK);
    const block = this.#blocks.get(number) ?? new Uint8Array(IDS_PER_BLOCK / 8);
    const byte = (id % IDS_PER_BLOCK) >> 3;

    block[byte] = (block[byte] ?? 0) | (1 << (id % 8));
    this.#blocks.set(number, block);
  }

  has(id: number): boolean {
    const byte = this.#blocks.get(Math.floor(id / IDS_PER_BLOCK))?.[(id % IDS_PER_BLOCK) >> 3] ?? 0;

    return (byte & (1 << (id % 8))) !== 0;
  }
}
