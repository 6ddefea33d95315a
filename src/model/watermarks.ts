import { compareText, sortedUnique } from '../text/phrases.js';
import { addDays, type Day, dayOf } from './time.js';

/** What an export holds by date: the two lineage tables, and the query history. */
const EVENT_LOGS = ['lineage', 'history'] as const;

export type EventLog = (typeof EVENT_LOGS)[number];

/** A checksum of each day's events. Those with no date are under the empty key. */
export type DaySignatures = Record<EventLog, Record<Day, string>>;

/** How far a source's events have been read. */
export interface Watermark {
  /** Stands for all else that decided what was stored: the config, the reader and its access. */
  basis: string;
  firstDay: Day;
  end: number;
  /** For an export, whose past can be rewritten. */
  signatures?: DaySignatures | undefined;
}

/** Events reach the system tables late. */
const OVERLAP_DAYS = 2;

const NEVER: Day = '9999-12-31';

/** The day from which to read, so that the store reaches `wanted`. It holds the days before already. */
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
 * The first day that an export has of a log. Earlier days have dropped out, which is no sign that
 * their events did not happen. The empty text, which sorts first, stands for every day.
 */
export function firstDayHeld(
  log: EventLog,
  reached: Watermark | undefined,
  wanted: Watermark,
): Day {
  const { signatures } = wanted;
  if (signatures === undefined) return '';

  const first = oldestDay(signatures[log]);
  if (log === 'lineage' || first === NEVER || !reached?.signatures) return first;
  if (dayOf(wanted.end) > dayOf(reached.end)) return first;

  // The export has not moved on. So a day that its history has lost, and its lineage still covers,
  // was corrected.
  const covered = [oldestDay(reached.signatures.history), oldestDay(signatures.lineage)];
  const firstCovered = covered.sort().at(-1) ?? first;

  return compareText(firstCovered, first) < 0 ? firstCovered : first;
}

function oldestDay(signatures: Record<Day, string>): Day {
  const days = Object.keys(signatures).sort();

  return days.find(Boolean) ?? days[0] ?? NEVER;
}

/** The days whose events were added to, changed or taken out. */
function rewrittenDays(log: EventLog, reached: Watermark, wanted: Watermark): Day[] {
  const earlier = reached.signatures?.[log] ?? {};
  const current = wanted.signatures?.[log] ?? {};
  const firstHeld = firstDayHeld(log, reached, wanted);

  return Object.keys({ ...earlier, ...current }).filter(
    (day) => earlier[day] !== current[day] && (day === '' || day >= firstHeld),
  );
}
