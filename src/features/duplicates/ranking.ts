// Ranks a group's members to choose the gold standard, which is the table to keep.

import { sum } from 'es-toolkit/math';
import { mapValues } from 'es-toolkit/object';
import type { GoldParts, TrustMark } from '../../model/duplicates.js';
import { listed } from '../../text/phrases.js';
import { roundTo } from './measures.js';
import type { TableFacts } from './table-facts.js';

/** What a member has to offer. Each measure runs from 0 to 1. */
export interface Merits extends Record<keyof typeof MERITS, number> {
  table: TableFacts;
  marks: TrustMark[];
}

export interface Ranked {
  table: TableFacts;
  score: number;
  parts: GoldParts;
}

const POINTS = 10;

/** One penalty outweighs all the points that an uncertified table can earn. */
const TRUST: Record<TrustMark, number> = {
  certified: 15,
  documented: 3,
  owned: 2,
  deprecated: -45,
  scratch: -45,
  backup: -45,
  'non-production': -45,
  copy: -45,
  view: -45,
  'shallow clone': -45,
};

const MERITS = {
  completeness: 'has the most columns',
  freshness: 'was changed last',
  consumers: 'has the most consumers',
  position: 'is the source of another member',
} as const;

const PENALTIES: Partial<Record<TrustMark, string>> = {
  deprecated: 'deprecated',
  scratch: 'a scratch table',
  backup: 'a backup',
  'non-production': 'not in production',
  copy: 'a copy',
  view: 'a view',
  'shallow clone': 'a shallow clone',
};

/** From bad to worst. A table with one of these comes after one without, whatever their points. */
const UNFIT: TrustMark[] = ['copy', 'shallow clone', 'view'];

/** Sorts best first. Each measure earns up to ten points, and the trust marks are added to that. Ties keep their order. */
export function rank(members: Merits[]): Ranked[] {
  const ranked = members.map(({ table, marks, ...measures }): Ranked => {
    const trust = sum(marks.map((mark) => TRUST[mark]));
    const points = (measure: number): number => roundTo(POINTS * measure, 1);

    return {
      table,
      score: roundTo(POINTS * sum(Object.values(measures)) + trust, 1),
      parts: { ...mapValues(measures, points), trust, marks: [...new Set(marks)] },
    };
  });

  return ranked.sort((a, b) => unfitness(a.parts) - unfitness(b.parts) || b.score - a.score);
}

export function unfitness({ marks }: GoldParts): number {
  return UNFIT.findLastIndex((mark) => marks.includes(mark));
}

/** Explains the choice, naming only what sets the best table apart from another member. */
export function goldReason([gold, ...others]: Ranked[]): string {
  if (gold === undefined) return '';

  const goodMarks = gold.parts.marks.filter(
    (mark) => TRUST[mark] > 0 && others.some(({ parts }) => !parts.marks.includes(mark)),
  );

  const merits = (Object.keys(MERITS) as (keyof typeof MERITS)[])
    .filter(
      (part) => gold.parts[part] === POINTS && others.some(({ parts }) => parts[part] < POINTS),
    )
    .map((part) => MERITS[part]);

  const strengths = [...(goodMarks.length > 0 ? [`is ${listed(goodMarks)}`] : []), ...merits];

  const clauses = [
    ...(strengths.length > 0 ? [`it ${listed(strengths)}`] : []),
    ...runnerUpPenalties(gold, others),
  ];

  const fallback =
    gold.score === others[0]?.score
      ? 'it ties with another, and comes first by age or name'
      : 'it has the most points in all';

  return `Keep ${gold.table.fullName}: ${clauses.join('; ') || fallback}.`;
}

/** The penalties of the table that would have come closest if trust marks were ignored. */
function runnerUpPenalties(gold: Ranked, others: Ranked[]): string[] {
  const scoreWithoutTrust = ({ score, parts }: Ranked): number => score - parts.trust;
  const runnerUp = others.reduce((best, next) =>
    scoreWithoutTrust(next) > scoreWithoutTrust(best) ? next : best,
  );

  const penalties = runnerUp.parts.marks
    .filter((mark) => !gold.parts.marks.includes(mark))
    .map((mark) => PENALTIES[mark])
    .filter((penalty) => penalty !== undefined);

  return penalties.length > 0 ? [`${runnerUp.table.fullName} is ${listed(penalties)}`] : [];
}
