import { before } from '../../engine/runs.js';
import { isOverRest } from '../../model/probe.js';
import type { DayRange } from '../../model/reads.js';
import { addDays, type Day } from '../../model/time.js';
import type { UsageReading } from './attribute-statements.js';
import { readUsageOf } from './store.js';

/** The API keeps statements for about 30 days, so an older day may rightly have none left. */
const DAYS_SURELY_KEPT = 28;

/**
 * Over REST, a day with no statements looks just like a reply that has lost its list. Statements
 * are never deleted, so this gives the problem if a day that had some is not among `activeDays`.
 */
export async function vanishedHistory(
  { step, source, probe, run }: UsageReading,
  { first, last }: DayRange,
  activeDays: Day[],
): Promise<string | undefined> {
  if (!isOverRest(probe, 'usage') || run.plan.acceptRemovals) return undefined;

  const earlier = await readUsageOf(before(step.view), 'day', [source.id]);
  const vanished = earlier
    .map(({ content }) => content.day)
    .filter((day) => day >= first && day <= last && day > addDays(last, -DAYS_SURELY_KEPT))
    .find((day) => !activeDays.includes(day));

  return (
    vanished &&
    `The query history lists no statement on ${vanished}, and an earlier run read some. Check any proxy in front of the workspace. If the reader may no longer view them, run \`lakemap harvest --accept-removals\`.`
  );
}
