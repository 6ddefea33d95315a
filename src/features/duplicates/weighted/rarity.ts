import { forEach, repeat, type YieldIfDue } from '../pacing.js';
import type { TableKind } from './kinds.js';
import type { Lexicon, TermId } from './lexicon.js';

export interface Rarity {
  weightOf(term: TermId): number;
  /** The weight of a column that only one table has. */
  rarest: number;
}

/** As if every estate had this many more tables, so that a small one does not find all words common. */
const UNSEEN_TABLES = 100;
const COMMONPLACE_SHARE = 0.5;

/**
 * Gives each word and term its inverse document frequency. Distinct table names are counted, so that a
 * table's copies do not make its own columns common.
 */
export async function weigh(
  lexicon: Lexicon,
  byName: TableKind[][],
  yieldIfDue: YieldIfDue,
): Promise<Rarity> {
  const ofTerms = new Int32Array(lexicon.termCount);
  const inColumns = new Int32Array(lexicon.words.length);
  const inNames = new Int32Array(lexicon.words.length);

  const lastNames = new Int32Array(lexicon.termCount);
  let names = 0;

  await forEach(byName, yieldIfDue, (kinds) => {
    const words = new Set(kinds[0]?.name);
    names += 1;

    for (const { shape, members } of kinds) {
      for (const { setting } of members) for (const word of setting) words.add(word);

      for (const term of shape.terms) {
        if (lastNames[term] !== names) increase(ofTerms, term, 1);
        lastNames[term] = names;
      }
    }

    for (const { id } of words) increase(inNames, id, 1);
  });

  const rarity = (count = 1, isCommonplace = false): number =>
    Math.log(1 + (names + UNSEEN_TABLES) / Math.max(1, count)) *
    (isCommonplace ? COMMONPLACE_SHARE : 1);

  const weights = new Float32Array(lexicon.termCount);

  await repeat(lexicon.termCount, yieldIfDue, (term) => {
    const words = lexicon.wordsIn(term);
    const count = ofTerms[term] ?? 0;

    for (const { id } of words) increase(inColumns, id, count);

    weights[term] = rarity(
      count,
      words.every((word) => word.isCommonplace),
    );
  });

  for (const word of lexicon.words) {
    word.inColumns = rarity(inColumns[word.id], word.isCommonplace);
    word.inNames = rarity(inNames[word.id]);
  }

  return { weightOf: (term) => weights[term] ?? 0, rarest: rarity() };
}

function increase(counts: Int32Array, index: number, by: number): void {
  counts[index] = (counts[index] ?? 0) + by;
}
