import { getOrCreate } from '../../../model/collections.js';
import type { ColumnId, ColumnPool } from '../column-pool.js';
import { splitWords } from '../naming/words.js';
import { repeat, type YieldIfDue } from '../yielding.js';
import { findCompounds } from './compounds.js';
import { isIngestionColumn } from './english.js';
import { Lexicon, merged, type TermId } from './lexicon.js';
import { PackedLists } from './packed-lists.js';
import { familyOf } from './type-families.js';

/** The term and the type family of each distinct column. */
export interface ColumnTerms {
  lexicon: Lexicon;
  /** Undefined for an ingestion column, such as `_source_file`. */
  termOf(column: ColumnId): TermId | undefined;
  familyOf(column: ColumnId): number;
  families: string[];
}

const NO_TERM = -1;

/** `otherNames` holds the words of table and schema names, which also help to split compound words. */
export async function readColumnTerms(
  { names, types }: ColumnPool,
  otherNames: Iterable<string[]>,
  synonyms: Record<string, string[]>,
  yieldIfDue: YieldIfDue,
): Promise<ColumnTerms> {
  const spellingIds = new Map<string, number>();
  const split = new PackedLists();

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
  const wordsBySpelling = spellings.map((spelling) => lexicon.read(spelling));

  const termOfName = (column: ColumnId): TermId => {
    const words = merged(split.get(column, wordsBySpelling));
    if (words.length > 0) return lexicon.termFor(words);

    const stopWords = split.get(column, spellings);

    return stopWords.length > 0 ? lexicon.termOf(stopWords) : NO_TERM;
  };

  const familyIds = new Map<string, number>();
  const familiesByType = new Map<string | null, number>();
  const familyIdOf = (type: string | null): number =>
    getOrCreate(familyIds, familyOf(type), () => familyIds.size);

  // Terms and families are interleaved, because they are always read together.
  const packed = new Int32Array(2 * names.length);

  await repeat(names.length, yieldIfDue, (column) => {
    packed[2 * column] = termOfName(column);
    packed[2 * column + 1] = getOrCreate(familiesByType, types[column] ?? null, familyIdOf);
  });

  return unpacking(packed, lexicon, [...familyIds.keys()]);
}

/** This is a function of its own so that its closures keep none of the working lists above alive. */
function unpacking(packed: Int32Array, lexicon: Lexicon, families: string[]): ColumnTerms {
  return {
    lexicon,
    termOf: (column) => (packed[2 * column] === NO_TERM ? undefined : packed[2 * column]),
    familyOf: (column) => packed[2 * column + 1] ?? 0,
    families,
  };
}
