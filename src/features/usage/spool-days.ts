import { difference } from 'es-toolkit/array';
import { pageThrough } from '../../engine/checkpoint-loop.js';
import { listCheckpoints, type PlannedTask, type Shard } from '../../engine/checkpoints.js';
import { problemWith, workThroughShard } from '../../engine/shard-reads.js';
import { Spool } from '../../engine/spool.js';
import { isKind } from '../../model/errors.js';
import type { DayRange } from '../../model/reads.js';
import { DAY_MS, type Day, daysFrom, startOfDay } from '../../model/time.js';
import type { StatementRuns } from '../../model/usage.js';
import type { SourceReader } from '../../sources/reader.js';
import type { Source } from '../../sources/source.js';
import { maskForParsing } from '../../sql/mask.js';
import type { View } from '../../store/schema.js';
import type { UsageReading } from './attribute-statements.js';

// A warehouse drops an idle cursor, so a day's statements are all stored before any is parsed.

/** Longer statements are truncated before they are stored. The parser would refuse them anyway. */
const LONGEST_STATEMENT = 300_000;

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

/** Stores the statements of each active day in a range, other than the days in `except`. */
export function spoolRange(
  reading: UsageReading,
  shard: Shard,
  range: DayRange,
  except: Day[],
): Promise<SpooledDays> {
  const { step, source, probe } = reading;

  return step.reading(source, async (reader) => {
    if ((await listCheckpoints(step.view, shard)).length === 0) {
      let days: Day[];

      try {
        days = (await reader.usage?.activeDays(range, probe)) ?? [];
      } catch (error) {
        if (isKind(error, 'denied', 'missing')) return { days: [], problem: error.message };
        if (!isKind(error, 'too-large')) throw error;

        days = daysFrom(range.first, range.last);
      }

      await step.plan(dayTasks(shard, difference(days, except)));
    }

    return spoolWith(reader, reading, shard);
  });
}

/** Stores the statements of the days that are planned in a shard. */
export async function spoolPlanned(reading: UsageReading, shard: Shard): Promise<SpooledDays> {
  const { step, source } = reading;
  if ((await listCheckpoints(step.view, shard)).length === 0) return { days: [] };

  return step.reading(source, (reader) => spoolWith(reader, reading, shard));
}

async function spoolWith(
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

  const reads = await listCheckpoints(step.view, shard);

  return {
    days: reads.flatMap(({ task }) => task.slice.days?.first ?? []).sort(),
    problem: problemWith(reads, 'usage'),
  };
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
