import { pageThrough } from '../../engine/checkpoint-loop.js';
import {
  listCheckpoints,
  type PlannedTask,
  planTasks,
  type Shard,
} from '../../engine/checkpoints.js';
import { workThroughShard } from '../../engine/shard-reads.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import type { Step } from '../../engine/step.js';
import type { ObservationKind } from '../../model/lineage.js';
import type { DayRange } from '../../model/reads.js';
import { addDays, type Day, dayOf } from '../../model/time.js';
import type { ObservationReader, SourceReader } from '../../sources/reader.js';
import type { FactFilter } from './observations.js';
import { addReports, findLostFacts, withdrawFacts } from './passes/observations.js';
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
  /** The days from this one to the end of the window are read. */
  firstDay: Day;
  reread: FactFilter;
}

/**
 * Replaces what a reporter said of the last days, in the three steps of `corrections.ts`. Returns
 * why it could not, if it could not.
 */
export async function replaceDays(
  { step, runState, reader }: OpenSource,
  { reporter, observations, kinds, firstDay, reread }: Replacement,
): Promise<string | undefined> {
  const { source, probe } = runState;
  const shard = shardOf(step, reporter);

  const tasksFor = (wanted: ObservationKind[], days: DayRange): PlannedTask[] =>
    wanted.map((kind) => ({
      ...shard,
      position: kinds.indexOf(kind),
      task: { kind, slice: { days } },
    }));

  const readPlanned = async (): Promise<string | undefined> => {
    await workThroughShard<ObservationKind>(step, {
      shard,
      probe,
      reader,
      essential: kinds[0],
      read: (request, checkpoint) =>
        pageThrough(step, checkpoint, {
          read: (after) => observations?.read(request, after) ?? [],
          save: (transaction, reports) =>
            addReports(transaction, reporter, reports, source.reads.sql.statements),
        }),
    });

    return problemWithDays(step, reporter);
  };

  await withdrawFacts(step, reporter, reread);
  await step.plan(tasksFor(kinds, { first: firstDay, last: dayOf(probe.window.end) }));

  const problem = await readPlanned();
  if (problem !== undefined) return problem;

  const earlier = { first: probe.window.firstDay, last: addDays(firstDay, -1) };

  await findLostFacts(step, reporter, reread, async (transaction, lost) => {
    const lostKinds = [...new Set(lost.map(({ kind }) => kind))];

    if (earlier.first <= earlier.last) await planTasks(transaction, tasksFor(lostKinds, earlier));
  });

  return readPlanned();
}

export async function problemWithDays(step: Step, reporter: Reporter): Promise<string | undefined> {
  const reads = await listCheckpoints(step.view, shardOf(step, reporter));

  return reads.find(({ state }) => state === 'unread')?.problem ?? undefined;
}

function shardOf(step: Step, { source, origin }: Reporter): Shard {
  return { step: step.name, source, shard: origin };
}
