import { type Certainty, isScheduled, type Use } from '../../model/consumers.js';
import { dayNumber, isOneDay } from '../../model/day-sets.js';
import { EVENT_ORIGINS, nodeKey } from '../../model/lineage.js';
import type { TableOrigin } from '../../model/origins.js';
import { DAY_MS } from '../../model/time.js';
import { tokenise } from '../../sql/tokens.js';
import type { View } from '../../store/schema.js';
import { combineUses } from '../consumers/uses.js';
import { type ActiveEdge, withSql } from '../lineage/store/edges.js';
import { readOrigins } from '../origins/store.js';

// Only what runs again can break. A one-off copy keeps its rows whatever happens to its source.

/** Something that was first seen this lately has had no chance to show that it recurs. */
const LATELY_MS = 7 * DAY_MS;

interface Circumstances {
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
  if (!isOneDay(writer.days)) return 'sure';

  const madeTheTable = origin && dayNumber(origin.at) === dayNumber(writer.lastSeen);
  if ((sql && runsOnlyOnce(sql)) || (madeTheTable && !isScheduled(writer))) return undefined;

  // The lineage API gives only the last time, so it cannot show that a write was the only one.
  const mayRecur = now - writer.lastSeen <= LATELY_MS || edge?.origins.includes('lineage_api');
  if (isScheduled(writer)) return mayRecur ? 'sure' : 'possible';

  return mayRecur ? 'possible' : undefined;
}

/** Judges many edges at once. The result has no entry for a one-off. */
export async function judgeEdges(
  view: View,
  edges: ActiveEdge[],
  now: number,
): Promise<Map<ActiveEdge, Certainty>> {
  const judged = new Map<ActiveEdge, Certainty>();
  const seenOnce = new Map<ActiveEdge, Use>();

  for (const edge of edges) {
    const writer = edge.writers.length > 0 ? combineUses(edge.writers) : undefined;

    if (isDefined(edge) || (writer && !isOneDay(writer.days))) judged.set(edge, 'sure');
    else if (writer === undefined) judged.set(edge, 'possible');
    else seenOnce.set(edge, edge.writers.find(isScheduled) ?? writer);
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
function isDefined({ kind, origins }: ActiveEdge): boolean {
  return kind !== 'TRANSFORMED' || origins.some((origin) => !EVENT_ORIGINS.includes(origin));
}

/** A plain CREATE TABLE fails if it is run again. */
function runsOnlyOnce(sql: string): boolean {
  const start = tokenise(sql)
    .slice(0, 4)
    .map(({ key }) => key)
    .join(' ');

  return /^CREATE (EXTERNAL )?TABLE (?!IF\b)/.test(start);
}
