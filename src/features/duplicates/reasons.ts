import type { DuplicatePair, SignalWeights } from '../../model/duplicates.js';
import { counted, formatCount } from '../../text/phrases.js';
import { roundTo } from './measures.js';
import { feeds, sharedParents, type TableFacts } from './table-facts.js';

// Both scorers use these functions to report a pair's scores and the reasons for them.

export function reportPair(
  a: TableFacts,
  b: TableFacts,
  { signals, score }: { signals: SignalWeights; score: number },
  reasons: string[],
): DuplicatePair {
  return {
    table_a: a.fullName,
    table_b: b.fullName,
    column_similarity: roundTo(signals.columns, 3),
    type_similarity: roundTo(signals.types, 3),
    name_similarity: roundTo(signals.name, 3),
    lineage_similarity: roundTo(signals.lineage, 3),
    composite_score: roundTo(score, 3),
    reasons,
  };
}

export function columnsReason(shared: number, inA: number, inB: number): string {
  if (shared === inA && shared === inB) {
    return shared === 1 ? 'Their one column matches.' : `All ${counted(shared, 'column')} match.`;
  }

  const matches = shared === 1 ? 'matches' : 'match';

  return `${counted(shared, 'column')} ${matches}, of ${formatCount(inA)} and ${formatCount(inB)}.`;
}

export function lineageReasons(a: TableFacts, b: TableFacts): string[] {
  if (feeds(a, b)) return [`${a.fullName} feeds ${b.fullName}.`];
  if (feeds(b, a)) return [`${b.fullName} feeds ${a.fullName}.`];

  const [parent, ...others] = sharedParents(a, b);
  if (parent === undefined) return [];

  const more = others.length > 0 ? ` and ${formatCount(others.length)} more` : '';

  return [`Both are fed by ${parent}${more}.`];
}
