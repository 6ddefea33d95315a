import { remembered } from '../../../model/collections.js';
import { DisjointSets } from '../disjoint-sets.js';
import { forEach, type YieldIfDue } from '../pacing.js';
import { reaches } from '../scorer.js';
import type { TableKind } from './kinds.js';
import type { TableLink } from './rivals.js';

interface Bond {
  total: number;
  count: number;
}

/** Of the threshold. */
const LEAST_MEAN_SHARE = 0.9;

/** The index keeps only each table's best partners, so two large groups never have all their links. */
const MOST_LINKS_EXPECTED = 10;

/**
 * Joins kinds into groups, best link first. A link joins two groups only if they are alike on
 * average, so that a table that is a little like each of two others does not make one group of them.
 */
export async function joinKinds(
  bestFirst: TableLink[],
  threshold: number,
  yieldIfDue: YieldIfDue,
): Promise<DisjointSets<TableKind>> {
  const groups = new Groups();

  await forEach(bestFirst, yieldIfDue, ({ a, b, score }) => groups.bond(a.kind, b.kind, score));

  await forEach(bestFirst, yieldIfDue, ({ a, b, score }) => {
    if (
      reaches(score, threshold) &&
      groups.likeness(a.kind, b.kind) >= LEAST_MEAN_SHARE * threshold
    ) {
      groups.join(a.kind, b.kind);
    }
  });

  return groups.partition;
}

class Groups {
  readonly partition = new DisjointSets<TableKind>();

  /** Both are kept for each group's root. */
  readonly #bonds = new Map<TableKind, Map<TableKind, Bond>>();
  readonly #sizes = new Map<TableKind, number>();

  /** Only the first, and so the best, link between two kinds counts. */
  bond(a: TableKind, b: TableKind, score: number): void {
    if (!this.#bondsOf(a).has(b)) this.#set(a, b, { total: score, count: 1 });
  }

  /** The mean score between two groups. A link that was not found counts as 0. */
  likeness(one: TableKind, other: TableKind): number {
    const [a, b] = [this.partition.rootOf(one), this.partition.rootOf(other)];

    const { total, count } = this.#bondsOf(a).get(b) ?? { total: 0, count: 0 };
    const possible = this.#sizeOf(a) * this.#sizeOf(b);

    return total / Math.max(count, Math.min(possible, MOST_LINKS_EXPECTED));
  }

  join(one: TableKind, other: TableKind): void {
    const [a, b] = [this.partition.rootOf(one), this.partition.rootOf(other)];
    const [kept, absorbed] = this.#bondsOf(a).size >= this.#bondsOf(b).size ? [a, b] : [b, a];

    for (const [neighbour, { total, count }] of this.#bondsOf(absorbed)) {
      this.#bondsOf(neighbour).delete(absorbed);
      if (neighbour === kept) continue;

      const own = this.#bondsOf(kept).get(neighbour) ?? { total: 0, count: 0 };
      this.#set(kept, neighbour, { total: own.total + total, count: own.count + count });
    }

    this.#bonds.delete(absorbed);
    this.#sizes.set(kept, this.#sizeOf(a) + this.#sizeOf(b));
    this.partition.join(kept, absorbed);
  }

  #set(a: TableKind, b: TableKind, bond: Bond): void {
    this.#bondsOf(a).set(b, bond);
    this.#bondsOf(b).set(a, bond);
  }

  #bondsOf(root: TableKind): Map<TableKind, Bond> {
    return remembered(this.#bonds, root, () => new Map());
  }

  #sizeOf(root: TableKind): number {
    return this.#sizes.get(root) ?? 1;
  }
}
