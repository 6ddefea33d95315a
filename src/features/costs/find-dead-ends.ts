import { readMapTime } from '../../engine/increments.js';
import type { Step } from '../../engine/step.js';
import { appendTo, groupBy, largest } from '../../model/collections.js';
import { dayNumber, startOfFirstDay } from '../../model/day-sets.js';
import { nodeKey } from '../../model/lineage.js';
import { fullName } from '../../model/names.js';
import { POINTER_TYPES } from '../../model/table-types.js';
import { DAY_MS } from '../../model/time.js';
import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { readTables } from '../inventory/store/tables.js';
import { type ActiveEdge, activeEdgesAround } from '../lineage/store/edges.js';
import { FEWEST_DAYS_SEEN, type UseVerdict, UseVerdicts } from '../usage/use-verdicts.js';
import type { JobActivities, JobActivity } from './job-activity.js';
import { findNeededElsewhere } from './needed-elsewhere.js';

/** A table that is read by nothing, or only by jobs in order to write other tables. */
export interface DeadEndTable {
  name: string;
  type: string;
  daysSeen: number;
  wasCopied: boolean;
  readers: JobActivity[];
}

export interface DeadEndJob {
  job: JobActivity;
  tables: DeadEndTable[];
}

interface Search {
  view: View;
  verdicts: UseVerdicts;
  activities: JobActivities;
  now: number;
}

/** A new table's readers may not have been built yet. */
const NEW_TABLE_MS = 14 * DAY_MS;

/** A job still runs while its silence is no longer than its usual pause, within these bounds. */
const DAYS_OF_SILENCE = { alwaysAllowed: 7, most: 35 };

/**
 * Every running job starts as a suspect. A table that is needed clears the jobs that write it, which
 * makes the tables that they read needed too. So a job that reads its own staging table, or a ring
 * of jobs that only feed each other, stays a suspect.
 */
export async function findDeadEnds(step: Step, activities: JobActivities): Promise<DeadEndJob[]> {
  const { view } = step;
  const [verdicts, now] = [await UseVerdicts.open(view), await readMapTime(view)];

  const suspects = new Set(
    activities.jobs.filter((job) => stillRuns(job, now) && readsOnlyToWrite(job)),
  );

  const writersOf = new Map<string, JobActivity[]>();
  for (const job of suspects) for (const key of job.writes) appendTo(writersOf, key, job);

  const clearWritersOf = (key: string): JobActivity[] =>
    (writersOf.get(key) ?? []).filter((job) => suspects.delete(job));
  const isStillOpen = (key: string): boolean =>
    writersOf.get(key)?.some((job) => suspects.has(job)) ?? false;

  for (const key of await findNeededElsewhere(view, [...writersOf.keys()])) clearWritersOf(key);

  const tables = new Map<string, DeadEndTable>();

  for (const batch of batchesOf(writersOf.keys())) {
    const keys = batch.filter(isStillOpen);

    for (const [key, table] of await readUnneeded(keys, { view, verdicts, activities, now }))
      tables.set(key, table);
    for (const key of keys) if (!tables.has(key)) clearWritersOf(key);
    await step.yieldIfDue();
  }

  const readBy = new Map<JobActivity, string[]>();
  for (const [key, { readers }] of tables) for (const job of readers) appendTo(readBy, job, key);

  const cleared = new Set([...readBy.keys()].filter((job) => !suspects.has(job)));

  for (const job of cleared) {
    for (const key of readBy.get(job) ?? []) {
      if (tables.delete(key)) for (const writer of clearWritersOf(key)) cleared.add(writer);
    }
  }

  return [...suspects].map((job) => ({
    job,
    tables: [...job.writes].flatMap((key) => tables.get(key) ?? []),
  }));
}

function stillRuns({ daysOfWrites, lastWrite }: JobActivity, now: number): boolean {
  const days = [...daysOfWrites].sort((a, b) => a - b);
  const longestPause = largest(days.slice(1).map((day, index) => day - (days[index] ?? day)));
  if (longestPause === null) return false;

  const { alwaysAllowed, most } = DAYS_OF_SILENCE;
  const silence = dayNumber(now) - dayNumber(lastWrite);

  return silence <= Math.min(Math.max(longestPause + 1, alwaysAllowed), most);
}

/** A job that reads a table and writes nothing from it may be sending a report or training a model. */
function readsOnlyToWrite({ plainReads, inputs }: JobActivity): boolean {
  return [...plainReads].every((node) => inputs.has(node));
}

/** Leaves out paths and tables that the map lacks, since nothing is known of their use. */
async function readUnneeded(keys: string[], search: Search): Promise<Map<string, DeadEndTable>> {
  const { view, verdicts } = search;

  const judged = (await verdicts.on(await readTables(view, keys))).filter(
    (verdict) => canBeJudged(verdict, search) && !isNew(verdict, search.now),
  );
  const withNoPlainRead = judged.filter(({ use }) =>
    use.reads.every(({ role }) => role !== 'read'),
  );

  const edges = await activeEdgesAround(
    view,
    withNoPlainRead.map(({ key }) => key),
    'downstream',
  );
  const outflows = groupBy(
    edges.filter((edge) => edge.kind === 'TRANSFORMED' && !verdicts.copies.includes(edge)),
    ({ source }) => nodeKey(source),
  );

  const unneeded = new Map<string, DeadEndTable>();

  for (const verdict of withNoPlainRead) {
    const { key, table, daysSeen, use, lastReadOrCopied } = verdict;
    const readers = jobsThatRead(verdict, outflows.get(key) ?? [], search.activities);
    const wasCopied = lastReadOrCopied !== use.lastRead;

    if (readers)
      unneeded.set(key, {
        name: fullName(table.name),
        type: table.type,
        daysSeen,
        wasCopied,
        readers,
      });
  }

  return unneeded;
}

/** A foreign table's readers are in its own database. */
function canBeJudged(
  { key, table, verdict, hasLineage, daysSeen }: UseVerdict,
  { verdicts, activities }: Search,
): boolean {
  return (
    verdict !== 'unknown' &&
    verdicts.wouldShowRead(key, table) &&
    hasLineage &&
    daysSeen >= FEWEST_DAYS_SEEN &&
    !POINTER_TYPES.includes(table.type) &&
    !(table.storagePath && activities.isReadByPath(table.storagePath))
  );
}

function isNew({ table, use }: UseVerdict, now: number): boolean {
  const firstWrite = use.writes.reduce(
    (first, { days }) => Math.min(first, startOfFirstDay(days)),
    now,
  );

  return now - (table.createdAt ?? firstWrite) < NEW_TABLE_MS;
}

/** Undefined if anything reads it that is not a job or a pipeline. */
function jobsThatRead(
  { key, use }: UseVerdict,
  outflows: ActiveEdge[],
  { jobOf }: JobActivities,
): JobActivity[] | undefined {
  const onward = outflows.filter(({ target }) => nodeKey(target) !== key);
  if (onward.some(({ writers }) => writers.length === 0)) return undefined;

  const readers = [...use.reads, ...onward.flatMap(({ writers }) => writers)].map(jobOf);

  return readers.every((job) => job !== undefined) ? [...new Set(readers)] : undefined;
}
