import type { SqlPolicy } from '../model/definitions.js';
import { digest } from '../model/digest.js';
import type { SqlDialect } from './lineage.js';
import { type Token, tokenise } from './tokens.js';

/** Their first argument names a table or a location, which lineage shows anyway. */
const NAMING_FUNCTIONS = ['IDENTIFIER', 'TABLE_CHANGES', 'READ_FILES', 'CLOUD_FILES'];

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
  const shape = tokenise(sql)
    .map((token, index, tokens) => maskedText(token, index, tokens).replace(/^'\?'$/, '?'))
    .join(' ')
    .toLowerCase()
    .replaceAll('? , ', '')
    .replaceAll('( ? ) , ', '')
    .replace(/ ;$/, '');

  return digest(shape);
}

function maskedText({ kind, text }: Token, index: number, tokens: Token[]): string {
  if (kind === 'number') return '?';
  if (kind !== 'string' && kind !== 'broken') return text;

  const isFirstArgument =
    tokens[index - 1]?.key === '(' && NAMING_FUNCTIONS.includes(tokens[index - 2]?.key ?? '');

  return isFirstArgument && PLAIN_NAME.test(text) ? text : "'?'";
}
