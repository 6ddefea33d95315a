import { groupBy } from './collections.js';

/** Union-find. Each item is in a set of its own until it is joined to another. */
export class DisjointSets<Item> {
  readonly #parents = new Map<Item, Item>();

  rootOf(item: Item): Item {
    let root = item;
    for (let up = this.#parents.get(root); up !== undefined; up = this.#parents.get(root))
      root = up;

    // Path compression keeps later lookups short.
    for (let step = item; step !== root; ) {
      const next = this.#parents.get(step) ?? root;

      this.#parents.set(step, root);
      step = next;
    }

    return root;
  }

  /** Returns false if they were already in one set. The root of `a` becomes the root of both. */
  join(a: Item, b: Item): boolean {
    const [rootA, rootB] = [this.rootOf(a), this.rootOf(b)];
    if (rootA !== rootB) this.#parents.set(rootB, rootA);

    return rootA !== rootB;
  }

  setsOf(items: Iterable<Item>): Item[][] {
    return [...groupBy(items, (item) => this.rootOf(item)).values()];
  }
}
