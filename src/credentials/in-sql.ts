import type { SqlDialect } from '../sql/lineage.js';
import { type Token, tokenise, unquoted } from '../sql/tokens.js';
import { maskInText, mayHoldCredentials } from './in-text.js';
import { keyArguments } from './key-arguments.js';
import { couldBeSecret, isSecretName, MASK } from './secret-names.js';

/** The tokens that may come between a name and its value: `key => 'x'`, `salt STRING DEFAULT 'x'`. */
const CONNECTORS = ['=', '>', '<', '!', ':', 'BY', 'STRING', 'DEFAULT'];

/** These two limits count tokens. */
const MOST_CONNECTORS = 3;
const LONGEST_NAME = 40;

/** These functions take alternating names and values. In other lists, a name follows a name. */
const TAKES_PAIRS = ['MAP', 'NAMED_STRUCT'];

/**
 * Masks the credentials in SQL. It changes only literals, comments and quoted locations, so lineage
 * is unaffected: in `a.token = b.token`, the value is a column and stays.
 */
export function maskInSql(sql: string, dialect?: SqlDialect): string {
  if (!mayHoldCredentials(sql)) return sql;

  const tokens = tokenise(sql, dialect, 'keep comments');
  const keys = keyArguments(tokens);
  const calls: string[] = [];

  const pieces = tokens.map((token, index) => {
    if (token.key === '(') calls.push(tokens[index - 1]?.key ?? '');
    if (token.key === ')') calls.pop();

    const isSecret = keys.has(token) || isSecretValue(tokens, index, calls.at(-1) ?? '');

    return maskInText(token.space) + (isSecret ? `'${MASK}'` : maskInside(token));
  });

  return withSettingsMasked(tokens, pieces);
}

/** A Spark setting's value needs no quotes, so a SET statement is also masked as plain text. */
function withSettingsMasked(tokens: Token[], pieces: string[]): string {
  let masked = '';
  let start = 0;

  for (const [index, { key }] of tokens.entries()) {
    if (key !== ';' && index < tokens.length - 1) continue;

    const statement = pieces.slice(start, index + 1).join('');
    const isSetting = tokens[start]?.key === 'SET' && !tokens[start + 1]?.key.startsWith('VAR');

    masked += isSetting ? maskInText(statement) : statement;
    start = index + 1;
  }

  return masked;
}

function maskInside(token: Token): string {
  if (token.kind !== 'string' && token.kind !== 'name') return maskInText(token.text);

  const opening = token.text.slice(0, token.text.search(/['"`$]/) + 1);
  const quote = opening.at(-1) ?? '';
  if (quote === '$') return maskInText(token.text);

  const inside = unquoted(token);
  const masked = maskInText(inside);

  if (masked === inside) return token.text;

  const escaped = masked.replaceAll(quote, quote + quote);
  const hasEscapes = token.kind === 'string' && opening === quote;

  return opening + (hasEscapes ? escaped.replaceAll('\\', '\\\\') : escaped) + quote;
}

function isSecretValue(tokens: Token[], index: number, call: string): boolean {
  const token = tokens[index];
  if (token?.kind !== 'string' && token?.kind !== 'broken') return false;
  if (!couldBeSecret(unquoted(token))) return false;

  // The value comes first in `SELECT 'x' AS salt`.
  if (tokens[index + 1]?.key === 'AS' && tokens[index - 1]?.kind !== 'string') {
    if (isSecretName(nameEndingAt(tokens, index + 2))) return true;
  }

  let at = index - 1;
  const before = tokens[at]?.key;

  // Matches `'Pwd=' || 'x'`. Without the `=` or `:`, they are parts of a table's name or a path.
  if (before === '|' || (before === ',' && call === 'CONCAT')) {
    const start = nameEndingAt(tokens, before === '|' ? at - 2 : at - 1);

    return /[=:] ?$/.test(start) && isSecretName(start);
  }

  if (before === ',' && TAKES_PAIRS.includes(call) && tokens[at - 1]?.kind === 'string') at -= 1;

  while (index - at <= MOST_CONNECTORS && CONNECTORS.includes(tokens[at]?.key ?? '')) at -= 1;

  return tokens[at]?.key === 'IDENTIFIED' || isSecretName(nameEndingAt(tokens, at));
}

/** A setting's whole name, such as `fs.s3a.secret.key`, but only the column of `token.symbol`. */
function nameEndingAt(tokens: Token[], last: number): string {
  const token = tokens[last];
  if (token === undefined) return '';
  if (token.kind === 'string') return /\s/.test(unquoted(token).trim()) ? '' : unquoted(token);

  let first = last;
  while (tokens[first - 1]?.key === '.' && last - first < LONGEST_NAME) first -= 2;

  const parts = tokens.slice(Math.max(first, 0), last + 1).map(unquoted);

  return parts.length > 3 ? parts.join('') : unquoted(token);
}
