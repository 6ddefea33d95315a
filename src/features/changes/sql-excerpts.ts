import { z } from 'zod';
import { type Token, tokenise } from '../../sql/tokens.js';

export const SqlExcerpts = z
  .object({ from: z.string(), to: z.string() })
  .describe('The part that differs, with a few words on either side.');

export type SqlExcerpts = z.infer<typeof SqlExcerpts>;

const WORDS_AROUND = 2;
const MOST_TOKENS_AROUND = 12;
const MOST_TOKENS = 60;

/** Undefined if two texts differ only in spacing, comments or the case of their words. */
export function excerptsOf(earlier: string, later: string): SqlExcerpts | undefined {
  const [before, after] = [tokenise(earlier), tokenise(later)];
  const shortest = Math.min(before.length, after.length);

  let start = 0;
  while (start < shortest && isSame(before[start], after[start])) start += 1;
  if (start === before.length && start === after.length) return undefined;

  let end = 0;
  while (start + end < shortest && isSame(before.at(-end - 1), after.at(-end - 1))) end += 1;

  const excerpt = (tokens: Token[]): string => {
    const first = wordsAway(tokens, start, -1);
    const last = Math.min(wordsAway(tokens, tokens.length - end, 1), first + MOST_TOKENS);
    const words = tokens.slice(first, last).map(({ space, text }) => (space && ' ') + text);

    return `${first > 0 ? '…' : ''}${words.join('').trim()}${last < tokens.length ? '…' : ''}`;
  };

  return { from: excerpt(before), to: excerpt(after) };
}

/** The position of a space that is a few words from a position, so that no dotted name is cut. */
function wordsAway(tokens: Token[], from: number, direction: 1 | -1): number {
  let at = from;

  for (let words = 0; words < WORDS_AROUND && Math.abs(at - from) < MOST_TOKENS_AROUND; ) {
    if (at + direction < 0 || at + direction > tokens.length) break;

    at += direction;
    if (tokens[at]?.space) words += 1;
  }

  return at;
}

function isSame(a: Token | undefined, b: Token | undefined): boolean {
  return (a?.key || a?.text) === (b?.key || b?.text);
}
