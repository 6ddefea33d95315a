import {
  continueAsNew,
  getExternalWorkflowHandle,
  setCurrentDetails,
  workflowInfo,
} from '@temporalio/workflow';
import { chunk } from 'es-toolkit/array';
import type { Lease } from '../src/model/run.js';
import type { ShardProgress } from './contracts.js';
import { forEach } from './fan-out.js';
import { paged } from './profiles.js';
import { shardsRead } from './progress.js';

export interface InventoryInput {
  lease: Lease;
  source: string;
  /** Shards read before the workflow last continued as new. */
  done?: number;
}

/** Signals lengthen the parent's history, so a plan reports its progress at most ten times. */
const REPORTS_PER_PLAN = 10;

export async function inventorySource({ lease, source, done = 0 }: InventoryInput): Promise<void> {
  setCurrentDetails(`Probing \`${source}\`.`);

  const { isReadable } = await paged(`Probe ${source}`).probeAccess({ lease, source });
  if (!isReadable) return;

  const { shards, pending, concurrency, batchSize } = await paged('List catalogs').planInventory({
    lease,
    source,
  });
  const progress = { source, done, total: done + pending };
  const reportEvery = Math.ceil(shards.length / REPORTS_PER_PLAN);

  await report(progress);

  await forEach(chunk(shards, batchSize || 1), concurrency, async (batch) => {
    const others = batch.length > 1 ? ` and ${batch.length - 1} more` : '';

    await paged(`Read ${batch[0]}${others}`).readInventory({ lease, source, shards: batch });

    progress.done += batch.length;
    if (progress.done % reportEvery < batch.length || progress.done === progress.total)
      await report(progress);
  });

  if (pending > shards.length)
    await continueAsNew<typeof inventorySource>({ lease, source, done: progress.done });
}

async function report(progress: ShardProgress): Promise<void> {
  setCurrentDetails(`\`${progress.source}\`: ${progress.done} of ${progress.total} shards read.`);

  const { parent } = workflowInfo();
  if (parent)
    await getExternalWorkflowHandle(parent.workflowId, parent.runId).signal(shardsRead, progress);
}
