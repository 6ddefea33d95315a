import {
  planInventory as plan,
  readInventory as read,
} from '../src/features/inventory/read-inventory.js';
import { stepActivity } from './adapter.js';
import type { Dependencies, SourceInput } from './dependencies.js';

export interface InventoryPlan {
  /** The next shards to read. There are more if `pending` is greater than their number. */
  shards: string[];
  pending: number;
  concurrency: number;
  /** How many shards one activity reads. Histories of 0.1.0 lack it. */
  batchSize?: number;
}

export interface InventoryBatch extends SourceInput {
  shards: string[];
}

/** Bounds both this payload and the history of the workflow that reads the shards. */
const SHARDS_PER_PLAN = 100;

/** An activity and its connection cost more than a small catalog does. Too few would end unevenly. */
const BATCHES_PER_READER = 4;

export function planInventory(
  dependencies: Dependencies,
  { lease, source: id }: SourceInput,
): Promise<InventoryPlan> {
  return stepActivity(dependencies, lease, 'readInventory', async (step) => {
    const source = step.source(id);
    const pending = await plan(step, source);
    const shards = pending.slice(0, SHARDS_PER_PLAN);

    return {
      shards,
      pending: pending.length,
      concurrency: source.concurrency,
      batchSize: Math.ceil(shards.length / (source.concurrency * BATCHES_PER_READER)),
    };
  });
}

export function readInventory(
  dependencies: Dependencies,
  { lease, source, shards }: InventoryBatch,
): Promise<void> {
  return stepActivity(dependencies, lease, 'readInventory', (step) =>
    read(step, step.source(source), shards),
  );
}
