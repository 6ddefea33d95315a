import { remembered } from '../../../model/collections.js';
import { forEach, type YieldIfDue } from '../pacing.js';
import type { TableKind } from './kinds.js';
import type { Lexicon, Word } from './lexicon.js';

/** By the id of each kind. */
export interface WordPairs {
  /** The words of its schemas that some table has in its name. */
  settings: Word[][];
  /** Every two words of its name, and each with each of its setting. Pairs count from 0. */
  pairs: number[][];
  pairCount: number;
}

const MOST_WORDS = 6;
const MOST_SCHEMAS = 10;

/** Hundreds of tables share any one word, but few share two. */
export async function pairWords(
  kinds: TableKind[],
  lexicon: Lexicon,
  yieldIfDue: YieldIfDue,
): Promise<WordPairs> {
  const inNames = new Set<Word>();
  await forEach(kinds, yieldIfDue, ({ name }) => {
    for (const word of name) if (word.text.length > 1) inNames.add(word);
  });

  const ids = new Map<number, number>();
  const nextId = (): number => ids.size;
  const idOf = (a: Word, b: Word): number =>
    remembered(ids, Math.min(a.id, b.id) * lexicon.words.length + Math.max(a.id, b.id), nextId);

  const settings: Word[][] = [];
  const pairs: number[][] = [];

  await forEach(kinds, yieldIfDue, ({ name, members }) => {
    const setting: Word[] = [];

    for (const member of members.slice(0, MOST_SCHEMAS)) {
      for (const word of member.setting) {
        if (inNames.has(word) && !name.includes(word) && !setting.includes(word))
          setting.push(word);
      }
    }

    const own = rarest(name);
    const all = own.concat(rarest(setting));
    const found: number[] = [];

    for (const [index, word] of own.entries()) {
      for (const other of all.slice(index + 1)) found.push(idOf(word, other));
    }

    settings.push(setting);
    pairs.push(found.slice());
  });

  return { settings, pairs, pairCount: ids.size };
}

function rarest(words: readonly Word[]): readonly Word[] {
  return words.length <= MOST_WORDS
    ? words
    : words.toSorted((a, b) => b.inNames - a.inNames).slice(0, MOST_WORDS);
}
