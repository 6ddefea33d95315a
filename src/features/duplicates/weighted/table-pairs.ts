import { appendTo, remembered } from '../../../model/collections.js';
import { LARGEST_WHOLE_GROUP, LINKS_PER_MEMBER } from '../scorer.js';
import type { TableKind, TableSignals } from './kinds.js';
import { LIKE_NAME, nameSimilarity } from './name-likeness.js';

export type TablePair = readonly [TableSignals, TableSignals];

/** Past this, a table's children are compared only if their own names or columns suggest it. */
const MOST_SIBLINGS = 50;

/** Most neighbours in lineage are nothing alike, which a count of their columns shows at little cost. */
const LEAST_OVERLAP = 0.35;

/** Says which tables to compare, so that the number of pairs grows only as the tables do. */
export class TablePairs {
  readonly #byKey: Map<string, TableSignals>;
  readonly #children = new Map<string, TableSignals[]>();
  readonly #byPlace = new Map<TableKind, Map<string, TableSignals>>();

  constructor(tables: TableSignals[]) {
    const inLineage = tables.filter(({ table }) => table.hasLineage);

    this.#byKey = new Map(inLineage.map((each) => [each.table.key, each]));

    for (const child of inLineage) {
      for (const parent of child.table.parents.keys()) appendTo(this.#children, parent, child);
    }
  }

  /** All of them for two small kinds. Otherwise each table of the smaller meets its likeliest. */
  between(one: TableKind, other: TableKind): TablePair[] {
    const [fewer, more] = one.members.length <= other.members.length ? [one, other] : [other, one];
    const isSmall = fewer.members.length + more.members.length <= LARGEST_WHOLE_GROUP;

    return fewer.members.flatMap((a) =>
      (isSmall ? more.members : this.#likeliest(a, more)).map((b): TablePair => [a, b]),
    );
  }

  /** A table with its parents, and with its siblings where columns were renamed on the way. */
  alongLineage(child: TableSignals): TablePair[] {
    // For each neighbour, the most columns that lineage could show to be the same.
    const proven = new Map<TableSignals, number>();
    const add = (other: TableSignals, columns: number): unknown =>
      proven.set(other, (proven.get(other) ?? 0) + columns);

    for (const [key, { tracedColumns, renamedColumns }] of child.table.parents) {
      const parent = this.#byKey.get(key);
      const siblings = this.#children.get(key) ?? [];

      // With no mappings, nothing is known of what flows, and only a close look can tell.
      if (parent) add(parent, tracedColumns || Number.POSITIVE_INFINITY);
      if (renamedColumns === 0 || siblings.length > MOST_SIBLINGS) continue;

      for (const sibling of siblings) {
        add(sibling, Math.max(renamedColumns, sibling.table.parents.get(key)?.renamedColumns ?? 0));
      }
    }

    const terms = new Set(child.kind.shape.terms);
    const pairs: TablePair[] = [];

    for (const [other, shared] of proven) {
      if (other.kind === child.kind) continue;

      const others = other.kind.shape.terms;
      let overlap = shared;
      for (const term of others) if (terms.has(term)) overlap += 1;

      const mightBeAlike =
        overlap >= LEAST_OVERLAP * Math.sqrt(terms.size * others.length) ||
        nameSimilarity(other, child) >= LIKE_NAME;

      if (mightBeAlike) pairs.push([other, child]);
    }

    return pairs;
  }

  #likeliest({ standing: { place } }: TableSignals, kind: TableKind): TableSignals[] {
    const byPlace = remembered(this.#byPlace, kind, ({ members }) => {
      const entries = members.flatMap((member) => {
        const { key, neutral } = member.standing.place;

        return [key, neutral.schema].map((name) => [name, member] as const);
      });

      return new Map(entries.reverse());
    });

    const near = [place.key, place.neutral.schema].flatMap((name) => byPlace.get(name) ?? []);

    return [...new Set([...near, ...kind.members.slice(0, 1)])];
  }
}

/** The pairs to show among tables that are all equally alike. */
export function* pairsWithin(members: TableSignals[], isWhole: boolean): Generator<TablePair> {
  for (const a of isWhole ? members : members.slice(0, LINKS_PER_MEMBER)) {
    for (const b of members) if (b.id > a.id) yield [a, b];
  }
}
