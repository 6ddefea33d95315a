import { DAY_MS } from './time.js';

/**
 * Some UTC days: the number of the first, and a hexadecimal mask with a bit for each day from it.
 * The store has one for each consumer of each table, and 90 days fit in 30 characters.
 */
export type DaySet = string;

const DAYS_PER_DIGIT = 4;

/** Days since 1970. */
export function dayNumber(time: number): number {
  return Math.floor(time / DAY_MS);
}

/** Takes the numbers of at least one day. */
export function toDaySet(days: number[]): DaySet {
  const first = days.reduce((earliest, day) => Math.min(earliest, day));
  const digits: number[] = [];

  for (const day of days) {
    const place = Math.floor((day - first) / DAYS_PER_DIGIT);

    while (digits.length <= place) digits.push(0);
    digits[place] = (digits[place] ?? 0) | (1 << ((day - first) % DAYS_PER_DIGIT));
  }

  return digits.reduceRight((set, digit) => set + digit.toString(16), `${first} `);
}

/** The numbers of its days, oldest first. */
export function daysIn(set: DaySet): number[] {
  const days: number[] = [];
  let day = Number.parseInt(set, 10);

  for (let place = set.length - 1; set[place] !== ' '; place -= 1) {
    const digit = Number.parseInt(set.charAt(place), 16);

    for (let bit = 0; bit < DAYS_PER_DIGIT; bit += 1, day += 1)
      if (digit & (1 << bit)) days.push(day);
  }

  return days;
}

/** The time at which its first day starts. */
export function startOfFirstDay(set: DaySet): number {
  return Number.parseInt(set, 10) * DAY_MS;
}

export function isOneDay(set: DaySet): boolean {
  return set.endsWith(' 1');
}
