import { DAY_MS } from './time.js';

/**
 * Some UTC days: the number of the first, and a hexadecimal mask with a bit for each day from it.
 * The store has one for each consumer of each table, and 90 days fit in 30 characters.
 */
export type DaySet = string;

/** Days since 1970. */
export function dayNumber(time: number): number {
  return Math.floor(time / DAY_MS);
}

/** Takes the numbers of at least one day. */
export function toDaySet(days: number[]): DaySet {
  const first = days.reduce((earliest, day) => Math.min(earliest, day));
  const mask = days.reduce((bits, day) => bits | (1n << BigInt(day - first)), 0n);

  return `${first} ${mask.toString(16)}`;
}

/** The numbers of its days, oldest first. */
export function daysIn(set: DaySet): number[] {
  const [first, mask] = set.split(' ');
  const bits = [...BigInt(`0x${mask}`).toString(2)].reverse();

  return bits.flatMap((bit, offset) => (bit === '1' ? Number(first) + offset : []));
}

/** The time at which its first day starts. */
export function startOfFirstDay(set: DaySet): number {
  return Number.parseInt(set, 10) * DAY_MS;
}

export function isOneDay(set: DaySet): boolean {
  return set.endsWith(' 1');
}
