const WORD = /\p{Lu}+s?(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
const PLAIN_WORD = /[a-z]+|\d+/g;
const PLAIN_NAME = /^[a-z\d_]+$/;

const IRREGULAR = new Map([
  ['people', 'person'],
  ['children', 'child'],
  ['indices', 'index'],
  ['ids', 'id'],
  ['skus', 'sku'],
  ['menus', 'menu'],
]);

/** Splits a name at punctuation, digits and changes of case. A name without words is returned whole. */
export function splitWords(name: string): string[] {
  const words = PLAIN_NAME.test(name)
    ? name.match(PLAIN_WORD)
    : name.match(WORD)?.map((word) => word.toLowerCase());

  return words ?? [name];
}

export function withoutAccents(text: string): string {
  return PLAIN_NAME.test(text) ? text : text.normalize('NFD').replace(/\p{M}/gu, '');
}

/** The words of any text, in lower case and without accents. */
export function plainWords(text: string): string[] {
  return splitWords(text).map(withoutAccents);
}

/** Reduces a word and its plural to one stem, which need not be a word: `caches` gives `cach`. */
export function stemOf(word: string): string {
  if (word.length < 4) return IRREGULAR.get(word) ?? word;

  return (
    IRREGULAR.get(word) ??
    word
      .replace(/(?<![su])s$/, '')
      .replace(/(?<=..)ie$/, 'y')
      .replace(/(?<=ss|x|ch|sh|.us)e$/, '')
  );
}

export function isNumber(word: string): boolean {
  // `splitWords` separates digits from letters, so checking the first character is enough.
  const first = word.charAt(0);

  return first >= '0' && first <= '9';
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

export function titleCase(text: string): string {
  return text.replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase());
}
