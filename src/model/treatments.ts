import type { ColumnPair } from './lineage.js';

/** From what shows a value most to what shows it least. */
const TREATMENTS = ['decrypted', undefined, 'encrypted', 'hashed', 'counted'] as const;

/** What a statement does to a value on its way to a column. Undefined if it leaves it readable. */
export type Treatment = (typeof TREATMENTS)[number];

export interface ColumnFlow extends ColumnPair {
  treatment?: Treatment;
}

/** The effect of one treatment and then another. */
export function inSequence(first: Treatment, second: Treatment): Treatment {
  if (first === undefined || second === undefined) return first ?? second;

  const both = [first, second];
  if (both.includes('encrypted') && both.includes('decrypted')) return undefined;

  return TREATMENTS.findLast((treatment) => treatment && both.includes(treatment));
}

/** A value that reaches a column in several ways is only as hidden as it is in the plainest. */
export function plainest(treatments: Treatment[]): Treatment {
  return TREATMENTS.find((treatment) => treatments.includes(treatment));
}
