import { type Certainty, isScheduled, type Use } from '../../model/consumers.js';
import { dayNumber, daysIn, isOneDay } from '../../model/day-sets.js';
import { EVENT_ORIGINS, nodeKey } from '../../model/lineage.js';
import type { TableOrigin } from '../../model/origins.js';
import { DAY_MS } from '../../model/time.js';
import { tokenise } from '../../sql/tokens.js';
import type { View } from '../../store/schema.js';
import { readConsumerNames } from '../consumers/names.js';
import { combineUses } from '../consumers/uses.js';
import { type ActiveEdge, withSql } from '../lineage/store/edges.js';
import { readOrigins } from '../origins/store.js';

// Only what runs again can break. A one-off copy keeps its rows whatever happens to its source.

/** Something that was first seen this lately has had no chance to show that it recurs. */
const LATELY_MS = 7 * DAY_MS;

/** Something may have stopped if its silence is longer than both of these. */
const SILENCE = { days: 14, timesItsLongestPause: 3 };

export interface Circumstances {
  /** The end of the window. */
  now: number;
  edge?: ActiveEdge;
  /** That of the table which was written. */
  origin?: TableOrigin | undefined;
  sql?: string | null;
}

/** How sure it is that a writer will write again. Undefined for a one-off. */
export function willRepeat(
  writer: Use,
  { now, edge, origin, sql }: Circumstances,
): Certainty | undefined {
  if (!isOneDay(writer.days)) return isStillRecurring(writer, now) ? 'sure' : 'possible';

  const madeTheTable = origin && dayNumber(origin.at) === dayNumber(writer.lastSeen);
  if ((sql && runsOnlyOnce(sql)) || (madeTheTable && !isScheduled(writer))) return undefined;

  // The lineage API gives only the last time, so it cannot show that a write was the only one.
  const mayRecur = now - writer.lastSeen <= LATELY_MS || edge?.origins.includes('lineage_api');
  if (isScheduled(writer)) return mayRecur ? 'sure' : 'possible';

  return mayRecur ? 'possible' : undefined;
}

/** Whether it was seen on several days, and has not fallen silent since. */
export function isStillRecurring(use: Use, now: number): boolean {
  const days = daysIn(use.days);
  const pauses = days.slice(1).map((day, index) => day - (days[index] ?? day));
  const silence = dayNumber(now) - dayNumber(use.lastSeen);

  return pauses.some(
    (pause) => silence <= Math.max(SILENCE.days, SILENCE.timesItsLongestPause * pause),
  );
}

/** Judges many edges at once. The result has no entry for one that will not run again. */
export async function judgeEdges(
  view: View,
  edges: ActiveEdge[],
  now: number,
): Promise<Map<ActiveEdge, Certainty>> {
  const names = await readConsumerNames(
    view,
    edges.flatMap(({ writers }) => writers.filter(isScheduled)),
  );
  const judged = new Map<ActiveEdge, Certainty>();
  const seenOnce = new Map<ActiveEdge, Use>();

  for (const edge of edges) {
    const living = edge.writers.filter(
      (use) => !isScheduled(use) || !names.detailsOf(use).isDeleted,
    );
    const all = living.length > 0 ? combineUses(living) : undefined;

    if (isDefined(edge)) judged.set(edge, 'sure');
    else if (edge.writers.length === 0) judged.set(edge, 'possible');
    else if (all && isOneDay(all.days)) seenOnce.set(edge, living.find(isScheduled) ?? all);
    else if (all) judged.set(edge, isStillRecurring(all, now) ? 'sure' : 'possible');
  }

  const origins = await readOrigins(
    view,
    [...seenOnce.keys()].map(({ target }) => nodeKey(target)),
  );
  const texts = await withSql(view, [...seenOnce.keys()]);

  for (const [index, [edge, writer]] of [...seenOnce].entries()) {
    const origin = origins.get(nodeKey(edge.target));
    const certainty = willRepeat(writer, { now, edge, origin, sql: texts[index]?.sql });

    if (certainty) judged.set(edge, certainty);
  }

  return judged;
}

/** A view, a link and a Glue job depend on their sources for as long as they exist. */
function isDefined({ kind, target, origins }: ActiveEdge): boolean {
  return (
    kind === 'COPY' ||
    (kind === 'VIEW' && target.kind === 'table') ||
    origins.some((origin) => !EVENT_ORIGINS.includes(origin))
  );
}

/** A plain CREATE TABLE fails if it is run again. */
function runsOnlyOnce(sql: string): boolean {
  const start = tokenise(sql)
    .slice(0, 4)
    .map(({ key }) => key)
    .join(' ');

  return /^CREATE (EXTERNAL )?TABLE (?!IF\b)/.test(start);
}
