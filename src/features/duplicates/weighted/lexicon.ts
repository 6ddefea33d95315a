import { remembered } from '../../../model/collections.js';
import { SYNONYMS } from '../naming/synonyms.js';
import { isNumber, splitWords, stemOf } from '../naming/words.js';
import { COMMONPLACE_WORDS, FILLERS, WORD_SYNONYMS } from './english.js';
import { Rows } from './rows.js';

/** A word in all of its spellings. */
export interface Word {
  id: number;
  text: string;
  /** Equal for two words of which one could be short for the other. */
  opening: number;
  isCommonplace: boolean;
  isNumber: boolean;
  /** How telling it is in a column's name, and in a table's or a schema's. */
  inColumns: number;
  inNames: number;
}

/** A name in all of its spellings: its words, in no order. Terms count from 0. */
export type TermId = number;

const SHORTEST_ABBREVIATION = 3;

/** Turns names into terms, so that `StudentID`, `pupil_ids` and `studentid` are one. */
export class Lexicon {
  readonly words: Word[] = [];
  readonly #terms = new Rows();

  readonly #compounds: ReadonlyMap<string, string[]>;
  readonly #bySpelling = new Map<string, Word[]>();
  readonly #byStem = new Map<string, Word>();
  readonly #openings = new Map<string, number>();
  readonly #byHash = new Map<number, TermId>();
  /** The term that each synonym stands for. */
  readonly #heads = new Map<TermId, TermId>();

  /** `compounds` gives the parts of words that were run together. */
  constructor(compounds: ReadonlyMap<string, string[]>, synonyms: Record<string, string[]>) {
    this.#compounds = compounds;

    const pairs = [WORD_SYNONYMS, SYNONYMS, synonyms]
      .flatMap((table) => Object.entries(table))
      .flatMap(([head, variants]) => variants.map((each) => [head, each].map(splitWords)));

    for (const [head = [], variant = []] of pairs) {
      if (head.length === 1 && variant.length === 1) this.#equateWords(head[0], variant[0]);
    }

    for (const [head = [], variant = []] of pairs) this.#equateTerms(head, variant);
  }

  get termCount(): number {
    return this.#terms.length;
  }

  termOf(spellings: string[]): TermId {
    return this.termFor(this.wordsOf(spellings));
  }

  termFor(words: Word[]): TermId {
    const term = this.#intern(words);

    return this.#heads.get(term) ?? term;
  }

  wordsIn(term: TermId): Word[] {
    return this.#terms.get(term, this.words);
  }

  /** Each once. Fillers are left out, unless there is nothing else. */
  wordsOf(spellings: string[]): Word[] {
    const words = merged(spellings.map((spelling) => this.read(spelling)));

    return words.length > 0 ? words : spellings.map((spelling) => this.#word(spelling));
  }

  /** One word as a rule, none for a filler, and several for a compound. */
  read(spelling: string): Word[] {
    return remembered(this.#bySpelling, spelling, () => {
      if (FILLERS.has(spelling)) return [];

      const parts = this.#compounds.get(stemOf(spelling));

      return parts ? parts.flatMap((part) => this.read(part)) : [this.#word(spelling)];
    });
  }

  #intern(words: Word[]): TermId {
    for (let hash = hashOf(words); ; hash += 1) {
      const term = this.#byHash.get(hash);

      if (term === undefined) {
        this.#byHash.set(hash, this.#terms.length);

        return this.#terms.add(words.map(({ id }) => id));
      }

      const known = this.wordsIn(term);
      if (known.length === words.length && known.every((word) => words.includes(word))) return term;
    }
  }

  #word(spelling: string): Word {
    return remembered(this.#byStem, stemOf(spelling), (text) => {
      const opening = isNumber(text) ? text : text.slice(0, SHORTEST_ABBREVIATION);

      const word = {
        id: this.words.length,
        text,
        opening: remembered(this.#openings, opening, () => this.#openings.size),
        isCommonplace: COMMONPLACE_WORDS.has(spelling) || COMMONPLACE_WORDS.has(text),
        isNumber: isNumber(text),
        inColumns: 0,
        inNames: 0,
      };

      this.words.push(word);

      return word;
    });
  }

  #equateWords(head = '', variant = ''): void {
    redirect(this.#byStem, this.#word(variant), this.#word(head));
  }

  #equateTerms(head: string[], variant: string[]): void {
    const [from, to] = [this.termOf(variant), this.termOf(head)];

    redirect(this.#heads.set(from, from), from, to);
  }
}

export function merged(lists: Word[][]): Word[] {
  const words: Word[] = [];

  for (const list of lists) for (const word of list) if (!words.includes(word)) words.push(word);

  return words;
}

/** Whatever meant `from` now means `to`, so that lists of synonyms that overlap become one. */
function redirect<Key, Value>(meanings: Map<Key, Value>, from: Value, to: Value): void {
  for (const [key, value] of meanings) if (value === from) meanings.set(key, to);
}

/** The same in any order, and small enough for V8 to keep as an integer. */
function hashOf(words: Word[]): number {
  let hash = 0;

  for (const { id } of words) {
    const spread = Math.imul(id + 1, 0x9e3779b1);

    hash = (hash + Math.imul(spread ^ (spread >>> 15), 0x85ebca6b)) | 0;
  }

  return hash >>> 3;
}

const ABBREVIATION_CREDIT = 0.95;

/** One letter more makes another word, as with `plan` and `plant`. */
const LEAST_LETTERS_SAVED = 2;

/** 1 if a word is among some others, and nearly that if it is short for one, or one is for it. */
export function findWord(word: Word, among: readonly Word[]): number {
  let credit = 0;

  for (const other of among) {
    if (other === word) return 1;

    if (other.opening === word.opening && (isShortFor(word, other) || isShortFor(other, word))) {
      credit = ABBREVIATION_CREDIT;
    }
  }

  return credit;
}

function isShortFor(short: Word, long: Word): boolean {
  return (
    long.text.length >= short.text.length + LEAST_LETTERS_SAVED && long.text.startsWith(short.text)
  );
}
