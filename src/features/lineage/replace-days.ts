import { pageThrough } from '../../engine/checkpoint-loop.js';
import {
  listWithPieces,
  type PlannedTask,
  planTasks,
  type Shard,
} from '../../engine/checkpoints.js';
import { workThroughShard } from '../../engine/shard-reads.js';
import { asPieces, inShards } from '../../engine/shards.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import type { Step } from '../../engine/step.js';
import type { ObservationKind } from '../../model/lineage.js';
import type { KeyRange, Slice } from '../../model/reads.js';
import { addDays, type Day, dayOf, startOfDay } from '../../model/time.js';
import type { ObservationReader, SourceReader } from '../../sources/reader.js';
import { DayReplacement } from './day-replacement.js';
import type { FactFilter } from './observations.js';
import type { Reporter } from './store/observations.js';

/** A source that a step is connected to. */
export interface OpenSource {
  step: Step;
  runState: SourceRunState;
  reader: SourceReader;
}

interface Replacement {
  reporter: Reporter;
  observations: ObservationReader | undefined;
  /** If the first of these is refused, the others are not asked for. */
  kinds: ObservationKind[];
  /** Each range of targets is read by a shard of its own. */
  ranges: KeyRange[];
  /** The days from this one to the end of the window are read. */
  firstDay: Day;
  reread: FactFilter;
}

/** Replaces what a reporter said of the last days. Returns why it could not, if it could not. */
export async function replaceDays(
  { step, runState, reader }: OpenSource,
  { reporter, observations, kinds, ranges, firstDay, reread }: Replacement,
): Promise<string | undefined> {
  const { source, probe } = runState;
  const whole = shardOf(step, reporter);

  const replacement = await DayReplacement.open(step, {
    reporter,
    policy: source.reads.sql.statements,
    reread,
    since: startOfDay(firstDay),
    usesExpireAt: startOfDay(probe.window.firstDay),
  });

  const tasksFor = (shard: Shard, wanted: ObservationKind[], slice: Slice): PlannedTask[] =>
    wanted.map((kind) => ({ ...shard, position: kinds.indexOf(kind), task: { kind, slice } }));

  const readPlanned = (shard: Shard): Promise<void> =>
    workThroughShard<ObservationKind>(step, {
      shard,
      probe,
      reader,
      essential: kinds[0],
      read: (request, checkpoint) =>
        pageThrough(step, checkpoint, {
          read: (after) => observations?.read(request, after) ?? [],
          save: (transaction, reports) => replacement.add(transaction, reports),
        }),
    });

  const days = { first: firstDay, last: dayOf(probe.window.end) };

  await inShards(step, source.id, asPieces(whole.shard, ranges), async ({ name, ...targets }) => {
    const shard = { ...whole, shard: name };

    await step.plan(tasksFor(shard, kinds, { days, targets }));
    await readPlanned(shard);
  });

  const problem = await problemWithDays(step, reporter);
  if (problem !== undefined) return problem;

  const earlier = { first: probe.window.firstDay, last: addDays(firstDay, -1) };

  await replacement.findLostFacts(async (transaction, lost) => {
    const lostKinds = [...new Set(lost.map(({ kind }) => kind))];

    if (earlier.first <= earlier.last)
      await planTasks(transaction, tasksFor(whole, lostKinds, { days: earlier }));
  });
  await readPlanned(whole);

  return problemWithDays(step, reporter);
}

export async function problemWithDays(step: Step, reporter: Reporter): Promise<string | undefined> {
  const reads = await listWithPieces(step.view, shardOf(step, reporter));

  return reads.find(({ state }) => state === 'unread')?.problem ?? undefined;
}

function shardOf(step: Step, { source, origin }: Reporter): Shard {
  return { step: step.name, source, shard: origin };
}
