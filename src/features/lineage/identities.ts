import { groupBy } from '../../model/collections.js';

/** Groups names that mean the same data. The result does not depend on the order of joining. */
export class Identities {
  readonly #parents = new Map<string, string>();

  join(a: string, b: string): void {
    const [first = a, second = b] = [this.#rootOf(a), this.#rootOf(b)].sort();

    this.#parents.set(first, first).set(second, first);
  }

  has(name: string): boolean {
    return this.#parents.has(name);
  }

  /** Each set, under the name in it that sorts first. */
  sets(): Map<string, string[]> {
    return groupBy([...this.#parents.keys()], (name) => this.#rootOf(name));
  }

  #rootOf(name: string): string {
    const parentOf = (child: string): string => this.#parents.get(child) ?? child;

    let root = name;
    while (parentOf(root) !== root) root = parentOf(root);

    if (root !== name) this.#parents.set(name, root);

    return root;
  }
}
