import { isNumber, stemOf } from '../naming/words.js';
import { repeat, type YieldIfDue } from '../yielding.js';
import type { PackedLists } from './packed-lists.js';

interface Spelling {
  text: string;
  /**
   * The letters that follow this word at the start of longer words. Most pairs of words fail this
   * check, and need not be joined.
   */
  continuations: string;
}

const SHORTEST_PART = 2;
const LONGEST_COMPOUND = 40;
const MOST_PARTS = 4;

/**
 * Finds compound words, such as `invoiceline`, and their parts. It needs no dictionary: a word is a
 * compound if some other name spells the same letters as two or more words. Each list in `names`
 * holds indexes into `vocabulary`.
 */
export async function findCompounds(
  names: PackedLists,
  vocabulary: string[],
  yieldIfDue: YieldIfDue,
): Promise<Map<string, string[]>> {
  const stems = new Set(vocabulary.map(stemOf));
  const spellings = withContinuations(vocabulary, stems);
  const compounds = new Map<string, string[]>();

  const lookFrom = (words: Spelling[], start: number): void => {
    if (!words[start]?.continuations.includes(words[start + 1]?.text[0] ?? ' ')) return;

    for (let end = start + 2; end <= Math.min(words.length, start + MOST_PARTS); end += 1) {
      const parts = words.slice(start, end).map(({ text }) => text);
      const stem = stemOf(parts.join(''));

      if (stems.has(stem) && !compounds.has(stem) && parts.every((part) => isPartOf(part, stem))) {
        compounds.set(stem, parts);
      }
    }
  };

  await repeat(names.length, yieldIfDue, (name) => {
    const words = names.get(name, spellings);

    for (let start = 0; start < words.length - 1; start += 1) lookFrom(words, start);
  });

  return compounds;
}

function withContinuations(vocabulary: string[], stems: ReadonlySet<string>): Spelling[] {
  const spellings = new Map(vocabulary.map((text) => [text, { text, continuations: '' }]));

  for (const stem of stems) {
    if (isNumber(stem) || stem.length > LONGEST_COMPOUND) continue;

    for (let cut = SHORTEST_PART; cut <= stem.length - SHORTEST_PART; cut += 1) {
      const start = spellings.get(stem.slice(0, cut));
      const letter = stem.charAt(cut);

      if (start && !start.continuations.includes(letter)) start.continuations += letter;
    }
  }

  return [...spellings.values()];
}

function isPartOf(part: string, compound: string): boolean {
  return part.length >= SHORTEST_PART && part.length < compound.length;
}
