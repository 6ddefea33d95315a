import type { SqlDialect } from './lineage.js';

export interface Token {
  /** `name` is a quoted identifier, and `broken` is a quote or a comment that is never closed. */
  kind: 'word' | 'name' | 'string' | 'number' | 'symbol' | 'broken';
  text: string;
  /** For matching: a word in upper case, a symbol's text, or empty for any other kind. */
  key: string;
  /** The white space before it. A comment counts as one space, unless comments are kept. */
  space: string;
}

const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d*)?(?:e[+-]?\d+)?(?:bd|[dflsy])?)(?![\p{L}\p{N}_])/iuy;
const WORD = /[\p{L}\p{N}\p{M}_]+/uy;
const SPACE = /\s+/y;
const LINE_END = /[\r\n]|$/g;
const DOLLAR_QUOTE = /\$[a-z_]*\$/iy;

/** In these dialects, a backslash is an escape and double quotes make a string. */
const HIVE_LIKE: SqlDialect[] = ['databricks', 'spark', 'mysql'];

/**
 * Accepts any text. Strings are scanned by hand, because a regular expression overflows the stack
 * on a long one. With comments kept, joining the tokens' spaces and texts gives back the input.
 */
export function tokenise(
  sql: string,
  dialect: SqlDialect = 'databricks',
  comments?: 'keep comments',
): Token[] {
  const isHiveLike = HIVE_LIKE.includes(dialect);
  const tokens: Token[] = [];

  let space = '';
  let at = 0;

  while (at < sql.length) {
    const blank = endOf(SPACE, sql, at);
    const comment = blank ?? endOfComment(sql, at);

    if (comment !== undefined && comment !== UNCLOSED) {
      if (blank !== undefined || comments) space += sql.slice(at, comment);
      else space ||= ' ';

      at = comment;
      continue;
    }

    const isNamePart =
      space === '' && tokens.at(-1)?.key === '.' && tokens.at(-2)?.kind !== 'symbol';
    const [kind, end] =
      comment === UNCLOSED ? ['broken' as const, UNCLOSED] : scan(sql, at, isHiveLike, isNamePart);

    const text = sql.slice(at, end === UNCLOSED ? undefined : end);
    const key = kind === 'word' ? text.toUpperCase() : kind === 'symbol' ? text : '';

    tokens.push({ kind: end === UNCLOSED ? 'broken' : kind, text, key, space });
    space = '';
    at += text.length;
  }

  if (comments) tokens.push({ kind: 'symbol', text: '', key: '', space });

  return tokens;
}

/** A token's text without its quotes and escapes. */
export function unquoted({ kind, text }: Token): string {
  if (kind !== 'name' && kind !== 'string') return text;

  const opening = text.search(/['"`]/);
  const quote = text.charAt(opening);
  const inside = text.slice(opening + 1, -1).replaceAll(quote + quote, quote);

  return kind === 'string' && opening === 0 ? inside.replace(/\\(['"\\])/g, '$1') : inside;
}

const UNCLOSED = -1;

function scan(
  sql: string,
  at: number,
  isHiveLike: boolean,
  isNamePart: boolean,
): [Token['kind'], number] {
  const first = sql.charAt(at);
  const second = sql.charAt(at + 1);

  if (first === '`' || (first === '"' && !isHiveLike)) return ['name', endOfQuoted(sql, at, false)];
  if (first === "'" || first === '"') return ['string', endOfQuoted(sql, at, isHiveLike)];

  if ((second === "'" || (second === '"' && isHiveLike)) && /[rxne]/i.test(first)) {
    return ['string', endOfQuoted(sql, at + 1, /e/i.test(first))];
  }

  const tagEnd = first === '$' ? endOf(DOLLAR_QUOTE, sql, at) : undefined;

  if (tagEnd !== undefined) {
    const closing = sql.indexOf(sql.slice(at, tagEnd), tagEnd);

    return ['string', closing === -1 ? UNCLOSED : closing + tagEnd - at];
  }

  const number = first >= '0' && first <= '9' ? endOf(NUMBER, sql, at) : undefined;
  if (number !== undefined && !(isNamePart && /\D/.test(sql.slice(at, number))))
    return ['number', number];

  const word = endOf(WORD, sql, at);

  return word === undefined
    ? ['symbol', at + (first === '|' && second === '>' ? 2 : 1)]
    : ['word', word];
}

function endOf(pattern: RegExp, sql: string, at: number): number | undefined {
  pattern.lastIndex = at;

  return pattern.test(sql) ? pattern.lastIndex : undefined;
}

function endOfQuoted(sql: string, opening: number, hasEscapes: boolean): number {
  const quote = sql[opening];

  for (let at = opening + 1; at < sql.length; at += 1) {
    if (sql[at] === '\\' && hasEscapes) at += 1;
    else if (sql[at] === quote && sql[at + 1] === quote) at += 1;
    else if (sql[at] === quote) return at + 1;
  }

  return UNCLOSED;
}

/** Block comments can nest. */
function endOfComment(sql: string, at: number): number | undefined {
  if (sql.startsWith('--', at)) return endOf(LINE_END, sql, at);
  if (!sql.startsWith('/*', at)) return undefined;

  const marks = /\/\*|\*\//g;
  let depth = 0;
  let lastEnd = UNCLOSED;

  marks.lastIndex = at;

  for (let mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    depth += mark[0] === '/*' ? 1 : -1;

    if (mark[0] === '*/') lastEnd = marks.lastIndex;
    if (depth === 0) break;
  }

  return lastEnd;
}
