import { z } from 'zod';
import { flag, section, text, wholeNumberBetween } from '../../../config/fields.js';
import { DAY_MS, dayOf, HOUR_MS, type WindowStart } from '../../../model/time.js';
import type { ConfigureContext } from '../../source.js';

interface Windows {
  lineage: WindowStart;
  usage: WindowStart;
  /** Undefined for the moment at which the source is asked. */
  end: number | undefined;
}

const LONGEST_DAYS = 3650;

/** How long Databricks keeps lineage in its system tables. */
const ALL_LINEAGE = { daysBack: 365 };

const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hours?)$/, HOUR_MS],
  [/^(d|days?)$/, DAY_MS],
  [/^(w|weeks?)$/, 7 * DAY_MS],
  [/^(y|years?)$/, 52 * 7 * DAY_MS],
];

const INSTANT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

const endTime = text
  .transform(parseInstant)
  .pipe(z.number('must be a time such as 2026-01-31T00:00:00Z.'));

const startTime = text.transform((written, context): WindowStart => {
  const start = parseStart(written);
  if (start !== undefined) return start;

  context.addIssue(
    `must be a time such as 2026-01-01T00:00:00Z, or up to ${LONGEST_DAYS} days back, such as -7d or "-2 weeks".`,
  );

  return z.NEVER;
});

export const windowKeys = section({
  lineage_lookback_days: wholeNumberBetween(1, LONGEST_DAYS).optional(),
  usage_lookback_days: wholeNumberBetween(1, LONGEST_DAYS).optional(),
  start_time: startTime.optional(),
  end_time: endTime.optional(),
  ignore_start_time_lineage: flag.default(false),
  bucket_duration: text
    .transform((written) => written.toUpperCase())
    .pipe(z.enum(['DAY', 'HOUR']))
    .default('DAY'),
});

export function toWindows(
  keys: z.output<typeof windowKeys>,
  { file, at, isRecipe }: ConfigureContext,
): Windows {
  const { start_time: start, end_time: end } = keys;

  if (start && 'day' in start && start.day > dayOf(end ?? Date.now())) {
    throw file.error(
      [...at, 'start_time'],
      `is after ${end === undefined ? 'today' : 'end_time'}, which leaves nothing to read. Give an earlier time.`,
    );
  }

  if (keys.bucket_duration === 'HOUR') {
    file.warn([...at, 'bucket_duration'], 'HOUR is not implemented. Usage is counted by the day.');
  }

  const back = (days: number | undefined): WindowStart | undefined =>
    days === undefined ? undefined : { daysBack: days };

  // A recipe's usage starts yesterday, as in DataHub. Its lineage starts earlier, or else the edges
  // of a weekly job would come and go.
  const lineage = back(keys.lineage_lookback_days) ??
    (keys.ignore_start_time_lineage ? ALL_LINEAGE : start) ?? { daysBack: 90 };
  const usage = back(keys.usage_lookback_days) ?? (isRecipe ? (start ?? { daysBack: 1 }) : lineage);

  return { lineage, usage, end };
}

function parseStart(written: string): WindowStart | undefined {
  const time = parseInstant(written);
  if (time !== undefined) return { day: dayOf(time) };

  const [, amount, unit = ''] = /^- *(\d+(?:\.\d+)?) *([a-z]+)$/.exec(written.toLowerCase()) ?? [];
  const [, length = 0] = UNITS.find(([names]) => names.test(unit)) ?? [];
  const daysBack = (Number(amount) * length) / DAY_MS;

  return daysBack > 0 && daysBack <= LONGEST_DAYS ? { daysBack } : undefined;
}

/** With no zone, a time is in UTC, wherever the worker is. */
function parseInstant(written: string): number | undefined {
  const [, day = '', clock = '00:00', zone = 'Z'] = INSTANT.exec(written) ?? [];
  const time = Date.parse(`${day}T${clock}${zone.toUpperCase()}`);

  return z.iso.date().safeParse(day).success && !Number.isNaN(time) ? time : undefined;
}
