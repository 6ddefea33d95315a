import { partition } from 'es-toolkit/array';
import type { DuplicatePair } from '../../../model/duplicates.js';
import { counted, listedBriefly } from '../../../text/phrases.js';
import { columnsReason, lineageReasons, reportPair } from '../reasons.js';
import type { Match } from './alignment.js';
import type { PairComparison } from './pair-scorer.js';
import type { IndexedTable } from './table-classes.js';
import { areCompatible } from './type-families.js';

const MOST_EXAMPLES = 3;

/** Builds the reported pair and its reasons. `score` is the score after any discount. */
export function toPair(comparison: PairComparison, score = comparison.score): DuplicatePair {
  const { a, b, signals, columns } = comparison;

  const shared = columns.identical + columns.matches.length;

  const reasons = [
    columnsReason(shared, a.columnSet.terms.length, b.columnSet.terms.length),
    ...loaderReasons(comparison),
    ...renameReasons(columns.matches),
    ...typeReasons(columns.matches),
    nameReason(comparison),
    ...lineageReasons(a.table, b.table),
  ];

  if (score < comparison.score - 0.001) {
    reasons.push('The score is lowered, since a table in one of their schemas has a closer name.');
  }

  return reportPair(a.table, b.table, { signals, score }, reasons);
}

function loaderReasons({ a, b }: PairComparison): string[] {
  const hasLoaderColumns = ({ table, columnSet }: IndexedTable): boolean =>
    table.columns.length > columnSet.terms.length;

  return hasLoaderColumns(a) || hasLoaderColumns(b)
    ? ['Columns that a loader added are not counted.']
    : [];
}

function renameReasons(matches: Match[]): string[] {
  const renamed = matches.filter(({ a, b }) => a.name.toLowerCase() !== b.name.toLowerCase());
  const [proven, guessed] = partition(renamed, ({ basis }) => basis === 'lineage');

  const sentence = (alike: Match[], how: string, verb: string): string[] => {
    const examples = alike.map(({ a, b }) => `${a.name} ${verb} ${b.name}`);

    return alike.length === 0
      ? []
      : [`${counted(alike.length, 'column')} ${how}: ${listedBriefly(examples, MOST_EXAMPLES)}.`];
  };

  return [
    ...sentence(proven, 'renamed, as column lineage proves', 'is'),
    ...sentence(guessed, 'matched by a guess from the names', 'may be'),
  ];
}

function typeReasons(matches: Match[]): string[] {
  const clashing = matches
    .filter(({ a, b }) => !areCompatible(a.family, b.family))
    .map(({ a }) => a.name);

  return clashing.length > 0 ? [`Types differ in ${listedBriefly(clashing, MOST_EXAMPLES)}.`] : [];
}

function nameReason({ a, b, signals }: PairComparison): string {
  const [nameA, nameB] = [a.table.name.table, b.table.name.table];

  if (nameA.toLowerCase() === nameB.toLowerCase()) return 'They have the same name.';
  if (signals.name === 0) return 'Their names have nothing in common.';

  return signals.name > 0.9
    ? `${nameA} and ${nameB} are forms of one name.`
    : 'Their names have words in common.';
}
