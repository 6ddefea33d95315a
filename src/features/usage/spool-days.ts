import { chunk, difference } from 'es-toolkit/array';
import { pageThrough } from '../../engine/checkpoint-loop.js';
import {
  listCheckpoints,
  listWithPieces,
  type PlannedTask,
  type Shard,
} from '../../engine/checkpoints.js';
import { problemWith, workThroughShard } from '../../engine/shard-reads.js';
import { asPieces } from '../../engine/shards.js';
import { Spool } from '../../engine/spool.js';
import { isKind } from '../../model/errors.js';
import type { DayRange } from '../../model/reads.js';
import { DAY_MS, type Day, daysFrom, startOfDay } from '../../model/time.js';
import type { StatementRuns } from '../../model/usage.js';
import type { SourceReader } from '../../sources/reader.js';
import type { Source } from '../../sources/source.js';
import { maskForParsing } from '../../sql/mask.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { rangesOfNames } from '../inventory/key-ranges.js';
import type { UsageReading } from './attribute-statements.js';

// A warehouse drops an idle cursor, so a day's statements are all stored before any is parsed.

/** Longer statements are truncated before they are stored. The parser would refuse them anyway. */
const LONGEST_STATEMENT = 300_000;

/** A shard learns each statement's tables once, and most statements run every day. */
const FEWEST_DAYS_PER_SHARD = 4;

export interface SpooledDays {
  /** Oldest first. */
  days: Day[];
  /** Why one of them could not be read. */
  problem?: string | undefined;
}

export function dayTasks(shard: Shard, days: Day[]): PlannedTask[] {
  return days.map((day) => ({
    ...shard,
    position: startOfDay(day) / DAY_MS,
    task: { kind: 'usage', slice: { days: { first: day, last: day } } },
  }));
}

/** Plans a read of each active day in a range, other than those in `except`. Returns why it could not. */
export async function planDays(
  reader: SourceReader,
  { step, source, probe }: UsageReading,
  whole: Shard,
  { range, except }: { range: DayRange; except: Day[] },
): Promise<string | undefined> {
  if ((await listWithPieces(step.view, whole)).length > 0) return undefined;

  let active: Day[];

  try {
    active = (await reader.usage?.activeDays(range, probe)) ?? [];
  } catch (error) {
    if (isKind(error, 'denied', 'missing')) return error.message;
    if (!isKind(error, 'too-large')) throw error;

    active = daysFrom(range.first, range.last);
  }

  const days = difference(active, except);
  const shards = (await rangesOfNames(step, source)).length;
  const daysEach = Math.max(FEWEST_DAYS_PER_SHARD, Math.ceil(days.length / shards));
  const pieces = chunk(days, daysEach).map((days) => ({ days }));

  await step.plan(
    asPieces(whole.shard, pieces).flatMap(({ name, days }) =>
      dayTasks({ ...whole, shard: name }, days),
    ),
  );

  return undefined;
}

/** The days that are planned in a shard or in its pieces, and the names of those that have any. */
export async function plannedDays(
  view: View,
  shard: Shard,
): Promise<SpooledDays & { pieces: string[] }> {
  const reads = await listWithPieces(view, shard);

  return {
    days: reads.flatMap(({ task }) => task.slice.days?.first ?? []).sort(),
    problem: problemWith(reads, 'usage'),
    pieces: sortedUnique(reads.map((read) => read.shard)),
  };
}

/** Stores the statements of the days that are planned in a shard. */
export async function spoolPlanned(reading: UsageReading, shard: Shard): Promise<SpooledDays> {
  const { step, source } = reading;
  if ((await listCheckpoints(step.view, shard)).length === 0) return { days: [] };

  return step.reading(source, (reader) => spoolWith(reader, reading, shard));
}

export async function spoolWith(
  reader: SourceReader,
  reading: UsageReading,
  shard: Shard,
): Promise<SpooledDays> {
  const { step, source, probe, settings } = reading;
  const catalogs = settings.pushesDown ? reading.catalogs : undefined;

  await workThroughShard<'usage'>(step, {
    shard,
    probe,
    reader,
    read: (request, checkpoint) =>
      pageThrough(step, checkpoint, {
        read: (after) => reader.usage?.read({ ...request, catalogs }, after) ?? [],
        save: (transaction, page) =>
          spool(transaction, source, request.slice.days?.first ?? '', page),
      }),
  });

  return plannedDays(step.view, shard);
}

export function statementsOn({ id }: Source, day: Day): Spool<StatementRuns> {
  return new Spool('statements', id, day);
}

/** Those of a day's statements that make temporary views. */
export function temporaryViewsOn({ id }: Source, day: Day): Spool<StatementRuns> {
  return new Spool('temporary views', id, day);
}

async function spool(view: View, source: Source, day: Day, page: StatementRuns[]): Promise<void> {
  const isWhole = source.reads.sql.statements === 'whole';
  const kept = (sql: string): string =>
    (isWhole ? sql : maskForParsing(sql)).slice(0, LONGEST_STATEMENT);
  const byId = new Map(page.map((runs) => [runs.id, { ...runs, sql: runs.sql && kept(runs.sql) }]));

  const temporary = new Map([...byId].filter(([, { session }]) => session?.makesTemporary));

  await statementsOn(source, day).put(view, byId);
  await temporaryViewsOn(source, day).put(view, temporary);
}
