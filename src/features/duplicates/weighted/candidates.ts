import type { YieldIfDue } from '../yielding.js';
import { InvertedIndex } from './inverted-index.js';
import type { TermId, Word } from './lexicon.js';
import { nameSimilarity, SIMILAR_NAME } from './name-similarity.js';
import type { ScoringIndex } from './scoring-index.js';
import type { TableClass } from './table-classes.js';
import { pairWords } from './word-pairs.js';

// These limits keep the work for one table constant, however many tables there are.
const MOST_WITH_A_COLUMN = 50;
const MOST_WITH_TWO_WORDS = 200;
const MOST_WITH_A_NAME = 200;
const MOST_PARTNERS = 20;

const LEAST_COLUMN_SHARE = 0.3;
const SAME_NAME = 0.75;

/** The more similar two names are, the fewer columns the tables must share to be worth comparing. */
const LEAST_OVERLAP = { ofBoth: 0.35, ofNarrower: 0.25, byWords: 0.35 };

/** Candidate generation (blocking): picks the few classes that each class is worth comparing with. */
export class Candidates {
  readonly #index: ScoringIndex;
  readonly #byColumn: InvertedIndex;
  readonly #byWords: InvertedIndex;

  readonly #schemaWordsByClass: Word[][];

  /**
   * Reusable sets of the current class's terms and words. An entry is in the set if it equals that
   * class's id plus one, so the arrays never need clearing.
   */
  readonly #termStamps: Int32Array;
  readonly #wordStamps: Int32Array;
  #stampedClass: TableClass | undefined;

  private constructor(
    index: ScoringIndex,
    schemaWordsByClass: Word[][],
    byColumn: InvertedIndex,
    byWords: InvertedIndex,
  ) {
    this.#index = index;
    this.#schemaWordsByClass = schemaWordsByClass;
    this.#byColumn = byColumn;
    this.#byWords = byWords;

    this.#termStamps = new Int32Array(index.lexicon.termCount);
    this.#wordStamps = new Int32Array(index.lexicon.words.length);
  }

  static async build(index: ScoringIndex, yieldIfDue: YieldIfDue): Promise<Candidates> {
    const { classes, lexicon, weightOf } = index;
    const { schemaWordsByClass, pairs, pairCount } = await pairWords(classes, lexicon, yieldIfDue);

    const columns = {
      documents: classes.map(({ columnSet }) => columnSet.terms),
      itemCount: lexicon.termCount,
      weightOf,
      longestList: MOST_WITH_A_COLUMN,
    };

    const names = {
      documents: pairs,
      itemCount: pairCount,
      weightOf: () => 1,
      longestList: MOST_WITH_TWO_WORDS,
    };

    return new Candidates(
      index,
      schemaWordsByClass,
      await InvertedIndex.of(columns, yieldIfDue),
      await InvertedIndex.of(names, yieldIfDue),
    );
  }

  /** Returns only classes with a lower id, so that each pair comes up once. */
  partnersOf(tableClass: TableClass): TableClass[] {
    const found = this.#lookUp(tableClass);
    if (found.length === 0) return [];

    for (const term of tableClass.columnSet.terms) this.#termStamps[term] = tableClass.id + 1;

    return found
      .map((other) => ({ other, estimate: this.#estimate(tableClass, other) }))
      .filter(({ estimate }) => estimate > 0)
      .sort((a, b) => b.estimate - a.estimate || a.other.id - b.other.id)
      .slice(0, MOST_PARTNERS)
      .map(({ other }) => other);
  }

  #lookUp({ id, name, columnSet }: TableClass): TableClass[] {
    const found = new Set(
      this.#byColumn
        .similarBefore(id, LEAST_COLUMN_SHARE)
        .concat(this.#byWords.similarBefore(id, 0)),
    );

    const sameColumns = columnSet.classes.length > MOST_PARTNERS ? [] : columnSet.classes;

    for (const alike of [this.#index.byName.get(name) ?? [], sameColumns]) {
      for (const other of alike.slice(0, MOST_WITH_A_NAME)) if (other.id < id) found.add(other.id);
    }

    return [...found].map((other) => this.#index.classes[other] as TableClass);
  }

  /** A cheap, optimistic estimate of two classes' similarity, or 0 if they are not worth comparing. */
  #estimate(tableClass: TableClass, other: TableClass): number {
    const name = nameSimilarity(
      { name: tableClass.name, schemaWords: this.#schemaWordsByClass[tableClass.id] ?? [] },
      { name: other.name, schemaWords: this.#schemaWordsByClass[other.id] ?? [] },
    );
    const [weight, otherWeight] = [tableClass.columnSet.weight, other.columnSet.weight];

    const overlapOf = (isShared: (term: TermId) => boolean): number => {
      let overlap = 0;
      for (const term of other.columnSet.terms)
        if (isShared(term)) overlap += this.#index.weightOf(term);

      return overlap;
    };

    const exact = overlapOf((term) => this.#termStamps[term] === tableClass.id + 1);
    const ofBoth = exact / Math.sqrt(weight * otherWeight);
    const narrower = Math.min(weight, otherWeight);

    const isWorthIt =
      ofBoth >= LEAST_OVERLAP.ofBoth ||
      (name >= SIMILAR_NAME && exact >= LEAST_OVERLAP.ofNarrower * narrower) ||
      (name >= SAME_NAME &&
        overlapOf((term) => this.#mightHave(tableClass, term, other.name)) >=
          LEAST_OVERLAP.byWords * narrower);

    return isWorthIt ? ofBoth + name : 0;
  }

  /** Whether most of a term's words, by weight, occur somewhere in the class's columns. */
  #mightHave(tableClass: TableClass, term: TermId, tableName: readonly Word[]): boolean {
    const { lexicon } = this.#index;

    if (this.#stampedClass !== tableClass) {
      const words = tableClass.columnSet.terms.flatMap((own) => lexicon.wordsIn(own));

      for (const { id } of words) this.#wordStamps[id] = tableClass.id + 1;
      this.#stampedClass = tableClass;
    }

    let balance = 0;

    for (const word of lexicon.wordsIn(term)) {
      if (this.#wordStamps[word.id] === tableClass.id + 1) balance += word.columnWeight;
      else if (!tableName.includes(word)) balance -= word.columnWeight;
    }

    return balance > 0;
  }
}
