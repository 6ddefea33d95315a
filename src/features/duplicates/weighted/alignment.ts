import { groupBy } from '../../../model/collections.js';
import { findWord, type Word } from './lexicon.js';
import type { ColumnTerm } from './scoring-index.js';

export interface Match {
  a: ColumnTerm;
  b: ColumnTerm;
  /** 1 for the same column, and less for one whose name is only alike. */
  credit: number;
  /** The weight of what the two names have in common. */
  evidence: number;
  basis: 'name' | 'lineage' | 'words';
}

export interface Side {
  fields: ColumnTerm[];
  /** The table's own name, which its columns may repeat or leave out: `orders.order_id`. */
  name: readonly Word[];
}

/** Lower-case names, in the first table and in the second, that lineage shows to be one column. */
export type ProvenRenames = readonly (readonly [string, string])[];

const LEAST_LIKENESS = 0.5;

/** Two very wide tables that differ this much are not worth comparing column by column. */
const MOST_COMPARISONS = 250_000;

/** Pairs off two tables' columns: by name, then by lineage, then by the words that they share. */
export function align(a: Side, b: Side, proven: ProvenRenames): Match[] {
  const matches: Match[] = [];
  const taken = new Set<ColumnTerm>();

  const untaken = ({ name, fields }: Side): Side => ({
    name,
    fields: fields.filter((field) => !taken.has(field)),
  });

  for (const find of [byName, byLineage, byWords]) {
    for (const match of find(untaken(a), untaken(b), proven)) {
      if (taken.has(match.a) || taken.has(match.b)) continue;

      taken.add(match.a).add(match.b);
      matches.push(match);
    }
  }

  return matches;
}

/** A table can have two columns with one term, such as `created` and `created_at`. */
function byName(left: Side, right: Side): Match[] {
  const byTerm = groupBy(right.fields, ({ term }) => term);

  return left.fields.flatMap((a): Match[] => {
    const b = byTerm.get(a.term)?.shift();

    return b ? [{ a, b, credit: 1, evidence: a.weight, basis: 'name' }] : [];
  });
}

function byLineage(left: Side, right: Side, proven: ProvenRenames): Match[] {
  if (proven.length === 0) return [];

  const bySpelling = ({ fields }: Side): Map<string, ColumnTerm> =>
    new Map(fields.map((field) => [field.name.toLowerCase(), field]));

  const [inA, inB] = [bySpelling(left), bySpelling(right)];

  return proven.flatMap(([nameA, nameB]) => {
    const [a, b] = [inA.get(nameA), inB.get(nameB)];

    return a && b ? { a, b, credit: 1, evidence: a.weight, basis: 'lineage' } : [];
  });
}

/** Best first. */
function byWords(left: Side, right: Side): Match[] {
  if (left.fields.length * right.fields.length > MOST_COMPARISONS) return [];

  const matches: Match[] = [];

  for (const a of left.fields) {
    for (const b of right.fields) {
      if (!haveLikeWord(a.words, b.words)) continue;

      const inA = coverage(a.words, b.words, left.name);
      const inB = coverage(b.words, a.words, right.name);
      const credit = (inA.found + inB.found) / (inA.whole + inB.whole);

      const evidence = Math.min(inA.found, inB.found, a.weight, b.weight);

      if (credit >= LEAST_LIKENESS) matches.push({ a, b, credit, evidence, basis: 'words' });
    }
  }

  return matches.sort((x, y) => y.credit - x.credit);
}

/** A number alone does not count: `field_1` is not `answer_1`. */
function haveLikeWord(some: Word[], others: Word[]): boolean {
  for (const word of some)
    for (const other of others) if (word.opening === other.opening && !word.isNumber) return true;

  return false;
}

/** A word of the table's own name says nothing of the column, so it counts neither way. */
function coverage(
  words: Word[],
  others: Word[],
  table: readonly Word[],
): { found: number; whole: number } {
  let found = 0;
  let whole = 0;

  for (const word of words) {
    if (words.length > 1 && table.includes(word)) continue;

    found += word.inColumns * findWord(word, others);
    whole += word.inColumns;
  }

  return { found, whole };
}
