import { getOrCreate } from '../../../model/collections.js';
import { forEach, type YieldIfDue } from '../yielding.js';
import type { Lexicon, Word } from './lexicon.js';
import type { TableClass } from './table-classes.js';

/** Both lists are indexed by class id. */
export interface WordPairs {
  /** The words of the class's schemas that also occur in some table's name. */
  schemaWordsByClass: Word[][];
  /** Ids, from 0, for each pair of words in its name, and each word of its name with a schema word. */
  pairs: number[][];
  pairCount: number;
}

const MOST_WORDS = 6;
const MOST_SCHEMAS = 10;

/** Uses pairs of words as blocking keys: hundreds of tables share one word, but few share two. */
export async function pairWords(
  classes: TableClass[],
  lexicon: Lexicon,
  yieldIfDue: YieldIfDue,
): Promise<WordPairs> {
  const usedInNames = new Set<Word>();
  await forEach(classes, yieldIfDue, ({ name }) => {
    for (const word of name) if (word.text.length > 1) usedInNames.add(word);
  });

  const ids = new Map<number, number>();
  const nextId = (): number => ids.size;
  const idOf = (a: Word, b: Word): number =>
    getOrCreate(ids, Math.min(a.id, b.id) * lexicon.words.length + Math.max(a.id, b.id), nextId);

  const schemaWordsByClass: Word[][] = [];
  const pairs: number[][] = [];

  await forEach(classes, yieldIfDue, ({ name, members }) => {
    const schemaWords: Word[] = [];

    for (const member of members.slice(0, MOST_SCHEMAS)) {
      for (const word of member.schemaWords) {
        if (usedInNames.has(word) && !name.includes(word) && !schemaWords.includes(word))
          schemaWords.push(word);
      }
    }

    const own = rarest(name);
    const all = own.concat(rarest(schemaWords));
    const found: number[] = [];

    for (const [index, word] of own.entries()) {
      for (const other of all.slice(index + 1)) found.push(idOf(word, other));
    }

    schemaWordsByClass.push(schemaWords);
    pairs.push(found.slice());
  });

  return { schemaWordsByClass, pairs, pairCount: ids.size };
}

function rarest(words: readonly Word[]): readonly Word[] {
  return words.length <= MOST_WORDS
    ? words
    : words.toSorted((a, b) => b.nameWeight - a.nameWeight).slice(0, MOST_WORDS);
}
