import { isNumber, splitWords, wordSet } from './words.js';

/** A table's name, split into its subject (`orders`) and its qualifiers (`_bak`, `_20260101`). */
export interface ParsedTableName {
  subject: string[];
  /** The date or number that distinguishes the tables of a series, such as `events_20260101`. */
  serial: string | null;
  mark: 'backup' | 'scratch' | 'version' | null;
  /** One entry for each backup or scratch word, so that `lab_test_bak` ranks below `lab_test`. */
  penalties: readonly ('backup' | 'scratch')[];
}

type SplitName = Pick<ParsedTableName, 'subject' | 'serial'>;

const LAYERS = wordSet(`
  raw src stg staging bronze silver gold dim fact fct agg tbl table vw view v mv
  data info masked redacted secure`);

/** Whatever follows one of these words is ignored, as in `orders_backup_before_migration`. */
const BACKUPS = wordSet('backup bak bkp bkup');

const MARKS: [ParsedTableName['mark'], ReadonlySet<string>][] = [
  [
    'backup',
    new Set([...BACKUPS, ...wordSet('old copy clone archive archived legacy deprecated')]),
  ],
  ['scratch', wordSet('tmp temp scratch test dev wip draft adhoc')],
  ['version', wordSet('new latest final')],
];

/** Most names have none of these words and no number, and need no further parsing. */
const QUALIFIERS = new Set([...LAYERS, ...MARKS.flatMap(([, words]) => [...words])]);

const NO_PENALTIES: ParsedTableName['penalties'] = [];

const MONTHS = wordSet('jan feb mar apr may jun jul aug sep oct nov dec');
const DATE = /^(19|20)\d\d(\d\d){0,5}$/;

export function splitTableName(name: string): ParsedTableName {
  const written = splitWords(name);

  if (!written.some((word) => QUALIFIERS.has(word) || isNumber(word))) {
    return { subject: written, serial: null, mark: null, penalties: NO_PENALTIES };
  }

  const backupWordAt = written.findIndex((word, index) => index > 0 && BACKUPS.has(word));
  const words = backupWordAt === -1 ? written : written.slice(0, backupWordAt + 1);

  const isVersion = (index: number): boolean =>
    words[index] === 'v' && isNumber(words[index + 1] ?? '');

  const unmarked = words.filter(
    (word, index) =>
      !LAYERS.has(word) &&
      !isVersion(index - 1) &&
      !(word === 'of' && words[index - 1] === 'copy') &&
      !MARKS.some(([, marks]) => marks.has(word)),
  );

  const { subject, serial } = withoutSerial(unmarked);
  if (subject.length === 0)
    return { ...withoutSerialOrWhole(written), mark: null, penalties: NO_PENALTIES };

  const [mark] = MARKS.find(([, marks]) => words.some((word) => marks.has(word))) ?? [
    words.some((_, index) => isVersion(index)) ? 'version' : null,
  ];

  return { subject, serial, mark, penalties: mark === null ? NO_PENALTIES : penaltiesIn(words) };
}

/** Whether a serial is a date, and not some other number. */
export function isDate(serial: string | null): boolean {
  return serial?.split('_').some((part) => DATE.test(part)) ?? false;
}

function penaltiesIn(words: string[]): ParsedTableName['penalties'] {
  return words
    .map((word) => MARKS.find(([, marks]) => marks.has(word))?.[0])
    .filter((mark) => mark === 'backup' || mark === 'scratch');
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
