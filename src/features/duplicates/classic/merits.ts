import { largest } from '../../../model/collections.js';
import { compareText } from '../../../text/phrases.js';
import { share } from '../measures.js';
import type { Merits } from '../ranking.js';
import type { TableFacts } from '../table-facts.js';

/** Each measure is relative to the other members, however little they differ, and trust plays no part. */
export function meritsAmong(members: TableFacts[]): Merits[] {
  const widest = largest(members.map(({ columns }) => columns.length)) ?? 0;
  const busiest = largest(members.map(({ history }) => history.consumers)) ?? 0;
  const feeders = new Set(members.flatMap(({ parents }) => [...parents.keys()]));

  const times = members.flatMap(({ updatedAt }) => updatedAt ?? []).sort((a, b) => a - b);
  const [oldest = 0, newest = 0] = [times[0], times.at(-1)];

  const freshnessOf = (time: number | null): number => {
    if (time === null) return 0;

    return newest === oldest ? 1 : (time - oldest) / (newest - oldest);
  };

  return members
    .toSorted((a, b) => compareText(a.fullName, b.fullName))
    .map((table) => ({
      table,
      completeness: share(table.columns.length, widest),
      freshness: freshnessOf(table.updatedAt),
      consumers: share(table.history.consumers, busiest),
      position: feeders.has(table.key) ? 1 : 0,
      marks: [],
    }));
}
