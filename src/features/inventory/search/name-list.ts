import { searchable } from '../../../model/names.js';

/** A letter or two matches nearly every name, and ranking them all would take too long. */
export const MOST_RANKED = 20_000;

/** Searches many names at once. They are joined into one string, which V8 scans far faster. */
export class NameList {
  readonly #text: string;
  readonly #starts: Int32Array;

  constructor(names: readonly string[]) {
    const lines = names.map((name) => searchable(name).replaceAll('\n', ' '));

    this.#text = `\n${lines.join('\n')}\n`;
    this.#starts = new Int32Array(lines.length + 1);
    this.#starts[0] = 1;

    for (const [index, line] of lines.entries()) {
      this.#starts[index + 1] = (this.#starts[index] ?? 0) + line.length + 1;
    }
  }

  /**
   * The positions of the names that contain every word of the query, in four ranks: the longest word
   * is the name's whole last part, or starts that part, or starts a word in it, or is anywhere else.
   * Matches after the first `mostRanked` all go in the last rank.
   */
  find(query: string, mostRanked = MOST_RANKED): number[][] {
    const words = searchable(query).split(/\s+/).filter(Boolean);
    const [longest, ...others] = words.toSorted((a, b) => b.length - a.length);
    if (longest === undefined) return [];

    const ranks: number[][] = [[], [], [], []];
    let line = 0;
    let found = 0;

    for (let at = this.#text.indexOf(longest); at !== -1; ) {
      while ((this.#starts[line + 1] ?? 0) <= at) line += 1;

      const [start = 0, next = 0] = [this.#starts[line], this.#starts[line + 1]];
      const name = others.length > 0 ? this.#text.slice(start, next) : '';

      if (others.every((word) => name.includes(word))) {
        ranks[found < mostRanked ? this.#rank(longest, start, next - 1) : 3]?.push(line);
        found += 1;
      }

      at = this.#text.indexOf(longest, next);
    }

    return ranks;
  }

  /** The positions of the names whose last parts are the text, which must be `searchable`. */
  endingIn(text: string): number[] {
    const ending = `${text}\n`;
    const positions: number[] = [];
    let line = 0;

    for (let at = this.#text.indexOf(ending); at !== -1; at = this.#text.indexOf(ending, at + 1)) {
      while ((this.#starts[line + 1] ?? 0) <= at) line += 1;

      if (at === this.#starts[line] || this.#text[at - 1] === '.') positions.push(line);
    }

    return positions;
  }

  #rank(word: string, start: number, end: number): number {
    const text = this.#text;

    let partStart = end;
    while (partStart > start && text[partStart - 1] !== '.') partStart -= 1;

    if (text.startsWith(word, partStart)) return partStart + word.length === end ? 0 : 1;

    for (let at = partStart + 1; at + word.length <= end; at += 1) {
      if (text[at - 1] === '_' && text.startsWith(word, at)) return 2;
    }

    return 3;
  }
}
