import { groupBy } from '../../model/collections.js';

/** Disjoint sets. Each item is in one of its own until it is joined to another. */
export class DisjointSets<Item> {
  readonly #towardsRoot = new Map<Item, Item>();

  rootOf(item: Item): Item {
    let root = item;
    for (
      let next: Item | undefined = item;
      next !== undefined;
      next = this.#towardsRoot.get(root)
    ) {
      root = next;
    }

    // Pointing the whole path at its root keeps later walks short.
    for (let step = item; step !== root; ) {
      const next = this.#towardsRoot.get(step) ?? root;

      this.#towardsRoot.set(step, root);
      step = next;
    }

    return root;
  }

  /** The first one's root stays the root. Says whether they were apart. */
  join(a: Item, b: Item): boolean {
    const [rootA, rootB] = [this.rootOf(a), this.rootOf(b)];
    if (rootA !== rootB) this.#towardsRoot.set(rootB, rootA);

    return rootA !== rootB;
  }

  setsOf(items: Iterable<Item>): Item[][] {
    return [...groupBy(items, (item) => this.rootOf(item)).values()];
  }
}
