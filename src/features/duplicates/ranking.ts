// Ranks a group's members to choose the gold standard, which is the table to keep.

import { sum } from 'es-toolkit/math';
import { largest } from '../../model/collections.js';
import type { GoldParts, TrustMark } from '../../model/duplicates.js';
import { compareText, listed } from '../../text/phrases.js';
import { roundTo } from './measures.js';
import type { TableFacts } from './table-facts.js';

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
};

const MERITS = {
  completeness: 'has the most columns',
  freshness: 'was altered last',
  consumers: 'has the most consumers',
  position: 'feeds another member',
} as const;

const PENALTIES: Partial<Record<TrustMark, string>> = {
  deprecated: 'deprecated',
  scratch: 'a scratch table',
  backup: 'a backup',
  'non-production': 'not in production',
};

export function trustPoints(marks: TrustMark[]): number {
  return sum(marks.map((mark) => TRUST[mark]));
}

/**
 * Sorts best first. Completeness, freshness, consumers and feeding another member earn up to ten
 * points each, and the trust marks are added to that.
 */
export function rank(members: TableFacts[], marksOf: (table: TableFacts) => TrustMark[]): Ranked[] {
  const widest = largest(members.map((member) => member.columns.length)) ?? 0;
  const busiest = largest(members.map((member) => member.consumers)) ?? 0;
  const freshnessOf = freshnessScale(members);

  const feeders = new Set<string>();
  for (const { parents } of members) for (const key of parents.keys()) feeders.add(key);

  const ranked = members.map((table): Ranked => {
    const completeness = POINTS * share(table.columns.length, widest);
    const freshness = POINTS * freshnessOf(table);
    const consumers = POINTS * share(table.consumers, busiest);
    const position = feeders.has(table.key) ? POINTS : 0;

    const marks = marksOf(table);
    const trust = trustPoints(marks);

    return {
      table,
      score: roundTo(completeness + freshness + consumers + position + trust, 1),
      parts: {
        completeness: roundTo(completeness, 1),
        freshness: roundTo(freshness, 1),
        consumers: roundTo(consumers, 1),
        position,
        trust,
        marks: marks.length > 1 ? [...new Set(marks)] : marks,
      },
    };
  });

  return ranked.sort(
    (a, b) => b.score - a.score || compareText(a.table.fullName, b.table.fullName),
  );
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
      ? 'it ties with another, and comes first by name'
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

function share(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

/** From 0 for the oldest member to 1 for the newest. A member with no time gets 0. */
function freshnessScale(members: TableFacts[]): (member: TableFacts) => number {
  const times = members
    .map((member) => member.updatedAt)
    .filter((time) => time !== null)
    .sort((a, b) => a - b);
  const oldest = times[0] ?? 0;
  const newest = times.at(-1) ?? 0;

  return ({ updatedAt }) => {
    if (updatedAt === null) return 0;

    return newest === oldest ? 1 : (updatedAt - oldest) / (newest - oldest);
  };
}
