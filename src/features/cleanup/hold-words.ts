// Recognises the tags and comments by which people ask for a table to be kept.

import type { Tag } from '../../model/inventory.js';
import { plainWords } from '../duplicates/naming/words.js';

/** Each list is matched against words in lower case and without accents, joined by spaces. */
function anyOf(phrases: string[]): RegExp {
  return new RegExp(`(?<!\\S)(?:${phrases.join('|')})`);
}

const DO_NOT_DELETE = [
  '(?:do not|don t|dont|never|must not|not to|no) (?:be |ever )?(?:delet|drop|remov|purg|touch)',
  '(?:nicht|nie|niemals) (?:ge)?(?:lo(?:e)?sch|entfern|anfass)',
  '(?:niet|nooit) (?:te )?(?:verwijder|wegg|wiss)',
  '(?:pas|jamais) (?:etre )?(?:supprim|effac|touch)',
  '(?:no|nao|non|nunca) (?:se )?(?:borr|elimin|apag|exclu|cancell|rimuov|toc)',
  'nie (?:usuw|kasow|rusz)|nemaz|(?:ala|ei saa) poist',
  '(?:radera|ta|slett) (?:inte|ej|ikke)|(?:inte|ej|ikke) (?:rader|tas bort|slett)',
];

const RETAIN = [
  'retain|keep\\b|kept\\b|preserv|litigation|legal ?hold|on hold',
  'aufbewahr|aufzubewahr|behalten|bewaar|bewaren|behouden|conserv|garder|manten|manter',
  'zachow|przechow|behall|bevar|sparas|opbevar|sailyt',
];

/** "Retention" and "legal" are common in what a table is about, so a comment needs more than the word. */
const IN_COMMENTS = anyOf([
  ...DO_NOT_DELETE,
  ...RETAIN,
  'frozen|congela|eingefroren|bevroren|fige|fryst|zamroz|regulator|auditor|wirtschaftspr',
  'before (?:delet|dropp|remov)|(?:delete|drop|remove) (?:only )?after|until \\d|^legal$|evidence|exhibit',
  'submitted|sign ?off|sox\\b|disaster recovery',
  'retention (?:period|policy|until|require|of|\\d)|only (?:remaining )?copy|moved (?:out of|here)',
  '(?:required|needed) (?:by|for|until)|for (?:the )?audit',
]);

const IN_TAGS = anyOf([
  ...DO_NOT_DELETE,
  ...RETAIN,
  'reten[ct]|legal|hold\\b|certified|protected|immutable|gallring|sperr|audit|regulat|complian',
]);

const DENIAL = /^(false|no?|none|0|off|released|lifted|expired|uncertified)$/i;

const DISPOSABLE = anyOf([
  'backup|bak\\b|copy|copi[ae]|kopi|clon|klon|dupli[ck]|snapshot|sicherung|sauvegarde|respaldo',
  'temp\\b|tempor|tmp|tijdelijk|tymczas|tillfall|scratch|sandbox|ad ?hoc|one off|test(?:s|ing)?\\b|extra[ck]',
  'deprecat|obsolet|unused|supersed|replaced|rollback|(?:can|may|safe to|ok to) (?:be )?(?:delet|drop|remov|go)',
]);

const BOOKKEEPING = anyOf([
  'cost|kosten|owner|team|depart|project|domain|env|layer|source|creat|pii|class|sensitiv|confiden',
]);

/** A few words label a table. More than that may be an instruction. */
const MOST_WORDS_OF_A_LABEL = 7;

/** No list knows every way to ask for a table to be kept, so what is not understood goes to a person. */
export function needsReading(comment: string): boolean {
  const words = plainWords(comment);

  return words.length > MOST_WORDS_OF_A_LABEL && !DISPOSABLE.test(words.join(' '));
}

/** Whether a tag is one that any table may have, or says no more than that a table is a copy. */
export function isRoutineTag({ name, value }: Tag): boolean {
  if (BOOKKEEPING.test(plainWords(name).join(' '))) return true;

  // `legal_hold=false` asks for nothing, whereas `can_delete=false` does.
  if (DENIAL.test(value ?? '')) return IN_TAGS.test(plainWords(name).join(' '));

  return DISPOSABLE.test(
    plainWords(!value || /^(true|yes)$/i.test(value) ? name : value).join(' '),
  );
}

export function saysToKeep(comment: string): boolean {
  return IN_COMMENTS.test(plainWords(comment).join(' '));
}

/** Makes a test for tags. Each of `extra` is a key, or `key=value`. */
export function holdTagTest(extra: string[]): (tag: Tag) => boolean {
  const configured = new Set(extra.map((each) => each.toLowerCase()));

  return ({ name, value }) => {
    if (configured.has(`${name}=${value}`.toLowerCase())) return true;
    if (DENIAL.test(value ?? '')) return false;

    return (
      configured.has(name.toLowerCase()) ||
      IN_TAGS.test(plainWords(`${name} ${value ?? ''}`).join(' '))
    );
  };
}
