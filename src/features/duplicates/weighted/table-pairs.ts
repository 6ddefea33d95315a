import { appendTo, getOrCreate } from '../../../model/collections.js';
import { LARGEST_WHOLE_GROUP, LINKS_PER_MEMBER } from '../scorer.js';
import { nameSimilarity, SIMILAR_NAME } from './name-similarity.js';
import type { IndexedTable, TableClass } from './table-classes.js';

export type TablePair = readonly [IndexedTable, IndexedTable];

/** When a parent has more children than this, being siblings is not enough to get them compared. */
const MOST_SIBLINGS = 50;

/** Most neighbours in lineage are not alike. Counting shared columns rules them out cheaply. */
const LEAST_OVERLAP = 0.35;

/** Chooses which tables to compare, so that the number of pairs grows linearly with the tables. */
export class TablePairs {
  readonly #byKey: Map<string, IndexedTable>;
  readonly #children = new Map<string, IndexedTable[]>();
  readonly #bySchema = new Map<TableClass, Map<string, IndexedTable>>();

  constructor(tables: IndexedTable[]) {
    const inLineage = tables.filter(({ table }) => table.hasLineage);

    this.#byKey = new Map(inLineage.map((each) => [each.table.key, each]));

    for (const child of inLineage) {
      for (const parent of child.table.parents.keys()) appendTo(this.#children, parent, child);
    }
  }

  /** Every pair if the classes are small, or else each table with its likeliest matches. */
  between(one: TableClass, other: TableClass): TablePair[] {
    const [fewer, more] = one.members.length <= other.members.length ? [one, other] : [other, one];
    const isSmall = fewer.members.length + more.members.length <= LARGEST_WHOLE_GROUP;

    return fewer.members.flatMap((a) =>
      (isSmall ? more.members : this.#likeliest(a, more)).map((b): TablePair => [a, b]),
    );
  }

  /** Pairs a table with its parents, and with its siblings if columns were renamed on the way. */
  alongLineage(child: IndexedTable): TablePair[] {
    // For each neighbour, the most columns that lineage could show to be the same.
    const proven = new Map<IndexedTable, number>();
    const add = (other: IndexedTable, columns: number): unknown =>
      proven.set(other, (proven.get(other) ?? 0) + columns);

    for (const [key, { tracedColumns, renamedColumns }] of child.table.parents) {
      const parent = this.#byKey.get(key);
      const siblings = this.#children.get(key) ?? [];

      // Without column lineage any column might flow, so the pair is always compared.
      if (parent) add(parent, tracedColumns || Number.POSITIVE_INFINITY);
      if (renamedColumns === 0 || siblings.length > MOST_SIBLINGS) continue;

      for (const sibling of siblings) {
        add(sibling, Math.max(renamedColumns, sibling.table.parents.get(key)?.renamedColumns ?? 0));
      }
    }

    const terms = new Set(child.columnSet.terms);
    const pairs: TablePair[] = [];

    for (const [other, shared] of proven) {
      if (other.tableClass === child.tableClass) continue;

      const others = other.columnSet.terms;
      let overlap = shared;
      for (const term of others) if (terms.has(term)) overlap += 1;

      const mightBeAlike =
        overlap >= LEAST_OVERLAP * Math.sqrt(terms.size * others.length) ||
        nameSimilarity(other, child) >= SIMILAR_NAME;

      if (mightBeAlike) pairs.push([other, child]);
    }

    return pairs;
  }

  #likeliest({ parsed: { schema } }: IndexedTable, tableClass: TableClass): IndexedTable[] {
    const bySchema = getOrCreate(this.#bySchema, tableClass, ({ members }) => {
      const entries = members.flatMap((member) => {
        const { key, withoutEnvironment } = member.parsed.schema;

        return [key, withoutEnvironment.schema].map((name) => [name, member] as const);
      });

      return new Map(entries.reverse());
    });

    const near = [schema.key, schema.withoutEnvironment.schema].flatMap(
      (name) => bySchema.get(name) ?? [],
    );

    return [...new Set([...near, ...tableClass.members.slice(0, 1)])];
  }
}

/** The pairs to report within one class, whose tables are all equally alike. */
export function* pairsWithin(members: IndexedTable[], isWhole: boolean): Generator<TablePair> {
  for (const a of isWhole ? members : members.slice(0, LINKS_PER_MEMBER)) {
    for (const b of members) if (b.id > a.id) yield [a, b];
  }
}
