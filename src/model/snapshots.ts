import { counted } from '../text/phrases.js';
import { DAY_MS, isoTime } from './time.js';

export const SNAPSHOT_BASES = ['record', 'newest_event', 'unknown'] as const;

/** What is known about when an admin copied the system tables. */
export interface SnapshotAge {
  schema: string;
  /** Where `takenAt` comes from: the copy's own record of it, or else its newest event. */
  basis: (typeof SNAPSHOT_BASES)[number];
  takenAt: number | null;
  staleAfterDays: number;
}

export const REFRESH_SNAPSHOT = 'Ask an admin to run the statements of `lakemap sql snapshot`.';

export function isStale({ takenAt, staleAfterDays }: SnapshotAge, now: number): boolean {
  return takenAt !== null && now - takenAt > staleAfterDays * DAY_MS;
}

export function describeAge({ schema, basis, takenAt }: SnapshotAge, now: number): string {
  if (takenAt === null) {
    return `The snapshot ${schema} is of unknown age: it has no record of when it was taken, and no event to go by.`;
  }

  const days = Math.floor((now - takenAt) / DAY_MS);
  const age = days < 1 ? 'less than a day' : counted(days, 'day');
  const time = `${isoTime(takenAt).slice(0, 16).replace('T', ' ')} UTC`;

  return basis === 'record'
    ? `The snapshot ${schema} is ${age} old: it was taken on ${time}.`
    : `The snapshot ${schema} seems to be ${age} old: it has no record of when it was taken, and its newest event is from ${time}.`;
}
