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

/** A mark against a table outweighs all that one that is not certified can earn. */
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

const FAULTS: Partial<Record<TrustMark, string>> = {
  deprecated: 'deprecated',
  scratch: 'a scratch table',
  backup: 'a backup',
  'non-production': 'not in production',
};

export function trustPoints(marks: TrustMark[]): number {
  return sum(marks.map((mark) => TRUST[mark]));
}

/**
 * Best first. Up to ten points each go to completeness, freshness, consumers and feeding another
 * member, and then comes the adjustment for trust.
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

/** Names only what sets the best table apart from some other. */
export function goldReason([gold, ...others]: Ranked[]): string {
  if (gold === undefined) return '';

  const virtues = gold.parts.marks.filter(
    (mark) => TRUST[mark] > 0 && others.some(({ parts }) => !parts.marks.includes(mark)),
  );

  const merits = (Object.keys(MERITS) as (keyof typeof MERITS)[])
    .filter(
      (part) => gold.parts[part] === POINTS && others.some(({ parts }) => parts[part] < POINTS),
    )
    .map((part) => MERITS[part]);

  const own = [...(virtues.length > 0 ? [`is ${listed(virtues)}`] : []), ...merits];

  const clauses = [...(own.length > 0 ? [`it ${listed(own)}`] : []), ...faultOfRival(gold, others)];

  const fallback =
    gold.score === others[0]?.score
      ? 'it ties with another, and comes first by name'
      : 'it has the most points in all';

  return `Keep ${gold.table.fullName}: ${clauses.join('; ') || fallback}.`;
}

/** What counts against the table that would otherwise have come closest. */
function faultOfRival(gold: Ranked, others: Ranked[]): string[] {
  const untrusted = ({ score, parts }: Ranked): number => score - parts.trust;
  const rival = others.reduce((best, next) => (untrusted(next) > untrusted(best) ? next : best));

  const faults = rival.parts.marks
    .filter((mark) => !gold.parts.marks.includes(mark))
    .map((mark) => FAULTS[mark])
    .filter((fault) => fault !== undefined);

  return faults.length > 0 ? [`${rival.table.fullName} is ${listed(faults)}`] : [];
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
