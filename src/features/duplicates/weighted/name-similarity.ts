import { findWord, type Word } from './lexicon.js';

export interface NameWords {
  name: readonly Word[];
  /** The words of its schema's name. */
  schemaWords: readonly Word[];
}

/** A name similarity from which two tables are worth comparing for their names alone. */
export const SIMILAR_NAME = 0.55;

/** The weight of a name's words: in all, found in the other table's name, and found in its schema's. */
type Coverage = Record<'whole' | 'inName' | 'inSchema', number>;

/**
 * How much of the longer name is found in the other, from 0 to 1. A word may be found in the other
 * table's schema instead, so that `shop_orders` equals `shop.orders`.
 */
export function nameSimilarity(a: NameWords, b: NameWords): number {
  if (a.name === b.name) return 1;

  const inA = coverage(a, b);
  const inB = coverage(b, a);
  if (inA.inName === 0) return 0;

  return Math.min(share(inA, inB), share(inB, inA));
}

/** Words of this table's schema that appear in the other's name count as part of this name too. */
function share(own: Coverage, other: Coverage): number {
  return (own.inName + own.inSchema + other.inSchema) / (own.whole + other.inSchema);
}

/** From 0 to 1: how much of one table's schema name appears in the other's schema or table name. */
export function schemaSimilarity(a: NameWords, b: NameWords): number {
  return Math.max(schemaCoverage(a, b), schemaCoverage(b, a));
}

function coverage({ name }: NameWords, other: NameWords): Coverage {
  const weights = { inName: 0, inSchema: 0, whole: 0 };

  for (const word of name) {
    const credit = findWord(word, other.name);

    weights.inName += credit * word.nameWeight;
    weights.whole += word.nameWeight;
    if (credit === 0 && other.schemaWords.includes(word)) weights.inSchema += word.nameWeight;
  }

  return weights;
}

function schemaCoverage({ name, schemaWords }: NameWords, other: NameWords): number {
  let found = 0;
  let whole = 0;

  for (const word of schemaWords) {
    // `orders.orders` and `crm.orders` share a word, but the name similarity already counts it.
    const isInName = other.name.includes(word) && !name.includes(word);

    if (isInName || other.schemaWords.includes(word)) found += word.nameWeight;
    whole += word.nameWeight;
  }

  return found === 0 ? 0 : found / whole;
}
