import { commitOnce, pageThrough } from '../../engine/checkpoint-loop.js';
import { listWithPieces } from '../../engine/checkpoints.js';
import { incrementOf } from '../../engine/increments.js';
import { problemWith, workThroughShard } from '../../engine/shard-reads.js';
import { asPieces, inShards } from '../../engine/shards.js';
import { warning } from '../../model/notes.js';
import type { KeyRange } from '../../model/reads.js';
import { dayOf, firstDayOf } from '../../model/time.js';
import type { OpenSource } from '../lineage/replace-days.js';
import { putOrigins } from './store.js';
import { toOrigins } from './to-origins.js';

/** How long Databricks keeps lineage in its system tables. */
const ALL_LINEAGE = { daysBack: 395 };

/** Finds the write that made each table. Data outlives the lineage window, so this looks past it. */
export async function findOrigins(
  { step, runState, reader }: OpenSource,
  ranges: KeyRange[],
): Promise<void> {
  const { source, probe } = runState;
  const { end, firstDay } = probe.window;

  const [earliest = firstDay] = [firstDay, firstDayOf(ALL_LINEAGE, end)].sort();
  const increment = await incrementOf(step.view, runState, 'origins', earliest);
  const days = { first: increment.firstDay, last: dayOf(end) };
  const whole = { step: step.name, source: source.id, shard: 'origins' };

  await inShards(step, source.id, asPieces(whole.shard, ranges), async ({ name, ...targets }) => {
    const shard = { ...whole, shard: name };
    const task = { kind: 'first_write', slice: { days, targets } };

    await step.plan([{ ...shard, position: 0, task }]);

    await workThroughShard<'first_write'>(step, {
      shard,
      probe,
      reader,
      read: (request, checkpoint) =>
        pageThrough(step, checkpoint, {
          async *read(after) {
            for await (const page of reader.lineage?.firstWrites?.(request, after) ?? [])
              yield { ...page, items: await toOrigins(step, source, page.items) };
          },
          save: (transaction, origins) => putOrigins(transaction, source.id, origins),
        }),
    });
  });

  const problem = problemWith(await listWithPieces(step.view, whole), 'first_write');

  await commitOnce(step, { name: 'origins outcome', source: source.id }, (transaction) => {
    if (problem === undefined) return increment.complete(transaction);

    const message = `What made each table could not be read, and the next run will ask again. ${problem}`;

    return step.note(transaction, source.id, [warning('origins_unread', message)]);
  });
}
