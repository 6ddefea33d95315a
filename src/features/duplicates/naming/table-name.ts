import { BUILT_IN_VOCABULARY, isReasonAt, type Mark, marksAmong } from './vocabulary.js';
import { isNumber, splitWords, withoutAccents, wordSet } from './words.js';

/** A table's name, split into its subject (`orders`) and its qualifiers (`_bak`, `_20260101`). */
export interface ParsedTableName {
  subject: string[];
  /** The date or number that distinguishes the tables of a series, such as `events_20260101`. */
  serial: string | null;
  marks: readonly Mark[];
}

type SplitName = Pick<ParsedTableName, 'subject' | 'serial'>;

const LAYERS = wordSet(`
  raw src stg staging bronze silver gold dim fact fct agg tbl table vw view v mv
  data info masked redacted secure`);

const NO_MARKS: readonly Mark[] = [];

const MONTHS = wordSet('jan feb mar apr may jun jul aug sep oct nov dec');
const DATE = /^(19|20)\d\d(\d\d){0,5}$/;

export function splitTableName(name: string, vocabulary = BUILT_IN_VOCABULARY): ParsedTableName {
  const written = splitWords(name);
  const kinds = vocabulary.inTables;
  const kindOf = (word: string): Mark['kind'] | undefined => kinds.get(withoutAccents(word));

  // What follows says why the backup was made, as in `orders_backup_for_ticket_12`.
  const backupAt = written.findIndex(
    (word, index) => index > 0 && (kindOf(word) === 'backup' || isReasonAt(written, index)),
  );

  if (
    backupAt === -1 &&
    !written.some((word) => kindOf(word) || LAYERS.has(word) || isNumber(word))
  )
    return { subject: written, serial: null, marks: NO_MARKS };

  const words = backupAt === -1 ? written : written.slice(0, backupAt);

  const isVersion = (index: number): boolean =>
    words[index] === 'v' && isNumber(words[index + 1] ?? '');

  const unmarked = words.filter(
    (word, index) =>
      !LAYERS.has(word) &&
      !kindOf(word) &&
      !isVersion(index - 1) &&
      !(word === 'of' && words[index - 1] === 'copy'),
  );

  const { subject, serial } = withoutSerial(unmarked);
  if (subject.length === 0) return { ...withoutSerialOrWhole(written), marks: NO_MARKS };

  // In the middle of a name, as in `ab_test_results`, such a word is part of what it is about.
  const isSubject = (word: string): boolean => subject.includes(word);
  const inside = words.slice(words.findIndex(isSubject), words.findLastIndex(isSubject));
  const isInside = ({ word, kind }: Mark): boolean => kind === 'trial' && inside.includes(word);

  const marks = [
    ...marksAmong(words.map(withoutAccents), kinds).filter((mark) => !isInside(mark)),
    ...words.flatMap((_, index): Mark[] =>
      isVersion(index) ? [{ word: `v${words[index + 1]}`, kind: 'version' }] : [],
    ),
    ...(backupAt === -1 ? [] : [backupMark(written, backupAt)]),
  ];

  return { subject, serial, marks };
}

/** Whether a serial is a date, and not some other number. */
export function isDate(serial: string | null): boolean {
  return serial?.split('_').some((part) => DATE.test(part)) ?? false;
}

/** Whether a serial is a whole date, and not just a year or a month. */
export function isDay(serial: string | null): boolean {
  return /^(19|20)\d\d_?\d\d_?\d\d/.test(serial ?? '');
}

function backupMark(words: string[], at: number): Mark {
  const length = isReasonAt(words, at) ? 2 : 1;

  return { word: words.slice(at, at + length).join('_'), kind: 'backup' };
}

/** Keeps the whole name if it would otherwise be left without a subject, as `tmp_1` or `2024` would. */
function withoutSerialOrWhole(words: string[]): SplitName {
  const split = withoutSerial(words);

  return split.subject.length > 0 ? split : { subject: words, serial: null };
}

/** A date counts as a serial anywhere in the name. Any other number counts only at the end. */
function withoutSerial(words: string[]): SplitName {
  const isDated = words.some((word) => DATE.test(word));
  const couldBeSerial = (word: string): boolean =>
    isNumber(word) || (isDated && (MONTHS.has(word) || word === 'q'));

  const lastOfSubject = words.findLastIndex((word) => !couldBeSerial(word));
  const isSerial = (word: string, index: number): boolean =>
    index > lastOfSubject || (isDated && couldBeSerial(word));

  return {
    subject: words.filter((word, index) => !isSerial(word, index)),
    serial: words.filter(isSerial).join('_') || null,
  };
}
