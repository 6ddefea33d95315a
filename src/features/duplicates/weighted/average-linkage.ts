import { getOrCreate } from '../../../model/collections.js';
import { DisjointSets } from '../../../model/disjoint-sets.js';
import { reaches } from '../scorer.js';
import { forEach, type YieldIfDue } from '../yielding.js';
import type { TableLink } from './sibling-discount.js';
import type { TableClass } from './table-classes.js';

interface LinkTotal {
  total: number;
  count: number;
}

/** Two groups merge only if their mean score reaches this fraction of the threshold. */
const LEAST_MEAN_SHARE = 0.9;

/** Only each table's best candidates are scored, so two large groups never have all possible links. */
const MOST_LINKS_EXPECTED = 10;

/**
 * Average-linkage clustering, best link first. A link merges two groups only if they are similar on
 * average, so that one table that resembles two unrelated ones does not chain them together.
 */
export async function clusterClasses(
  bestFirst: TableLink[],
  threshold: number,
  yieldIfDue: YieldIfDue,
): Promise<DisjointSets<TableClass>> {
  const groups = new Groups();

  await forEach(bestFirst, yieldIfDue, ({ a, b, score }) =>
    groups.addLink(a.tableClass, b.tableClass, score),
  );

  await forEach(bestFirst, yieldIfDue, ({ a, b, score }) => {
    if (!reaches(score, threshold)) return;

    const mean = groups.meanScore(a.tableClass, b.tableClass);
    if (mean >= LEAST_MEAN_SHARE * threshold) groups.join(a.tableClass, b.tableClass);
  });

  return groups.partition;
}

class Groups {
  readonly partition = new DisjointSets<TableClass>();

  /** Both maps are keyed by a group's root. */
  readonly #links = new Map<TableClass, Map<TableClass, LinkTotal>>();
  readonly #sizes = new Map<TableClass, number>();

  /** Only the first link between two classes counts. Links arrive best first. */
  addLink(a: TableClass, b: TableClass, score: number): void {
    if (!this.#linksOf(a).has(b)) this.#set(a, b, { total: score, count: 1 });
  }

  /** The mean score between two groups. A link that was not found counts as 0. */
  meanScore(one: TableClass, other: TableClass): number {
    const [a, b] = [this.partition.rootOf(one), this.partition.rootOf(other)];

    const { total, count } = this.#linksOf(a).get(b) ?? { total: 0, count: 0 };
    const possible = this.#sizeOf(a) * this.#sizeOf(b);

    return total / Math.max(count, Math.min(possible, MOST_LINKS_EXPECTED));
  }

  join(one: TableClass, other: TableClass): void {
    const [a, b] = [this.partition.rootOf(one), this.partition.rootOf(other)];
    const [kept, absorbed] = this.#linksOf(a).size >= this.#linksOf(b).size ? [a, b] : [b, a];

    for (const [neighbour, { total, count }] of this.#linksOf(absorbed)) {
      this.#linksOf(neighbour).delete(absorbed);
      if (neighbour === kept) continue;

      const own = this.#linksOf(kept).get(neighbour) ?? { total: 0, count: 0 };
      this.#set(kept, neighbour, { total: own.total + total, count: own.count + count });
    }

    this.#links.delete(absorbed);
    this.#sizes.set(kept, this.#sizeOf(a) + this.#sizeOf(b));
    this.partition.join(kept, absorbed);
  }

  #set(a: TableClass, b: TableClass, sum: LinkTotal): void {
    this.#linksOf(a).set(b, sum);
    this.#linksOf(b).set(a, sum);
  }

  #linksOf(root: TableClass): Map<TableClass, LinkTotal> {
    return getOrCreate(this.#links, root, () => new Map());
  }

  #sizeOf(root: TableClass): number {
    return this.#sizes.get(root) ?? 1;
  }
}
