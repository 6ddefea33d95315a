import type { YieldIfDue } from '../pacing.js';
import { InvertedIndex } from './inverted-index.js';
import type { TableKind } from './kinds.js';
import type { TermId, Word } from './lexicon.js';
import { LIKE_NAME, nameSimilarity } from './name-likeness.js';
import type { ScoringIndex } from './scoring-index.js';
import { pairWords } from './word-pairs.js';

// Each limit keeps the work for one table from growing with the estate.
const MOST_WITH_A_COLUMN = 50;
const MOST_WITH_TWO_WORDS = 200;
const MOST_WITH_A_NAME = 200;
const MOST_PARTNERS = 20;

const LEAST_COLUMN_SHARE = 0.3;
const SAME_NAME = 0.75;

/** The closer two names are, the less their columns need have in common to be worth comparing. */
const LEAST_OVERLAP = { ofBoth: 0.35, ofNarrower: 0.25, byWords: 0.35 };

/** Picks, for each kind of table, the few others that are worth a close look. */
export class Candidates {
  readonly #estate: ScoringIndex;
  readonly #byColumn: InvertedIndex;
  readonly #byWords: InvertedIndex;

  readonly #settings: Word[][];

  /** For each term and word, one more than the id of the last kind probed that has it. */
  readonly #termOwners: Int32Array;
  readonly #wordOwners: Int32Array;
  #wordsAreOf: TableKind | undefined;

  private constructor(
    estate: ScoringIndex,
    settings: Word[][],
    byColumn: InvertedIndex,
    byWords: InvertedIndex,
  ) {
    this.#estate = estate;
    this.#settings = settings;
    this.#byColumn = byColumn;
    this.#byWords = byWords;

    this.#termOwners = new Int32Array(estate.lexicon.termCount);
    this.#wordOwners = new Int32Array(estate.lexicon.words.length);
  }

  static async index(estate: ScoringIndex, yieldIfDue: YieldIfDue): Promise<Candidates> {
    const { kinds, lexicon, weightOf } = estate;
    const { settings, pairs, pairCount } = await pairWords(kinds, lexicon, yieldIfDue);

    const columns = {
      documents: kinds.map(({ shape }) => shape.terms),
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
      estate,
      settings,
      await InvertedIndex.of(columns, yieldIfDue),
      await InvertedIndex.of(names, yieldIfDue),
    );
  }

  /** Only earlier kinds, so that each pair comes up once. */
  partnersOf(kind: TableKind): TableKind[] {
    const found = this.#lookUp(kind);
    if (found.length === 0) return [];

    for (const term of kind.shape.terms) this.#termOwners[term] = kind.id + 1;

    return found
      .map((other) => ({ other, promise: this.#promise(kind, other) }))
      .filter(({ promise }) => promise > 0)
      .sort((a, b) => b.promise - a.promise || a.other.id - b.other.id)
      .slice(0, MOST_PARTNERS)
      .map(({ other }) => other);
  }

  #lookUp({ id, name, shape }: TableKind): TableKind[] {
    const found = new Set(
      this.#byColumn.earlierLike(id, LEAST_COLUMN_SHARE).concat(this.#byWords.earlierLike(id, 0)),
    );

    const sameShape = shape.kinds.length > MOST_PARTNERS ? [] : shape.kinds;

    for (const alike of [this.#estate.byName.get(name) ?? [], sameShape]) {
      for (const other of alike.slice(0, MOST_WITH_A_NAME)) if (other.id < id) found.add(other.id);
    }

    return [...found].map((other) => this.#estate.kinds[other] as TableKind);
  }

  /** A generous guess at how alike two kinds are, for a fraction of the cost of finding out. */
  #promise(kind: TableKind, other: TableKind): number {
    const name = nameSimilarity(
      { name: kind.name, setting: this.#settings[kind.id] ?? [] },
      { name: other.name, setting: this.#settings[other.id] ?? [] },
    );
    const [weight, otherWeight] = [kind.shape.weight, other.shape.weight];

    const overlapOf = (isShared: (term: TermId) => boolean): number => {
      let overlap = 0;
      for (const term of other.shape.terms)
        if (isShared(term)) overlap += this.#estate.weightOf(term);

      return overlap;
    };

    const exact = overlapOf((term) => this.#termOwners[term] === kind.id + 1);
    const ofBoth = exact / Math.sqrt(weight * otherWeight);
    const narrower = Math.min(weight, otherWeight);

    const isWorthIt =
      ofBoth >= LEAST_OVERLAP.ofBoth ||
      (name >= LIKE_NAME && exact >= LEAST_OVERLAP.ofNarrower * narrower) ||
      (name >= SAME_NAME &&
        overlapOf((term) => this.#mightHave(kind, term, other.name)) >=
          LEAST_OVERLAP.byWords * narrower);

    return isWorthIt ? ofBoth + name : 0;
  }

  #mightHave(kind: TableKind, term: TermId, itsTable: readonly Word[]): boolean {
    const { lexicon } = this.#estate;

    if (this.#wordsAreOf !== kind) {
      const words = kind.shape.terms.flatMap((own) => lexicon.wordsIn(own));

      for (const { id } of words) this.#wordOwners[id] = kind.id + 1;
      this.#wordsAreOf = kind;
    }

    let balance = 0;

    for (const word of lexicon.wordsIn(term)) {
      if (this.#wordOwners[word.id] === kind.id + 1) balance += word.inColumns;
      else if (!itsTable.includes(word)) balance -= word.inColumns;
    }

    return balance > 0;
  }
}
