import { findWord, type Word } from './lexicon.js';

export interface Named {
  name: readonly Word[];
  /** The words of the schema that it is in. */
  setting: readonly Word[];
}

/** From here up, a name is reason enough for a closer look. */
export const LIKE_NAME = 0.55;

/** The weight of a name's words, and of those that the other table has in its name or its schema's. */
type Coverage = Record<'whole' | 'inName' | 'inSchema', number>;

/**
 * How much of the longer name is in the other. A word may stand in the other's schema instead, so
 * that `shop_orders` is the same name as `shop.orders`.
 */
export function nameSimilarity(a: Named, b: Named): number {
  if (a.name === b.name) return 1;

  const inA = coverage(a, b);
  const inB = coverage(b, a);
  if (inA.inName === 0) return 0;

  return Math.min(share(inA, inB), share(inB, inA));
}

/** A word that the other name takes from this one's schema counts as part of this name too. */
function share(own: Coverage, other: Coverage): number {
  return (own.inName + own.inSchema + other.inSchema) / (own.whole + other.inSchema);
}

/** From 0 to 1: how much of either one's schema name is in the other's schema or table name. */
export function settingSimilarity(a: Named, b: Named): number {
  return Math.max(settingFound(a, b), settingFound(b, a));
}

function coverage({ name }: Named, other: Named): Coverage {
  const weights = { inName: 0, inSchema: 0, whole: 0 };

  for (const word of name) {
    const credit = findWord(word, other.name);

    weights.inName += credit * word.inNames;
    weights.whole += word.inNames;
    if (credit === 0 && other.setting.includes(word)) weights.inSchema += word.inNames;
  }

  return weights;
}

function settingFound({ name, setting }: Named, other: Named): number {
  let found = 0;
  let whole = 0;

  for (const word of setting) {
    // That `orders.orders` and `crm.orders` share a word is already in their names.
    const isInName = other.name.includes(word) && !name.includes(word);

    if (isInName || other.setting.includes(word)) found += word.inNames;
    whole += word.inNames;
  }

  return found === 0 ? 0 : found / whole;
}
