import type { Treatment } from '../model/treatments.js';

/** `over` stands for a window's keys, and `is_null` for IS NULL. Neither passes a value on. */
const TREATED_BY: [Treatment, string[]][] = [
  ['counted', ['count', 'count_if', 'regr_count', 'approx_count_distinct', 'approx_distinct']],
  ['counted', ['is_null', 'isnull', 'isnotnull', 'over']],
  ['hashed', ['sha', 'sha1', 'sha2', 'sha256', 'sha512', 'md5', 'hash', 'xxhash64', 'crc32']],
  ['encrypted', ['aes_encrypt']],
  ['decrypted', ['aes_decrypt', 'try_aes_decrypt']],
];

const BY_NAME = new Map(
  TREATED_BY.flatMap(([treatment, names]) => names.map((name) => [name, treatment] as const)),
);

const MENTION = new RegExp(String.raw`\b(${[...BY_NAME.keys(), 'null', 'case'].join('|')})\b`, 'i');

export function treatmentBy(name: string): Treatment {
  return BY_NAME.get(name);
}

/** False for most statements, which then need no parse. */
export function mayTreatValues(sql: string): boolean {
  return MENTION.test(sql);
}
