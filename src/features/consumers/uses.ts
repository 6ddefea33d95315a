import { compact } from 'es-toolkit/array';
import { groupBy, joined } from '../../model/collections.js';
import { consumerKey, type Use } from '../../model/consumers.js';
import { daysIn, toDaySet } from '../../model/day-sets.js';
import { DAY_MS } from '../../model/time.js';
import { compareText } from '../../text/phrases.js';

/** Stands in for the name of a column in a group that has none. */
const NO_COLUMN = '';

export function useKey(use: Use): string {
  return `${consumerKey(use)}\0${use.role}`;
}

/** One use for each consumer and role. The result does not depend on the order of the uses. */
export function mergeUses(uses: Use[]): Use[] {
  if (uses.length < 2) return uses;

  return [...groupBy(uses, useKey)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, alike]) => combineUses(alike));
}

/** Some records lack the workspace. They get that of the same consumer's others, if they have just one. */
export function withWorkspaces<Each extends Use>(uses: Each[]): Each[] {
  if (uses.every(({ workspace }) => workspace === uses[0]?.workspace)) return uses;

  const placed = groupBy(
    uses.filter(({ workspace }) => workspace !== null),
    (use) => consumerKey({ ...use, workspace: null }),
  );

  return uses.map((use) => {
    const [workspace, another] = new Set(
      placed.get(consumerKey(use))?.map((each) => each.workspace),
    );

    return workspace && another === undefined ? { ...use, workspace } : use;
  });
}

/** The newest of some uses, with the days and the columns of them all. */
export function combineUses<Each extends Use>(uses: Each[]): Each {
  const newest = uses.reduce((best, use) => (isNewer(use, best) ? use : best));
  if (uses.length === 1) return newest;

  const columns = [...groupBy(columnTimes(uses), ([, time]) => time)]
    .sort(([a], [b]) => a - b)
    .map(([lastSeen, alike]) => ({
      names: compact(alike.map(([name]) => name)).sort(),
      lastSeen,
    }));

  return { ...newest, days: toDaySet(joined(uses, ({ days }) => daysIn(days))), columns };
}

/** The day on which each column was last used. */
export function columnTimes(uses: Use[]): Map<string, number> {
  const times = new Map<string, number>();

  for (const { names, lastSeen } of joined(uses, ({ columns }) => columns)) {
    for (const name of names.length > 0 ? names : [NO_COLUMN])
      times.set(name, Math.max(lastSeen, times.get(name) ?? lastSeen));
  }

  return times;
}

/** Takes some days, and some days' columns, out of each use. A use with no day left is dropped. */
export function withoutDays(
  uses: Use[],
  isRemoved: Record<'uses' | 'usedColumns', (time: number) => boolean>,
): Use[] {
  return joined(uses, (use) => {
    const days = daysIn(use.days).filter((day) => !isRemoved.uses(day * DAY_MS));
    const lastDay = days.at(-1);
    if (lastDay === undefined) return [];

    const columns = use.columns.filter(({ lastSeen }) => !isRemoved.usedColumns(lastSeen));

    // Only the last day's time and user are stored, so an earlier day's must be read again.
    const last = isRemoved.uses(use.lastSeen) && { lastSeen: lastDay * DAY_MS, user: null };

    return [{ ...use, days: toDaySet(days), columns, ...last }];
  });
}

function isNewer(use: Use, rival: Use): boolean {
  return (use.lastSeen - rival.lastSeen || compareText(use.user ?? '', rival.user ?? '')) > 0;
}
