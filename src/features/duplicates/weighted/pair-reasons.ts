import type { DuplicatePair } from '../../../model/duplicates.js';
import { counted, formatCount, listedBriefly } from '../../../text/phrases.js';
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
  if (renamed.length === 0) return [];

  const proven = renamed.filter(({ basis }) => basis === 'lineage').length;
  const proof = proven > 0 ? `, ${formatCount(proven)} of them proven by column lineage` : '';
  const examples = listedBriefly(
    renamed.map(({ a, b }) => `${a.name} is ${b.name}`),
    MOST_EXAMPLES,
  );

  return [`${counted(renamed.length, 'column')} renamed${proof}: ${examples}.`];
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
