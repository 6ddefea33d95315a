import { pageThrough } from '../../engine/checkpoint-loop.js';
import { listCheckpoints, type PlannedTask, type Shard } from '../../engine/checkpoints.js';
import { problemWith, workThroughShard } from '../../engine/shard-reads.js';
import { isKind } from '../../model/errors.js';
import type { Probe } from '../../model/probe.js';
import type { DayRange } from '../../model/reads.js';
import type { SourceReader } from '../../model/source.js';
import { DAY_MS, type Day, daysFrom, startOfDay } from '../../model/time.js';
import type { UsageReading } from './attribute-statements.js';
import { spoolPass } from './passes.js';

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
  probe: Probe,
  shard: Shard,
  { range, except }: { range: DayRange; except: Day[] },
): Promise<SpooledDays> {
  const { step, source } = reading;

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

      await step.plan(
        dayTasks(
          shard,
          days.filter((day) => !except.includes(day)),
        ),
      );
    }

    return spoolWith(reader, reading, probe, shard);
  });
}

/** Stores the statements of the days that are planned in a shard. */
export async function spoolPlanned(
  reading: UsageReading,
  probe: Probe,
  shard: Shard,
): Promise<SpooledDays> {
  const { step, source } = reading;
  if ((await listCheckpoints(step.view, shard)).length === 0) return { days: [] };

  return step.reading(source, (reader) => spoolWith(reader, reading, probe, shard));
}

async function spoolWith(
  reader: SourceReader,
  reading: UsageReading,
  probe: Probe,
  shard: Shard,
): Promise<SpooledDays> {
  const { step, settings } = reading;
  const catalogs = settings.pushesDown ? reading.catalogs : undefined;

  await workThroughShard<'usage'>(step, {
    shard,
    probe,
    reader,
    read: (request, checkpoint) =>
      pageThrough(
        step,
        checkpoint,
        spoolPass(reading, request.slice.days?.first ?? '', async function* (after) {
          yield* reader.usage?.read({ ...request, catalogs }, after) ?? [];
        }),
      ),
  });

  const reads = await listCheckpoints(step.view, shard);

  return {
    days: reads.flatMap(({ task }) => task.slice.days?.first ?? []).sort(),
    problem: problemWith(reads, 'usage'),
  };
}
