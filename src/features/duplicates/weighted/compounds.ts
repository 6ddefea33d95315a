import { isNumber, stemOf } from '../naming/words.js';
import { repeat, type YieldIfDue } from '../pacing.js';
import type { Rows } from './rows.js';

interface Spelling {
  text: string;
  /** The letters with which longer words go on from it. They spare joining every two words. */
  continuations: string;
}

const SHORTEST_PART = 2;
const LONGEST_COMPOUND = 40;
const MOST_PARTS = 4;

/**
 * Finds the words that are run together, such as `invoiceline`, with their parts. No dictionary is
 * needed: a word is a compound if some other name in the estate has the same letters as two or more.
 * Each of `names` is a row of places in `vocabulary`.
 */
export async function findCompounds(
  names: Rows,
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
