import { sum } from 'es-toolkit/math';
import type { SignalWeights } from '../../../model/duplicates.js';
import type { ColumnId } from '../column-pool.js';
import { areNeighbours, lineageSimilarity } from '../table-facts.js';
import { align, type Match, type ProvenRenames } from './alignment.js';
import { nameSimilarity, schemaSimilarity } from './name-similarity.js';
import { provenRenames } from './renames.js';
import type { ScoringIndex } from './scoring-index.js';
import type { IndexedTable, TableClass } from './table-classes.js';
import { areCompatible } from './type-families.js';

export interface ColumnAgreement {
  /** How many columns have exactly the same name and type. `matches` covers only the others. */
  identical: number;
  matches: Match[];
  /** The share of each table's columns, by weight, that the other has. */
  shareOfA: number;
  shareOfB: number;
  /** The share of the matches whose types are of one family. */
  types: number;
  /** From 0 to 1: how unlikely it is that two tables would share these columns by chance. */
  specificity: number;
}

export interface PairComparison {
  a: IndexedTable;
  b: IndexedTable;
  columns: ColumnAgreement;
  signals: SignalWeights;
  /** From 0 to 1: how strongly their names, backed by schemas or lineage, suggest the same table. */
  support: number;
  /** The score before any `SiblingDiscount`. */
  score: number;
}

/** The exponent for a pair with no support. It turns a mean of 0.76 into a score of 0.5. */
const FULL_STRICTNESS = 2.5;

/** Shared columns that weigh as much as this many unique ones are not a coincidence. */
const CONVINCING_COLUMNS = 3;
/** Columns found under more table names than this are probably a template, and count for less. */
const MOST_NAMES_OF_A_COPY = 3;

/** Scores a pair of tables. `docs/reference/duplicates.md` explains the formula, with a worked example. */
export class PairScorer {
  readonly #weights: SignalWeights;
  readonly #index: ScoringIndex;
  #last: { a: TableClass; b: TableClass; columns: ColumnAgreement } | undefined;

  constructor(index: ScoringIndex, weights: SignalWeights) {
    this.#weights = weights;
    this.#index = index;
  }

  compare(a: IndexedTable, b: IndexedTable): PairComparison {
    return this.#combine(a, b, this.#agreement(a, b, provenRenames(a.table, b.table)));
  }

  /**
   * Gives the same scores as `compare`, but reuses the last column matches for the same two
   * classes. So the matches may have the column names of other members.
   */
  compareQuickly(a: IndexedTable, b: IndexedTable): PairComparison {
    const renames = provenRenames(a.table, b.table);
    if (renames.length > 0) return this.#combine(a, b, this.#agreement(a, b, renames));

    if (this.#last?.a !== a.tableClass || this.#last.b !== b.tableClass) {
      this.#last = { a: a.tableClass, b: b.tableClass, columns: this.#agreement(a, b, []) };
    }

    return this.#combine(a, b, this.#last.columns);
  }

  #combine(a: IndexedTable, b: IndexedTable, columns: ColumnAgreement): PairComparison {
    const isFed = areNeighbours(a.table, b.table);
    const name = nameSimilarity(a, b);
    const support = name * (isFed ? 1 : schemaSupport(a, b));

    // The more support, the more the narrower table counts, since it may be a selection of the
    // other's columns.
    const emphasis = 0.5 + 0.25 * support;
    const narrower = Math.max(columns.shareOfA, columns.shareOfB);
    const wider = Math.min(columns.shareOfA, columns.shareOfB);

    const signals = {
      columns: narrower ** emphasis * wider ** (1 - emphasis),
      types: columns.types,
      name,
      lineage: lineageSimilarity(a.table, b.table),
    };

    const strictness = FULL_STRICTNESS - (FULL_STRICTNESS - 1) * support;
    const confidence = isFed ? 1 : name + (1 - name) * columns.specificity;

    return {
      a,
      b,
      columns,
      signals,
      support,
      score: this.#mean(signals) ** strictness * confidence,
    };
  }

  /** Types are scaled by the column similarity, and lineage counts only if it raises the mean. */
  #mean({ columns, types, name, lineage }: SignalWeights): number {
    const weights = this.#weights;

    const total = weights.columns + weights.types + weights.name;
    const points =
      weights.columns * columns + weights.types * types * columns + weights.name * name;

    return Math.max(
      points / total,
      (points + weights.lineage * lineage) / (total + weights.lineage),
    );
  }

  #agreement(a: IndexedTable, b: IndexedTable, renames: ProvenRenames): ColumnAgreement {
    const [onlyA, onlyB] = differences(a.table.columns, b.table.columns);
    const left = { name: a.name, columns: this.#index.weighColumns(onlyA) };
    const right = { name: b.name, columns: this.#index.weighColumns(onlyB) };

    const matches = onlyA.length > 0 && onlyB.length > 0 ? align(left, right, renames) : [];
    const identical = a.columnSet.terms.length - left.columns.length;
    const identicalWeight =
      identical === 0 ? 0 : a.columnSet.weight - sum(left.columns.map(({ weight }) => weight));

    let foundInA = identicalWeight;
    let foundInB = identicalWeight;
    let evidence = identicalWeight;
    let compatible = identical;

    for (const match of matches) {
      foundInA += match.credit * match.a.weight;
      foundInB += match.credit * match.b.weight;
      evidence += match.evidence;
      if (areCompatible(match.a.family, match.b.family)) compatible += 1;
    }

    const names = Math.max(a.columnSet.classes.length, b.columnSet.classes.length);

    return {
      identical,
      matches,
      shareOfA: Math.min(1, foundInA / a.columnSet.weight),
      shareOfB: Math.min(1, foundInB / b.columnSet.weight),
      types: compatible === 0 ? 0 : compatible / (identical + matches.length),
      specificity:
        Math.min(1, evidence / this.#index.maxWeight / CONVINCING_COLUMNS) *
        Math.min(1, MOST_NAMES_OF_A_COPY / names),
    };
  }
}

/** From 0 to 1: how strongly the schemas' names suggest that two tables have the same subject. */
function schemaSupport(a: IndexedTable, b: IndexedTable): number {
  if (a.parsed.schema === b.parsed.schema) return a.name === b.name ? 1 : 0;

  // Squared, because a single shared word is weak evidence.
  return schemaSimilarity(a, b) ** 2;
}

/**
 * The columns that only `a` has, and those that only `b` has. Copies tend to keep their column
 * order, so the common prefix is skipped first.
 */
function differences(a: ColumnId[], b: ColumnId[]): [ColumnId[], ColumnId[]] {
  let start = 0;
  while (start < a.length && a[start] === b[start]) start += 1;

  const [restA, restB] = [a.slice(start), b.slice(start)];
  if (restA.length === 0 || restB.length === 0) return [restA, restB];

  const [inA, inB] = [new Set(restA), new Set(restB)];

  return [restA.filter((column) => !inB.has(column)), restB.filter((column) => !inA.has(column))];
}
