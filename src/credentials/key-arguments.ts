import { type Token, unquoted } from '../sql/tokens.js';

/** The functions that take a key or a salt, in Databricks, Trino, Redshift and other databases. */
export const KEYED_FUNCTION =
  /\w{0,40}(?:(?:en|de)crypt|hmac|sha(?:1|2|224|256|384|512)|md5|hash)\w{0,20}|sha|crypt|digest|crc32|murmur3/i;

const IS_KEYED = new RegExp(`^(?:${KEYED_FUNCTION.source})$`, 'i');

/** The arguments of these name a stored secret, a date format or a table, and are never keys. */
const TAKES_NO_KEY = /^(?:(?:try_)?secret|date_format|date_trunc|to_char|identifier)$/i;

/** A separator, or the name of an algorithm, a mode or an encoding. */
const NO_KEY =
  /^(?:[^\p{L}\p{N}]{0,4}|gcm|ecb|cbc|pkcs|none|default|aes|md5|sha\d*(?:[-_]\d+)?|utf-?\d+|hex|base64)$/iu;

/** Shorter numbers are lengths, as in `sha2(email, 256)`. */
const SHORTEST_NUMERIC_KEY = 5;

/**
 * Finds the literals inside calls that encrypt or hash. A salt can be concatenated anywhere in the
 * call, so every literal that could be a salt or a key is treated as one.
 */
export function keyArguments(tokens: Token[]): Set<Token> {
  const keys = new Set<Token>();
  const isInKeyedCall: boolean[] = [];

  for (const [index, token] of tokens.entries()) {
    const isInside = isInKeyedCall.at(-1) ?? false;

    if (token.key === '(') {
      const before = tokens[index - 1];
      const called = before ? unquoted(before) : '';

      isInKeyedCall.push(IS_KEYED.test(called) || (isInside && !TAKES_NO_KEY.test(called)));
    } else if (token.key === ')') isInKeyedCall.pop();
    else if (isInside && couldBeKey(token)) keys.add(token);
  }

  return keys;
}

function couldBeKey(token: Token): boolean {
  if (token.kind === 'number') return token.text.length >= SHORTEST_NUMERIC_KEY;

  return token.kind === 'broken' || (token.kind === 'string' && !NO_KEY.test(unquoted(token)));
}
