import { compareText, sortedUnique } from '../text/phrases.js';
import { addDays, type Day, dayOf } from './time.js';

/** The dated data in an export: the two lineage tables, the query history and the audit log. */
const EVENT_LOGS = ['lineage', 'history', 'audit'] as const;

export type EventLog = (typeof EVENT_LOGS)[number];

/** A checksum of each day's events. Undated events are under the empty key. */
export type DaySignatures = Record<EventLog, Record<Day, string>>;

/** How far a source's events have been read. */
export interface Watermark {
  /** Identifies everything else that decided what was stored: the config, the user and their access. */
  basis: string;
  firstDay: Day;
  end: number;
  /** Set for an export, whose past days can be rewritten. */
  signatures?: DaySignatures | undefined;
}

/** Events reach the system tables late, so the last days are read again. */
const OVERLAP_DAYS = 2;

const NEVER: Day = '9999-12-31';

/** The first day that must be read to get from `reached` to `wanted`. */
export function firstUnreadDay(reached: Watermark | undefined, wanted: Watermark): Day {
  const carriesOn =
    reached?.basis === wanted.basis &&
    reached.firstDay <= wanted.firstDay &&
    reached.end <= wanted.end;
  if (!carriesOn) return wanted.firstDay;

  const rewritten = EVENT_LOGS.flatMap((log) => rewrittenDays(log, reached, wanted));
  if (rewritten.includes('')) return wanted.firstDay;

  const [earliest = ''] = sortedUnique([
    addDays(dayOf(reached.end), -OVERLAP_DAYS),
    // A statement can start on the day before its lineage.
    ...rewritten
      .filter((day) => day >= addDays(wanted.firstDay, -1))
      .map((day) => addDays(day, -1)),
  ]);

  return compareText(earliest, wanted.firstDay) > 0 ? earliest : wanted.firstDay;
}

/**
 * The first day of a log that an export still has. Earlier days have aged out, which does not mean
 * that their events did not happen. An empty string, which sorts first, means that it has every
 * day.
 */
export function firstDayHeld(
  log: EventLog,
  reached: Watermark | undefined,
  wanted: Watermark,
): Day {
  const { signatures } = wanted;
  if (signatures === undefined) return '';

  const first = oldestDay(signatures[log]);
  if (log !== 'history' || first === NEVER || !reached?.signatures) return first;
  if (dayOf(wanted.end) > dayOf(reached.end)) return first;

  // The export's end has not advanced. So if its history has lost a day that its lineage still
  // covers, that is a correction and not ageing.
  const covered = [oldestDay(reached.signatures.history), oldestDay(signatures.lineage)];
  const firstCovered = covered.sort().at(-1) ?? first;

  return compareText(firstCovered, first) < 0 ? firstCovered : first;
}

function oldestDay(signatures: Record<Day, string>): Day {
  const days = Object.keys(signatures).sort();

  return days.find(Boolean) ?? days[0] ?? NEVER;
}

/** The days in which events were added, changed or removed. */
function rewrittenDays(log: EventLog, reached: Watermark, wanted: Watermark): Day[] {
  const earlier = reached.signatures?.[log] ?? {};
  const current = wanted.signatures?.[log] ?? {};
  const firstHeld = firstDayHeld(log, reached, wanted);

  return Object.keys({ ...earlier, ...current }).filter(
    (day) => earlier[day] !== current[day] && (day === '' || day >= firstHeld),
  );
}
