export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** A UTC day, as `YYYY-MM-DD`. */
export type Day = string;

export function dayOf(time: number): Day {
  return new Date(time).toISOString().slice(0, 10);
}

const DATE_IN_WORDS = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' });

/** As in "12 March 2026". */
export function dateInWords(time: number): string {
  return DATE_IN_WORDS.format(time);
}

export function startOfDay(day: Day): number {
  return Date.parse(`${day}T00:00:00Z`);
}

export function addDays(day: Day, days: number): Day {
  return dayOf(startOfDay(day) + days * DAY_MS);
}

/** Both ends included. */
export function daysFrom(first: Day, last: Day): Day[] {
  const length = (startOfDay(last) - startOfDay(first)) / DAY_MS + 1;

  return Array.from({ length }, (_, index) => addDays(first, index));
}

/** Where a window begins: on a given day, or some days before its end. */
export type WindowStart = { day: Day } | { daysBack: number };

export function firstDayOf(start: WindowStart, end: number): Day {
  return 'day' in start ? start.day : dayOf(end - start.daysBack * DAY_MS);
}

export function isoTime(time: number): string;
export function isoTime(time: number | null): string | null;
export function isoTime(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}

export function formatSeconds(seconds: number): string {
  if (seconds < 120) return `${seconds.toFixed(1)} s`;

  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

/** Any later time is a mistake. A file with no time zone can be up to 14 hours ahead of UTC. */
export function latestPlausibleTime(): number {
  return Date.now() + 14 * HOUR_MS;
}
