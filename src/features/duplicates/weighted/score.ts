import { sum } from 'es-toolkit/math';
import type { SignalWeights } from '../../../model/duplicates.js';
import type { ColumnId } from '../column-pool.js';
import { areNeighbours, lineageSimilarity } from '../table-facts.js';
import { align, type Match, type ProvenRenames } from './alignment.js';
import type { TableKind, TableSignals } from './kinds.js';
import { nameSimilarity, settingSimilarity } from './name-likeness.js';
import { provenRenames } from './renames.js';
import type { ScoringIndex } from './scoring-index.js';
import { areCompatible } from './type-families.js';

export interface ColumnAgreement {
  /** How many columns have the very same name and type. The matches are among the rest. */
  identical: number;
  matches: Match[];
  /** The share of each table's columns, by weight, that the other has. */
  shareOfA: number;
  shareOfB: number;
  /** The share of the matches whose types are of one family. */
  types: number;
  /** From 0 to 1: how unlikely it is that two tables would have these columns by chance. */
  distinction: number;
}

export interface PairComparison {
  a: TableSignals;
  b: TableSignals;
  columns: ColumnAgreement;
  signals: SignalWeights;
  /** From 0 to 1: how far names, with schemas or lineage, say that they are one table. */
  support: number;
  /** Before any discount for a rival. */
  score: number;
}

/** With nothing to support it, a mean of 0.76 gives a score of 0.5. */
const FULL_STRICTNESS = 2.5;

/** Columns worth this many unique ones are no coincidence... */
const CONVINCING_COLUMNS = 3;
/** ...unless more tables than this, all named differently, have the very same. */
const MOST_NAMES_OF_A_COPY = 3;

/** `docs/duplicates.md` works through an example. */
export class Judge {
  readonly #weights: SignalWeights;
  readonly #estate: ScoringIndex;
  #last: { a: TableKind; b: TableKind; columns: ColumnAgreement } | undefined;

  constructor(estate: ScoringIndex, weights: SignalWeights) {
    this.#weights = weights;
    this.#estate = estate;
  }

  compare(a: TableSignals, b: TableSignals): PairComparison {
    return this.#weigh(a, b, this.#agreement(a, b, provenRenames(a.table, b.table)));
  }

  /** The same scores, but the matches may be spelled as other members of the two kinds spell them. */
  compareQuickly(a: TableSignals, b: TableSignals): PairComparison {
    const renames = provenRenames(a.table, b.table);
    if (renames.length > 0) return this.#weigh(a, b, this.#agreement(a, b, renames));

    if (this.#last?.a !== a.kind || this.#last.b !== b.kind) {
      this.#last = { a: a.kind, b: b.kind, columns: this.#agreement(a, b, []) };
    }

    return this.#weigh(a, b, this.#last.columns);
  }

  #weigh(a: TableSignals, b: TableSignals, columns: ColumnAgreement): PairComparison {
    const isFed = areNeighbours(a.table, b.table);
    const name = nameSimilarity(a, b);
    const support = name * (isFed ? 1 : contextOf(a, b));

    // With full support, one table may well be a selection of the other's columns.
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
    const belief = isFed ? 1 : name + (1 - name) * columns.distinction;

    return { a, b, columns, signals, support, score: this.#mean(signals) ** strictness * belief };
  }

  /** Types say only as much as the columns that they belong to, and lineage can only add. */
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

  #agreement(a: TableSignals, b: TableSignals, renames: ProvenRenames): ColumnAgreement {
    const [onlyA, onlyB] = differences(a.table.columns, b.table.columns);
    const left = { name: a.name, fields: this.#estate.fieldsOf(onlyA) };
    const right = { name: b.name, fields: this.#estate.fieldsOf(onlyB) };

    const matches = onlyA.length > 0 && onlyB.length > 0 ? align(left, right, renames) : [];
    const identical = a.kind.shape.terms.length - left.fields.length;
    const identicalWeight =
      identical === 0 ? 0 : a.kind.shape.weight - sum(left.fields.map(({ weight }) => weight));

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

    const names = Math.max(a.kind.shape.kinds.length, b.kind.shape.kinds.length);

    return {
      identical,
      matches,
      shareOfA: Math.min(1, foundInA / a.kind.shape.weight),
      shareOfB: Math.min(1, foundInB / b.kind.shape.weight),
      types: compatible === 0 ? 0 : compatible / (identical + matches.length),
      distinction:
        Math.min(1, evidence / this.#estate.rarest / CONVINCING_COLUMNS) *
        Math.min(1, MOST_NAMES_OF_A_COPY / names),
    };
  }
}

/** From 0 to 1: how far their schemas show that two tables are about one thing. */
function contextOf(a: TableSignals, b: TableSignals): number {
  if (a.standing.place === b.standing.place) return a.name === b.name ? 1 : 0;

  // Squared, since one word in common says little.
  return settingSimilarity(a, b) ** 2;
}

/** The columns of each that the other lacks. Copies mostly keep their order, which is quick to see. */
function differences(a: ColumnId[], b: ColumnId[]): [ColumnId[], ColumnId[]] {
  let start = 0;
  while (start < a.length && a[start] === b[start]) start += 1;

  const [restA, restB] = [a.slice(start), b.slice(start)];
  if (restA.length === 0 || restB.length === 0) return [restA, restB];

  const [inA, inB] = [new Set(restA), new Set(restB)];

  return [restA.filter((column) => !inB.has(column)), restB.filter((column) => !inA.has(column))];
}
