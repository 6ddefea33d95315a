import { forEach, repeat, type YieldIfDue } from '../yielding.js';
import type { Lexicon, TermId } from './lexicon.js';
import type { TableClass } from './table-classes.js';

export interface IdfWeights {
  weightOf(term: TermId): number;
  /** The highest weight: that of a column that only one table has. */
  maxWeight: number;
}

/** Smoothing. Without these imaginary tables, every word would look common in a small estate. */
const UNSEEN_TABLES = 100;
const COMMONPLACE_SHARE = 0.5;

/**
 * Computes the inverse document frequency of each word and term. A document is a distinct table
 * name, so that copies of a table do not make its columns look common.
 */
export async function computeIdf(
  lexicon: Lexicon,
  byName: TableClass[][],
  yieldIfDue: YieldIfDue,
): Promise<IdfWeights> {
  const termCounts = new Int32Array(lexicon.termCount);
  const columnCounts = new Int32Array(lexicon.words.length);
  const nameCounts = new Int32Array(lexicon.words.length);

  const lastNames = new Int32Array(lexicon.termCount);
  let names = 0;

  await forEach(byName, yieldIfDue, (classes) => {
    const words = new Set(classes[0]?.name);
    names += 1;

    for (const { columnSet, members } of classes) {
      for (const { schemaWords } of members) for (const word of schemaWords) words.add(word);

      for (const term of columnSet.terms) {
        if (lastNames[term] !== names) increase(termCounts, term, 1);
        lastNames[term] = names;
      }
    }

    for (const { id } of words) increase(nameCounts, id, 1);
  });

  const idf = (count = 1, isCommonplace = false): number =>
    Math.log(1 + (names + UNSEEN_TABLES) / Math.max(1, count)) *
    (isCommonplace ? COMMONPLACE_SHARE : 1);

  const weights = new Float32Array(lexicon.termCount);

  await repeat(lexicon.termCount, yieldIfDue, (term) => {
    const words = lexicon.wordsIn(term);
    const count = termCounts[term] ?? 0;

    for (const { id } of words) increase(columnCounts, id, count);

    weights[term] = idf(
      count,
      words.every((word) => word.isCommonplace),
    );
  });

  for (const word of lexicon.words) {
    word.columnWeight = idf(columnCounts[word.id], word.isCommonplace);
    word.nameWeight = idf(nameCounts[word.id]);
  }

  return { weightOf: (term) => weights[term] ?? 0, maxWeight: idf() };
}

function increase(counts: Int32Array, index: number, by: number): void {
  counts[index] = (counts[index] ?? 0) + by;
}
