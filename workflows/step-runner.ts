import { executeChild, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { Lease } from '../src/model/run.js';
import { shardQueueOf } from './contracts.js';
import { forEach } from './fan-out.js';
import { inventorySource } from './inventory-source.js';
import type { StepRunner } from './order.js';
import { paged } from './profiles.js';
import type { ProgressBoard } from './progress.js';

const SOURCES_AT_ONCE = 8;

/** Runs each step as an activity, and each source's inventory as a child workflow. */
export function stepRunner(lease: Lease, sources: string[], board: ProgressBoard): StepRunner {
  return {
    inventory() {
      board.enter('readInventory');

      return forEach(sources, SOURCES_AT_ONCE, (source) =>
        executeChild(inventorySource, {
          args: [{ lease, source }],
          // People reuse workflow ids, and an earlier run's children may still be ending.
          workflowId: `${workflowInfo().workflowId}.${lease.epoch}.source-${sources.indexOf(source) + 1}`,
          staticSummary: `Inventory of ${source}`,
        }),
      );
    },

    forget(source) {
      board.enter('reconcile');

      return paged(`Drop ${source}`).forgetSource({ lease, source });
    },

    once(step, summary) {
      board.enter(step);

      return withShards(summary, (activities, shard) => activities[step]({ lease, shard }));
    },

    forEachSource(step, summary) {
      board.enter(step);

      return forEach(sources, SOURCES_AT_ONCE, (source) =>
        withShards(`${summary} of ${source}`, (activities, shard) =>
          activities[step]({ lease, source, shard }),
        ),
      );
    },
  };
}

/** Runs a step. Each time that it names shards, they are all offered to the fleet, and it runs again. */
async function withShards(
  summary: string,
  run: (activities: Activities, shard?: string) => Promise<string[] | undefined>,
): Promise<void> {
  const shardQueue = shardQueueOf(workflowInfo().taskQueue);

  for (;;) {
    const shards = await run(paged(summary));
    if (!shards?.length) return;

    await forEach(shards, shards.length, async (shard) => {
      await run(paged(`${summary}: ${shard}`, shardQueue), shard);
    });
  }
}
