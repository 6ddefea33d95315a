import type { SqlPolicy } from '../model/definitions.js';
import { digest } from '../text/digest.js';
import type { SqlDialect } from './lineage.js';
import { type Token, tokenise, unquoted } from './tokens.js';

/** The first argument of these names a table or a location, which lineage reveals anyway. */
const NAMING_FUNCTIONS = ['IDENTIFIER', 'TABLE_CHANGES', 'READ_FILES', 'CLOUD_FILES'];

const BEFORE_NAME = ['DIRECTORY', 'INPATH', 'USE', 'CATALOG', 'SCHEMA', 'DATABASE'];

/** The value of a Spark setting is a literal, even without quotes. */
const SETTING = /((?:^|;)\s*SET\s+[\w.`-]+\s*=\s*)[^;(\s][^;(]*(?=;|$)/gi;

/** How many tokens to look back. A name has only a few parts, and a directory a few options. */
const LONGEST_CONCATENATION = 30;
const LONGEST_OPTIONS = 30;

/** Drops comments, and replaces numbers with `?` and strings with `'?'`. It accepts any text. */
export function maskLiterals(sql: string, dialect?: SqlDialect): string {
  return maskAllBut(new Set(), tokenise(sql, dialect));
}

/** Masks text that is kept only until it is parsed. PIVOT values stay, since they name columns. */
export function maskForParsing(sql: string, dialect?: SqlDialect): string {
  const tokens = tokenise(sql, dialect);
  const values = new Set<Token>();
  const openers: string[] = [];

  for (const [index, token] of tokens.entries()) {
    if (token.key === '(') openers.push(tokens[index - 1]?.key ?? '');
    else if (token.key === ')') openers.pop();
    else if (openers.at(-1) === 'IN' && openers.at(-2) === 'PIVOT') values.add(token);
  }

  return maskAllBut(values, tokens);
}

export function keptText(sql: string, policy: SqlPolicy, dialect?: SqlDialect): string | null {
  if (policy === 'none') return null;

  return policy === 'masked' ? maskLiterals(sql, dialect) : sql;
}

/** A hash that ignores literals, the length of lists, comments, spacing and case. */
export function fingerprint(sql: string): string {
  const words = tokenise(sql).map((token, index, tokens) => {
    if (token.kind === 'string' && namesTable(index, tokens)) return token.text;
    if (isLiteral(token)) return '?';

    // Locations are case-sensitive.
    return token.text.includes('/') ? token.text : token.text.toLowerCase();
  });

  const shape = words
    .join(' ')
    .replace(/\( \?[ ,?]*\)/g, '(?)')
    .replaceAll('(?) , ', '')
    .replace(/ ;$/, '');

  return digest(shape);
}

function maskAllBut(kept: Set<Token>, tokens: Token[]): string {
  const textOf = (token: Token, index: number): string => {
    if (!isLiteral(token) || kept.has(token)) return token.text;
    if (token.kind === 'number') return '?';

    return token.kind === 'string' && namesTable(index, tokens) ? token.text : "'?'";
  };

  return tokens
    .map((token, index) => token.space + textOf(token, index))
    .join('')
    .trim()
    .replace(SETTING, '$1?');
}

function isLiteral({ kind }: Token): boolean {
  return kind === 'number' || kind === 'string' || kind === 'broken';
}

/** Whether the string at this index names a table or a location. */
function namesTable(index: number, tokens: Token[]): boolean {
  const keyAt = (at: number): string => tokens[at]?.key ?? '';
  const before = keyAt(index - 1);

  if (BEFORE_NAME.includes(before)) return true;
  if (before === 'FROM') return keyAt(index - 2) !== 'DISTINCT' && isLocation(tokens[index]);
  if (followsPathOption(index, tokens)) return isLocation(tokens[index]);

  let first = index;
  while (keyAt(first - 1) === '|' && index - first < LONGEST_CONCATENATION) first -= 3;

  return keyAt(first - 1) === '(' && NAMING_FUNCTIONS.includes(keyAt(first - 2));
}

/** True in `read_files(path => '…')` and `OPTIONS (path '…')`, but not in `WHERE path = '…'`. */
function followsPathOption(index: number, tokens: Token[]): boolean {
  const nameAt = [index - 1, index - 2, index - 3].find(
    (at) => !/^[=>]$/.test(tokens[at]?.key ?? ''),
  );
  const name = tokens[nameAt ?? -1];
  if (nameAt === undefined || name === undefined || unquoted(name).toLowerCase() !== 'path')
    return false;

  const isAfter = (key: string): boolean =>
    tokens.slice(Math.max(0, nameAt - LONGEST_OPTIONS), nameAt).some((token) => token.key === key);

  return NAMING_FUNCTIONS.includes(tokens[nameAt - 2]?.key ?? '') || isAfter('OPTIONS');
}

function isLocation(token: Token | undefined): boolean {
  return /^['"](\w+:)?\//.test(token?.text ?? '');
}
