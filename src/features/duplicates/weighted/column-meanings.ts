import { remembered } from '../../../model/collections.js';
import type { ColumnId, ColumnPool } from '../column-pool.js';
import { splitWords } from '../naming/words.js';
import { repeat, type YieldIfDue } from '../pacing.js';
import { findCompounds } from './compounds.js';
import { isIngestionColumn } from './english.js';
import { Lexicon, merged, type TermId } from './lexicon.js';
import { Rows } from './rows.js';
import { familyOf } from './type-families.js';

/** What each distinct column stands for, by its id. */
export interface ColumnMeanings {
  lexicon: Lexicon;
  /** Undefined for a column that a loader added. */
  termOf(column: ColumnId): TermId | undefined;
  familyOf(column: ColumnId): number;
  families: string[];
}

const NO_TERM = -1;

/** `otherNames` are those of tables and schemas, as words. They too show how to split a compound. */
export async function readColumns(
  { names, types }: ColumnPool,
  otherNames: Iterable<string[]>,
  synonyms: Record<string, string[]>,
  yieldIfDue: YieldIfDue,
): Promise<ColumnMeanings> {
  const spellingIds = new Map<string, number>();
  const split = new Rows();

  const add = (words: string[]): void => {
    split.add(
      words.map(
        (word) => spellingIds.get(word) ?? spellingIds.set(word, spellingIds.size).size - 1,
      ),
    );
  };

  await repeat(names.length, yieldIfDue, (column) => {
    const name = names[column] ?? '';

    add(isIngestionColumn(name) ? [] : splitWords(name));
  });

  for (const words of [...otherNames, ...Object.keys(synonyms).map(splitWords)]) add(words);

  const spellings = [...spellingIds.keys()];
  const lexicon = new Lexicon(await findCompounds(split, spellings, yieldIfDue), synonyms);
  const readings = spellings.map((spelling) => lexicon.read(spelling));

  const termOfName = (column: ColumnId): TermId => {
    const words = merged(split.get(column, readings));
    if (words.length > 0) return lexicon.termFor(words);

    const fillers = split.get(column, spellings);

    return fillers.length > 0 ? lexicon.termOf(fillers) : NO_TERM;
  };

  const familyIds = new Map<string, number>();
  const familiesByType = new Map<string | null, number>();
  const familyIdOf = (type: string | null): number =>
    remembered(familyIds, familyOf(type), () => familyIds.size);

  // Side by side, since they are always wanted together.
  const meanings = new Int32Array(2 * names.length);

  await repeat(names.length, yieldIfDue, (column) => {
    meanings[2 * column] = termOfName(column);
    meanings[2 * column + 1] = remembered(familiesByType, types[column] ?? null, familyIdOf);
  });

  return {
    lexicon,
    termOf: (column) => (meanings[2 * column] === NO_TERM ? undefined : meanings[2 * column]),
    familyOf: (column) => meanings[2 * column + 1] ?? 0,
    families: [...familyIds.keys()],
  };
}
