import { groupBy } from '../../../model/collections.js';
import { findWord, type Word } from './lexicon.js';
import type { WeightedColumn } from './scoring-index.js';

export interface Match {
  a: WeightedColumn;
  b: WeightedColumn;
  /** 1 for the same column, and less if the names are only similar. */
  credit: number;
  /** The weight of what the two names have in common. */
  evidence: number;
  basis: 'name' | 'lineage' | 'words';
}

export interface Side {
  columns: WeightedColumn[];
  /** The table's name, which a column's name may repeat or omit: `orders.order_id` is `orders.id`. */
  name: readonly Word[];
}

/** Pairs of lower-case column names, one from each table, that lineage shows to be the same column. */
export type ProvenRenames = readonly (readonly [string, string])[];

const LEAST_SIMILARITY = 0.5;

/** Comparing words is quadratic, so it is skipped when this many pairs of columns are unmatched. */
const MOST_COMPARISONS = 250_000;

/** Matches two tables' columns one to one: by name, then by lineage, then by shared words. */
export function align(a: Side, b: Side, proven: ProvenRenames): Match[] {
  const matches: Match[] = [];
  const taken = new Set<WeightedColumn>();

  const unmatched = ({ name, columns }: Side): Side => ({
    name,
    columns: columns.filter((column) => !taken.has(column)),
  });

  for (const find of [byName, byLineage, byWords]) {
    for (const match of find(unmatched(a), unmatched(b), proven)) {
      if (taken.has(match.a) || taken.has(match.b)) continue;

      taken.add(match.a).add(match.b);
      matches.push(match);
    }
  }

  return matches;
}

/** Each column is used once, since two can have the same term, as `created` and `created_at` do. */
function byName(left: Side, right: Side, proven: ProvenRenames): Match[] {
  const byTerm = groupBy(right.columns, ({ term }) => term);
  const renames = proven.length > 0 ? new Map(proven) : undefined;

  return left.columns.flatMap((a): Match[] => {
    const b = byTerm.get(a.term)?.shift();
    if (b === undefined) return [];

    const isProven = renames && renames.get(a.name.toLowerCase()) === b.name.toLowerCase();

    return [{ a, b, credit: 1, evidence: a.weight, basis: isProven ? 'lineage' : 'name' }];
  });
}

function byLineage(left: Side, right: Side, proven: ProvenRenames): Match[] {
  if (proven.length === 0) return [];

  const bySpelling = ({ columns }: Side): Map<string, WeightedColumn> =>
    new Map(columns.map((column) => [column.name.toLowerCase(), column]));

  const [inA, inB] = [bySpelling(left), bySpelling(right)];

  return proven.flatMap(([nameA, nameB]) => {
    const [a, b] = [inA.get(nameA), inB.get(nameB)];

    return a && b ? { a, b, credit: 1, evidence: a.weight, basis: 'lineage' } : [];
  });
}

/** Returns every plausible match, best first. */
function byWords(left: Side, right: Side): Match[] {
  if (left.columns.length * right.columns.length > MOST_COMPARISONS) return [];

  const matches: Match[] = [];

  for (const a of left.columns) {
    for (const b of right.columns) {
      if (!shareAWord(a.words, b.words)) continue;

      const inA = coverage(a.words, b.words, left.name);
      const inB = coverage(b.words, a.words, right.name);
      const credit = (inA.found + inB.found) / (inA.whole + inB.whole);

      const evidence = Math.min(inA.found, inB.found, a.weight, b.weight);

      if (credit >= LEAST_SIMILARITY) matches.push({ a, b, credit, evidence, basis: 'words' });
    }
  }

  return matches.sort((x, y) => y.credit - x.credit);
}

/** A shared number is not enough: `field_1` does not match `answer_1`. */
function shareAWord(some: Word[], others: Word[]): boolean {
  for (const word of some)
    for (const other of others) if (word.prefixId === other.prefixId && !word.isNumber) return true;

  return false;
}

/**
 * The weight of `words`, and how much of it is found in `others`. Words from the table's own name
 * are ignored, since they do not identify the column.
 */
function coverage(
  words: Word[],
  others: Word[],
  table: readonly Word[],
): { found: number; whole: number } {
  let found = 0;
  let whole = 0;

  for (const word of words) {
    if (words.length > 1 && table.includes(word)) continue;

    found += word.columnWeight * findWord(word, others);
    whole += word.columnWeight;
  }

  return { found, whole };
}
