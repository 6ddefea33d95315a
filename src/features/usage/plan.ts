import { type Increment, incrementOf } from '../../engine/increments.js';
import { before } from '../../engine/runs.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import type { DayRange } from '../../model/reads.js';
import { type Day, dayOf, firstDayOf } from '../../model/time.js';
import type { DaySummary } from '../../model/usage.js';
import type { UsageReading } from './attribute-statements.js';
import { readUsageOf } from './store.js';
import { TableDigests } from './table-digests.js';

export interface UsagePlan {
  window: DayRange;
  /** The last part of the window. Its days are read again, other than those in `kept`. */
  unread: DayRange;
  /** The stored days that stay as they are, oldest first. */
  kept: DaySummary[];
  /** Those of the kept days that the source no longer has. */
  droppedOut: Day[];
  increment: Increment;
}

/** Besides the new days, a day is read again if a table that it names has come, gone or changed. */
export async function planUsage(
  reading: UsageReading,
  runState: SourceRunState,
): Promise<UsagePlan> {
  const { step, source, settings } = reading;
  const { end } = runState.probe.window;

  const window = { first: firstDayOf(settings.start, end), last: dayOf(end) };
  const increment = await incrementOf(step.view, runState, 'usage', window.first);
  const firstHeld = increment.firstDayHeld('history');
  const digests = new TableDigests(reading);

  const kept: DaySummary[] = [];
  let first = increment.firstDay;

  for (const { content: summary } of await readUsageOf(before(step.view), 'day', [source.id])) {
    const { day, tablesDigest } = summary;
    if (day < window.first || day > window.last) continue;

    const isKept =
      day < firstHeld || (day < increment.firstDay && tablesDigest === (await digests.of(summary)));

    if (isKept) kept.push(summary);
    else if (day < first) first = day;
  }

  return {
    window,
    unread: { first, last: window.last },
    kept,
    droppedOut: kept.map(({ day }) => day).filter((day) => day < firstHeld),
    increment,
  };
}
