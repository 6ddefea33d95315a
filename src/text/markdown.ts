import { oneLine } from './printable.js';

/** Punctuation that Markdown acts on. An underscore within a word does nothing, and names are full of them. */
const SPECIAL = /[\\`*[\]<>|~&#$!]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

/** Other people's text, for a line or a table's cell. It can make no link, tag or mention. */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(SPECIAL, '\\$&')
    .replace(/(?<![\p{L}\p{N}])@|:(?=\/\/)|(?<=\bwww)\./giu, '$&&#8203;');
}
