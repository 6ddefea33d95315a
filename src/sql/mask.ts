import type { SqlPolicy } from '../model/definitions.js';
import { digest } from '../model/digest.js';
import type { SqlDialect } from './lineage.js';
import { type Token, tokenise } from './tokens.js';

/** Their first argument names a table or a location, which lineage shows anyway. */
const NAMING_FUNCTIONS = ['IDENTIFIER', 'TABLE_CHANGES', 'READ_FILES', 'CLOUD_FILES'];

const BEFORE_LOCATION = ['FROM', 'DIRECTORY', 'INPATH'];

/** In tokens. A name is built from a few parts at most. */
const LONGEST_CONCATENATION = 30;

/** A location with neither a password nor a query string in it, or a dotted name. */
const PLAIN_NAME = /^['"](\w+:\/)?[\w`./@=* -]+['"]$/;

/** Drops the comments, and puts `?` for each number and `'?'` for each string. Any text can be masked. */
export function maskLiterals(sql: string, dialect?: SqlDialect): string {
  return tokenise(sql, dialect)
    .map((token, index, tokens) => token.space + maskedText(token, index, tokens))
    .join('')
    .trim();
}

export function keptText(sql: string, policy: SqlPolicy, dialect?: SqlDialect): string | null {
  if (policy === 'none') return null;

  return policy === 'masked' ? maskLiterals(sql, dialect) : sql;
}

/** The same for statements that differ only in literals, list lengths, comments, spacing and case. */
export function fingerprint(sql: string): string {
  const words = tokenise(sql).map((token, index, tokens) => {
    if (token.kind === 'string' && isNaming(index, tokens)) return token.text;
    if (isLiteral(token)) return '?';

    // The case of a location counts.
    return token.text.includes('/') ? token.text : token.text.toLowerCase();
  });

  const shape = words
    .join(' ')
    .replace(/\( \?[ ,?]*\)/g, '(?)')
    .replaceAll('(?) , ', '')
    .replace(/ ;$/, '');

  return digest(shape);
}

function maskedText(token: Token, index: number, tokens: Token[]): string {
  if (!isLiteral(token)) return token.text;
  if (token.kind === 'number') return '?';

  return isNaming(index, tokens) && PLAIN_NAME.test(token.text) ? token.text : "'?'";
}

function isLiteral({ kind }: Token): boolean {
  return kind === 'number' || kind === 'string' || kind === 'broken';
}

/** Whether a string stands where a table or a location is named. */
function isNaming(index: number, tokens: Token[]): boolean {
  const keyAt = (at: number): string => tokens[at]?.key ?? '';

  if (BEFORE_LOCATION.includes(keyAt(index - 1)))
    return /^['"](\w+:)?\//.test(tokens[index]?.text ?? '');

  let first = index;
  while (keyAt(first - 1) === '|' && index - first < LONGEST_CONCATENATION) first -= 3;

  return keyAt(first - 1) === '(' && NAMING_FUNCTIONS.includes(keyAt(first - 2));
}
