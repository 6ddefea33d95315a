import { getOrCreate } from '../../../model/collections.js';
import { SYNONYMS } from '../naming/synonyms.js';
import { isNumber, splitWords, stemOf } from '../naming/words.js';
import { COMMONPLACE_WORDS, STOP_WORDS, WORD_SYNONYMS } from './english.js';
import { PackedLists } from './packed-lists.js';

/** A word, standing for all of its spellings and synonyms. */
export interface Word {
  id: number;
  text: string;
  /** Identifies its first letters. One word can abbreviate another only if these are equal. */
  prefixId: number;
  isCommonplace: boolean;
  isNumber: boolean;
  /** Its inverse document frequency in column names, and in table and schema names. */
  columnWeight: number;
  nameWeight: number;
}

/** A normalised name: a set of words, in any order. Ids count from 0. */
export type TermId = number;

const SHORTEST_ABBREVIATION = 3;

/** Normalises names into terms, so that `StudentID`, `pupil_ids` and `studentid` are equal. */
export class Lexicon {
  readonly words: Word[] = [];
  readonly #terms = new PackedLists();

  readonly #compounds: ReadonlyMap<string, string[]>;
  readonly #bySpelling = new Map<string, Word[]>();
  readonly #byStem = new Map<string, Word>();
  readonly #prefixIds = new Map<string, number>();
  readonly #byHash = new Map<number, TermId>();
  /** Maps each synonym to its canonical term. */
  readonly #canonicalTerms = new Map<TermId, TermId>();

  /** `compounds` maps each compound word to its parts. */
  constructor(compounds: ReadonlyMap<string, string[]>, synonyms: Record<string, string[]>) {
    this.#compounds = compounds;

    const pairs = [WORD_SYNONYMS, SYNONYMS, synonyms]
      .flatMap((table) => Object.entries(table))
      .flatMap(([canonical, variants]) =>
        variants.map((each) => [canonical, each].map(splitWords)),
      );

    for (const [canonical = [], variant = []] of pairs) {
      if (canonical.length === 1 && variant.length === 1)
        this.#equateWords(canonical[0], variant[0]);
    }

    for (const [canonical = [], variant = []] of pairs) this.#equateTerms(canonical, variant);
  }

  get termCount(): number {
    return this.#terms.length;
  }

  termOf(spellings: string[]): TermId {
    return this.termFor(this.wordsOf(spellings));
  }

  termFor(words: Word[]): TermId {
    const term = this.#intern(words);

    return this.#canonicalTerms.get(term) ?? term;
  }

  /** Call this after the last new term. It frees the lookup, which is most of the lexicon's memory. */
  seal(): void {
    this.#byHash.clear();
  }

  wordsIn(term: TermId): Word[] {
    return this.#terms.get(term, this.words);
  }

  /** The distinct words of a name. Stop words are left out, unless it has no others. */
  wordsOf(spellings: string[]): Word[] {
    const words = merged(spellings.map((spelling) => this.read(spelling)));

    return words.length > 0 ? words : spellings.map((spelling) => this.#word(spelling));
  }

  /** Usually gives one word, but none for a stop word and several for a compound. */
  read(spelling: string): Word[] {
    return getOrCreate(this.#bySpelling, spelling, () => {
      if (STOP_WORDS.has(spelling)) return [];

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
    return getOrCreate(this.#byStem, stemOf(spelling), (text) => {
      const prefix = isNumber(text) ? text : text.slice(0, SHORTEST_ABBREVIATION);

      const word = {
        id: this.words.length,
        text,
        prefixId: getOrCreate(this.#prefixIds, prefix, () => this.#prefixIds.size),
        isCommonplace: COMMONPLACE_WORDS.has(spelling) || COMMONPLACE_WORDS.has(text),
        isNumber: isNumber(text),
        columnWeight: 0,
        nameWeight: 0,
      };

      this.words.push(word);

      return word;
    });
  }

  #equateWords(canonical = '', variant = ''): void {
    redirect(this.#byStem, this.#word(variant), this.#word(canonical));
  }

  #equateTerms(canonical: string[], variant: string[]): void {
    const [from, to] = [this.termOf(variant), this.termOf(canonical)];

    redirect(this.#canonicalTerms.set(from, from), from, to);
  }
}

export function merged(lists: Word[][]): Word[] {
  const words: Word[] = [];

  for (const list of lists) for (const word of list) if (!words.includes(word)) words.push(word);

  return words;
}

/** Repoints every entry from `from` to `to`, which merges lists of synonyms that overlap. */
function redirect<Key, Value>(entries: Map<Key, Value>, from: Value, to: Value): void {
  for (const [key, value] of entries) if (value === from) entries.set(key, to);
}

/** Independent of the words' order, and small enough for V8 to store as an integer. */
function hashOf(words: Word[]): number {
  let hash = 0;

  for (const { id } of words) {
    const spread = Math.imul(id + 1, 0x9e3779b1);

    hash = (hash + Math.imul(spread ^ (spread >>> 15), 0x85ebca6b)) | 0;
  }

  return hash >>> 3;
}

const ABBREVIATION_CREDIT = 0.95;

/** A single extra letter usually makes a different word, as with `plan` and `plant`. */
const LEAST_LETTERS_SAVED = 2;

/** Returns 1 if `among` has the word, nearly 1 if it has an abbreviation or expansion, or else 0. */
export function findWord(word: Word, among: readonly Word[]): number {
  let credit = 0;

  for (const other of among) {
    if (other === word) return 1;

    if (other.prefixId === word.prefixId && (isShortFor(word, other) || isShortFor(other, word))) {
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
