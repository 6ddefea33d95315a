import { largest } from '../model/collections.js';
import { compareText } from '../model/text.js';
import { roundTo } from './measures.js';
import type { Profile } from './profile.js';

export interface Ranking {
  gold: Profile;
  scores: Record<string, number>;
}

const POINTS = 10;

/** Up to ten points each for completeness, freshness, consumers and feeding another member. */
export function rank(members: Profile[]): Ranking {
  const widest = largest(members.map((member) => member.columns.length)) ?? 0;
  const busiest = largest(members.map((member) => member.consumers)) ?? 0;
  const freshnessOf = freshnessScale(members);
  const feeders = new Set(members.flatMap((member) => [...member.parents]));

  const scored = members.map((member) => {
    const parts = [
      share(member.columns.length, widest),
      freshnessOf(member),
      share(member.consumers, busiest),
      feeders.has(member.key) ? 1 : 0,
    ];

    return {
      member,
      score: roundTo(
        parts.reduce((total, part) => total + POINTS * part, 0),
        1,
      ),
    };
  });

  const winner = scored.reduce((best, next) =>
    (next.score - best.score || compareText(best.member.fullName, next.member.fullName)) > 0
      ? next
      : best,
  );

  return {
    gold: winner.member,
    scores: Object.fromEntries(scored.map(({ member, score }) => [member.fullName, score])),
  };
}

function share(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

/** From 0 for the oldest member to 1 for the newest. A member with no time gets 0. */
function freshnessScale(members: Profile[]): (member: Profile) => number {
  const times = members.flatMap((member) => member.updatedAt ?? []).sort((a, b) => a - b);
  const oldest = times[0] ?? 0;
  const newest = times.at(-1) ?? 0;

  return ({ updatedAt }) => {
    if (updatedAt === null) return 0;

    return newest === oldest ? 1 : (updatedAt - oldest) / (newest - oldest);
  };
}
