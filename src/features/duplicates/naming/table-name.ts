import { isNumber, splitWords, wordSet } from './words.js';

/** A table's name, taken apart into what the table holds and what it says of its own standing. */
export interface NameReading {
  subject: string[];
  /** The date or number that tells one shard from the next. */
  serial: string | null;
  mark: 'backup' | 'scratch' | 'version' | null;
  /** One for each such word, so that `lab_test_bak` has more against it than `lab_test`. */
  faults: readonly ('backup' | 'scratch')[];
}

type SplitName = Pick<NameReading, 'subject' | 'serial'>;

const LAYERS = wordSet(`
  raw src stg staging bronze silver gold dim fact fct agg tbl table vw view v mv
  data info masked redacted secure`);

/** What follows one of these is a remark, as in `orders_backup_before_migration`. */
const BACKUPS = wordSet('backup bak bkp bkup');

const MARKS: [NameReading['mark'], ReadonlySet<string>][] = [
  [
    'backup',
    new Set([...BACKUPS, ...wordSet('old copy clone archive archived legacy deprecated')]),
  ],
  ['scratch', wordSet('tmp temp scratch test dev wip draft adhoc')],
  ['version', wordSet('new latest final')],
];

/** Most names have none of these, and no number, and so are all subject. */
const TELLING = new Set([...LAYERS, ...MARKS.flatMap(([, words]) => [...words])]);

const NO_FAULTS: NameReading['faults'] = [];

const MONTHS = wordSet('jan feb mar apr may jun jul aug sep oct nov dec');
const DATE = /^(19|20)\d\d(\d\d){0,5}$/;

export function readTableName(name: string): NameReading {
  const written = splitWords(name);

  if (!written.some((word) => TELLING.has(word) || isNumber(word))) {
    return { subject: written, serial: null, mark: null, faults: NO_FAULTS };
  }

  const remarkStart = written.findIndex((word, index) => index > 0 && BACKUPS.has(word));
  const words = remarkStart === -1 ? written : written.slice(0, remarkStart + 1);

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
    return { ...withoutSerialOrWhole(written), mark: null, faults: NO_FAULTS };

  const [mark] = MARKS.find(([, marks]) => words.some((word) => marks.has(word))) ?? [
    words.some((_, index) => isVersion(index)) ? 'version' : null,
  ];

  return { subject, serial, mark, faults: mark === null ? NO_FAULTS : faultsIn(words) };
}

/** Whether a serial is a date, and not some other number. */
export function isDate(serial: string | null): boolean {
  return serial?.split('_').some((part) => DATE.test(part)) ?? false;
}

function faultsIn(words: string[]): NameReading['faults'] {
  return words
    .map((word) => MARKS.find(([, marks]) => marks.has(word))?.[0])
    .filter((mark) => mark === 'backup' || mark === 'scratch');
}

/** For a name such as `tmp_1` or `2024`, which has nothing else to be known by. */
function withoutSerialOrWhole(words: string[]): SplitName {
  const reading = withoutSerial(words);

  return reading.subject.length > 0 ? reading : { subject: words, serial: null };
}

/** A date is a serial wherever it stands. Any other number is one only at the end. */
function withoutSerial(words: string[]): SplitName {
  const isDated = words.some((word) => DATE.test(word));
  const isPart = (word: string): boolean =>
    isNumber(word) || (isDated && (MONTHS.has(word) || word === 'q'));

  const lastOfSubject = words.findLastIndex((word) => !isPart(word));
  const isSerial = (word: string, index: number): boolean =>
    index > lastOfSubject || (isDated && isPart(word));

  return {
    subject: words.filter((word, index) => !isSerial(word, index)),
    serial: words.filter(isSerial).join('_') || null,
  };
}
