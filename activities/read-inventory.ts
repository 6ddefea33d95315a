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
}

/** Bounds both this payload and the history of the workflow that reads the shards. */
const SHARDS_PER_PLAN = 100;

export function planInventory(
  dependencies: Dependencies,
  { lease, source: id }: SourceInput,
): Promise<InventoryPlan> {
  return stepActivity(dependencies, lease, 'readInventory', async (step) => {
    const source = step.source(id);
    const pending = await plan(step, source);

    return {
      shards: pending.slice(0, SHARDS_PER_PLAN),
      pending: pending.length,
      concurrency: source.concurrency,
    };
  });
}

export function readInventory(
  dependencies: Dependencies,
  { lease, source, shard }: SourceInput & { shard: string },
): Promise<void> {
  return stepActivity(dependencies, lease, 'readInventory', (step) =>
    read(step, step.source(source), shard),
  );
}
