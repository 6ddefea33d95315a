// Recognises the tags by which people mark sensitive data.

import { escapeRegExp } from 'es-toolkit/string';
import type { Tag } from '../../model/inventory.js';
import { plainWords } from '../duplicates/naming/words.js';

/** Keys, or `key=value`, with `*` for anything. Undefined stands for the defaults. */
export type SensitiveTags = string[] | undefined;

/** Each list is matched against whole words, in lower case and without accents. */
function anyOf(phrases: string[]): RegExp {
  return new RegExp(`(?<!\\S)(?:${phrases.join('|')})(?!\\S)`);
}

const SENSITIVE = anyOf([
  's?pii|e?phi|pci|npi|gdpr|hipaa|ccpa|dsgvo|rgpd|lgpd|rodo',
  'personal|personally|sensitive|confidential|restricted|secret|special category',
  'personenbezogen\\w*|vertraulich|persoonsgegevens?|vertrouwelijk|personuppgift\\w*|personoplysning\\w*',
  'personnelles?|confidentiel\\w*|sensibles?|personales|pessoa(?:l|is)|confidencial|personali|osobowe',
]);

/** These mark a column only if they are all that a key or a value says, unlike `email_sent`. */
const KIND_OF_DATA =
  /^(?:e ?mail(?: address)?|phone(?: number)?|ssn|iban|passport|salary|credit card|date of birth|dob)$/;

const LEVEL = anyOf(['sensitivity|confidentiality|privacy|classification']);
const HIGH = anyOf(['high|highly|critical|private']);

const DENIAL = anyOf(['false|no|non|not|none|0|off|n a|nein|nee|nej|free|public|anonymi[sz]ed']);

/** Their values name people and teams, or say how far some work has got. */
const BOOKKEEPING = anyOf([
  'owner|steward|team|department|project|domain|contact|cost',
  'review\\w*|scan\\w*|check\\w*|compliant|retention',
]);

export function sensitiveTagTest(patterns: SensitiveTags): (tag: Tag) => boolean {
  if (patterns === undefined) return isUsuallySensitive;

  const tests = patterns.map((pattern) => {
    const [key = '', ...value] = pattern.split('=');
    const [ofKey, ofValue] = [toRegExp(key), toRegExp(value.join('='))];

    // `pii=false` has the key, and says the opposite.
    return (tag: Tag): boolean =>
      ofKey.test(tag.name) &&
      (value.length > 0 ? ofValue.test(tag.value ?? '') : !isDenial(inWords(tag.value)));
  });

  return (tag) => tests.some((test) => test(tag));
}

function isUsuallySensitive(tag: Tag): boolean {
  if (/^class\./i.test(tag.name)) return true;

  const [key, value] = [inWords(tag.name), inWords(tag.value)];
  if (BOOKKEEPING.test(key) || isDenial(key) || isDenial(value)) return false;

  return (
    [key, value].some((words) => SENSITIVE.test(words) || KIND_OF_DATA.test(words)) ||
    (LEVEL.test(key) && HIGH.test(value))
  );
}

/** `pii=passport_no` denies nothing, so the word must come first, as in `non_pii`, or be `free`. */
function isDenial(words: string): boolean {
  return DENIAL.exec(words)?.index === 0 || words.endsWith(' free');
}

function inWords(text: string | null): string {
  return plainWords(text ?? '').join(' ');
}

function toRegExp(pattern: string): RegExp {
  return new RegExp(`^${pattern.trim().split('*').map(escapeRegExp).join('.*')}$`, 'is');
}
