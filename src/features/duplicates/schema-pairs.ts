import { sum } from 'es-toolkit/math';
import { getOrCreate, groupBy } from '../../model/collections.js';
import type { SchemaPair } from '../../model/duplicates.js';
import { fullName } from '../../model/names.js';
import { compareText } from '../../text/phrases.js';
import { roundTo } from './measures.js';
import type { TableFacts } from './table-facts.js';

export const LOWEST_SCHEMA_THRESHOLD = 0.3;

/** Schemas with only one table in common are reported as a duplicate table instead. */
const FEWEST_SHARED_TABLES = 2;
const MOST_NAMES = 50;

export type TablePairSummary = [a: string, b: string, columnSimilarity: number];

/** Each schema's tables that have a duplicate in the other. `inA` maps to column similarity. */
interface Overlap {
  inA: Map<TableFacts, number>;
  inB: Set<TableFacts>;
}

/** Aggregates pairs of duplicate tables into pairs of duplicate schemas. */
export class SchemaTally {
  readonly #tables: Map<string, TableFacts[]>;
  readonly #byName = new Map<string, TableFacts>();
  readonly #overlaps = new Map<string, Map<string, Overlap>>();

  constructor(tables: TableFacts[]) {
    this.#tables = groupBy(tables, schemaOf);

    for (const table of tables) this.#byName.set(table.fullName, table);
  }

  add(pairs: TablePairSummary[]): void {
    for (const [table_a, table_b, column_similarity] of pairs) {
      const [one, other] = [table_a, table_b].map((name) => {
        const table = this.#byName.get(name);

        return table && { table, schema: schemaOf(table) };
      });
      if (!one || !other || one.schema === other.schema) continue;

      const [a, b] = one.schema < other.schema ? [one, other] : [other, one];
      const partners = getOrCreate(this.#overlaps, a.schema, () => new Map<string, Overlap>());
      const overlap = getOrCreate(partners, b.schema, () => ({
        inA: new Map(),
        inB: new Set<TableFacts>(),
      }));

      overlap.inA.set(a.table, Math.max(column_similarity, overlap.inA.get(a.table) ?? 0));
      overlap.inB.add(b.table);
    }
  }

  pairs(): SchemaPair[] {
    return [...this.#overlaps].flatMap(([a, partners]) =>
      [...partners].flatMap(([b, overlap]) => this.#toPair(a, b, overlap) ?? []),
    );
  }

  #toPair(a: string, b: string, { inA, inB }: Overlap): SchemaPair | undefined {
    const [tablesA = [], tablesB = []] = [this.#tables.get(a), this.#tables.get(b)];

    const shared = Math.min(inA.size, inB.size);
    const similarity = shared / (tablesA.length + tablesB.length - shared);
    if (shared < FEWEST_SHARED_TABLES || similarity < LOWEST_SCHEMA_THRESHOLD) return undefined;

    return {
      schema_a: a,
      schema_b: b,
      table_similarity: roundTo(similarity, 3),
      column_similarity: roundTo(sum([...inA.values()]) / inA.size, 3),
      table_counts: [tablesA.length, tablesB.length],
      shared: someNames([...inA.keys()]),
      only_a: someNames(tablesA.filter((table) => !inA.has(table))),
      only_b: someNames(tablesB.filter((table) => !inB.has(table))),
    };
  }
}

function schemaOf({ name: { catalog, schema } }: TableFacts): string {
  return fullName({ catalog, schema });
}

function someNames(tables: TableFacts[]): string[] {
  return tables
    .map(({ name }) => name.table)
    .sort(compareText)
    .slice(0, MOST_NAMES);
}
