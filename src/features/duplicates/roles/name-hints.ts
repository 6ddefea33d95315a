// What a table's name says of it, beside the table that it looks like. Only the words that the other
// lacks count, so `blood_test` is no trial of another `blood_test`.

import { isDate } from '../naming/table-name.js';
import { KEPT_ON_PURPOSE, type Mark, type MarkKind } from '../naming/vocabulary.js';
import { isNumber, plainWords, stemOf, wordSet } from '../naming/words.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { addressesOf } from './personal-schemas.js';

export interface NameHint extends Mark {
  isInPlace: boolean;
}

export const SAYS_COPY: MarkKind[] = ['backup', 'copy', 'scratch'];

const FILLERS = wordSet('my of de di da do von van av af seguranca seguridad dbt');
const SHORTEST_ABBREVIATION = 3;

/** The marks that set a table apart from another: first those in its name, then those in its place. */
export function hintsOf(member: IndexedTable, other: IndexedTable): NameHint[] {
  const { marks, schema } = member.parsed;
  const lacks = (others: readonly Mark[]) => (mark: Mark) =>
    mark.kind !== 'version' && !others.some(({ word }) => word === mark.word);

  const inName = marks
    .filter(lacks(other.parsed.marks))
    .filter(({ kind }) => kind === 'backup' || includesNameOf(member, other));
  const inPlace = schema.marks.filter(lacks(other.parsed.schema.marks));

  return [
    ...inName.map((mark) => ({ ...mark, isInPlace: false })),
    ...inPlace.map((mark) => ({ ...mark, isInPlace: true })),
  ];
}

/** The hint that says that a table is a copy of this very table, and not of a part or a relative of it. */
export function saysCopyOf(member: IndexedTable, other: IndexedTable): NameHint | undefined {
  if (!includesNameOf(member, other)) return undefined;

  const { subject, schema } = member.parsed;
  const known = [
    ...other.parsed.subject,
    ...other.parsed.schema.words,
    ...addressesOf(member.table).flat(),
  ];
  const areKnown = (words: string[]): boolean =>
    words.every((word) => isNumber(word) || FILLERS.has(word) || hasFormOf(known, word));

  // A sandbox can be called anything, but `sales_eu_backup` is no backup of `sales_us`.
  return hintsOf(member, other).find(
    ({ kind, isInPlace }) =>
      SAYS_COPY.includes(kind) &&
      areKnown(subject) &&
      (!isInPlace || kind === 'scratch' || areKnown(schema.subject)),
  );
}

export function isInSandbox(member: IndexedTable): boolean {
  return member.parsed.schema.marks.some(({ kind }) => kind === 'scratch');
}

/** The word by which a name or a place says that a table is there to be kept. */
export function archiveWordOf(member: IndexedTable, other: IndexedTable): string | undefined {
  const wordsOf = ({ table, parsed }: IndexedTable): string[] => [
    ...plainWords(table.name.table),
    ...parsed.schema.words,
  ];
  const marked = [...member.parsed.marks, ...member.parsed.schema.marks].flatMap(
    ({ word, kind }) => (kind === 'archive' ? word : []),
  );

  return [...marked, ...wordsOf(member).filter((word) => KEPT_ON_PURPOSE.has(word))].find(
    (word) => !wordsOf(other).includes(word),
  );
}

/** Whether a name has all that another is about: `tmp_orders_eu` has `fct_orders`. */
export function includesNameOf({ parsed, name }: IndexedTable, other: IndexedTable): boolean {
  const { subject, serial } = other.parsed;
  if (serial !== null && !`${parsed.serial}_`.startsWith(`${serial}_`)) return false;

  return name === other.name || subject.every((word) => hasFormOf(parsed.subject, word));
}

/** Whether a table has a date in its name, and the other has its name without the date. */
export function isDatedBeside(member: IndexedTable, other: IndexedTable): boolean {
  return isDate(member.parsed.serial) && other.parsed.serial === null;
}

/** Whether two tables of one schema have a word in common, and each has one more: `orders_eu`, `orders_us`. */
export function areSiblings(a: IndexedTable, b: IndexedTable): boolean {
  const [ofA = [], ofB = []] = [a, b].map(({ parsed }) => [
    ...parsed.subject,
    ...parsed.marks.map(({ word }) => word),
  ]);
  const shared = ofA.filter((word) => hasFormOf(ofB, word)).length;

  return (
    a.parsed.schema === b.parsed.schema && shared > 0 && shared < Math.min(ofA.length, ofB.length)
  );
}

/** Whether two names differ only by `_v2`, `_new` or the like. */
export function areVersions(a: IndexedTable, b: IndexedTable): boolean {
  const versionOf = ({ parsed }: IndexedTable): string | undefined =>
    parsed.marks.find(({ kind }) => kind === 'version')?.word;

  return a.name === b.name && versionOf(a) !== versionOf(b);
}

function hasFormOf(words: string[], word: string): boolean {
  const isShortFor = (short: string, long: string): boolean =>
    short.length >= SHORTEST_ABBREVIATION && long.startsWith(short);

  return words.some(
    (each) => stemOf(each) === stemOf(word) || isShortFor(each, word) || isShortFor(word, each),
  );
}
