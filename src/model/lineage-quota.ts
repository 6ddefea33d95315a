import { sum } from 'es-toolkit/math';
import { counted, formatCount } from '../text/phrases.js';
import { DAY_MS, HOUR_MS } from './time.js';

/** The lineage API counts calls about tables and about columns apart. */
export type Meter = 'tables' | 'columns';

export interface Allowance {
  hour: number;
  day: number;
}

export type Quota = Record<Meter, Allowance>;

export interface LineageApiLimits {
  /** The quota is the host's, so all the sources that read one host share it. */
  host: string;
  quota: Quota;
  /** How many of a table's columns are asked about. */
  columnLimit: number;
  waitsForQuota: boolean;
}

/** When some calls were made, and how many. The oldest come first. */
export type Spending = [time: number, calls: number][];

const PERIODS = [
  ['hour', HOUR_MS],
  ['day', DAY_MS],
] as const;

const MINUTE_MS = 60_000;

/** Probes and retries are not counted, so this share is left for them. */
const SPARE = 0.02;

/** How many calls can be made now, with no hour or day that ends now holding too many. */
export function callsLeft(spending: Spending, allowance: Allowance, now: number): number {
  const left = PERIODS.map(([period, length]) => {
    const recent = spending.filter(([time]) => time > now - length);

    return usable(allowance[period]) - sum(recent.map(([, calls]) => calls));
  });

  return Math.max(0, Math.min(...left));
}

/** The first time at which that many calls can be made. */
export function whenLeft(
  spending: Spending,
  allowance: Allowance,
  calls: number,
  now: number,
): number {
  const moments = spending.flatMap(([time]) => PERIODS.map(([, length]) => time + length));

  return (
    [now, ...moments.filter((time) => time > now).sort((a, b) => a - b)].find(
      (time) => callsLeft(spending, allowance, time) >= calls,
    ) ?? now + DAY_MS
  );
}

/** Calls are dated to the end of their minute, so that a day's record stays short and errs late. */
export function spend(spending: Spending, calls: number, now: number): Spending {
  const minute = Math.ceil(now / MINUTE_MS) * MINUTE_MS;
  const kept = spending.filter(([time]) => time > now - DAY_MS);
  const earlier = sum(kept.flatMap(([time, made]) => (time === minute ? made : [])));

  return [...kept.filter(([time]) => time !== minute), [minute, earlier + calls]];
}

/** The most that can ever be asked for at once. */
export function mostCalls(allowance: Allowance): number {
  return callsLeft([], allowance, 0);
}

/** Undefined if the calls fit in what is left. */
export function quotaWarning(
  meter: Meter,
  calls: number,
  quota: Quota,
  left = mostCalls(quota[meter]),
): string | undefined {
  if (calls <= left) return undefined;

  const { hour, day } = quota[meter];
  const days = Math.ceil(calls / usable(day));
  const hours = Math.max(2, Math.ceil(calls / usable(hour)));

  const need = meter === 'tables' ? counted(calls, 'call') : `up to ${counted(calls, 'call')}`;
  const time = days > 1 ? counted(days, 'day') : counted(hours, 'hour');

  return `Lineage over REST needs ${need} for ${meter}, and the quota is ${formatCount(hour)} an hour and ${formatCount(day)} a day, with ${formatCount(left)} left. That is the quota of about ${time}.`;
}

function usable(allowed: number): number {
  return allowed - Math.floor(allowed * SPARE);
}
