import type { Use } from '../../model/consumers.js';
import { daysIn } from '../../model/day-sets.js';
import { DAY_MS } from '../../model/time.js';

/** Fewer runs than this show no habit. */
const FEWEST_DAYS = 4;

/** A job that runs on weekdays pauses three times as long over the weekend. */
const MOST_UNEVEN = 3;

export interface Cadence {
  /** The longest pause between two runs that is not exceptional. */
  usualDays: number;
  /** After this time, it has missed a run. */
  overdueAt: number;
}

/** Undefined unless the runs have come regularly. */
export function cadenceOf({ days, lastSeen }: Pick<Use, 'days' | 'lastSeen'>): Cadence | undefined {
  const runs = daysIn(days);
  if (runs.length < FEWEST_DAYS) return undefined;

  const pauses = runs
    .slice(1)
    .map((day, index) => day - (runs[index] as number))
    .sort((a, b) => a - b);

  // The longest tenth is left out, so that one earlier outage does not excuse the next.
  const usualDays = pauses[Math.ceil(0.9 * pauses.length) - 1] as number;
  if (usualDays > MOST_UNEVEN * (pauses[pauses.length >> 1] as number)) return undefined;

  // A run can start late, and its lineage can take hours to arrive.
  const grace = Math.max(1, usualDays / 4);

  return { usualDays, overdueAt: lastSeen + (usualDays + grace) * DAY_MS };
}
