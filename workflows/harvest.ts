import { executeChild, workflowInfo } from '@temporalio/workflow';
import type { RunResult } from '../src/model/run.js';
import { HARVEST_INPUT_HELP, harvestInput } from './contracts.js';
import { backfill, derive } from './derive.js';
import { forEach } from './fan-out.js';
import { parseInput } from './input.js';
import { inventorySource } from './inventory-source.js';
import { paged } from './profiles.js';
import { withRun } from './with-run.js';

const SOURCES_AT_ONCE = 8;

export async function harvest(input?: unknown): Promise<RunResult> {
  const { expect, ...options } = parseInput(harvestInput, input, HARVEST_INPUT_HELP);

  return withRun({ options, expect }, async (run) => {
    const { lease, sources, board } = run;

    board.enter('readInventory');
    await forEach(sources, SOURCES_AT_ONCE, (source) =>
      executeChild(inventorySource, {
        args: [{ lease, source }],
        workflowId: childId(sources.indexOf(source), lease.epoch),
        staticSummary: `Inventory of ${source}`,
      }),
    );

    board.enter('reconcile');
    await paged('Close what has gone, behind the fail-safe').reconcile({ lease });

    await backfill(run);

    board.enter('streamLineage');
    await forEach(sources, SOURCES_AT_ONCE, (source) =>
      paged(`Lineage of ${source}`).streamLineage({ lease, source }),
    );

    board.enter('extractMetricViews');
    await forEach(sources, SOURCES_AT_ONCE, (source) =>
      paged(`Metric views of ${source}`).extractMetricViews({ lease, source }),
    );

    board.enter('readUsage');
    await forEach(sources, SOURCES_AT_ONCE, (source) =>
      paged(`Usage of ${source}`).readUsage({ lease, source }),
    );

    await derive(run);
  });
}

/** People reuse ids in the UI, and a terminated parent's children can take a moment to follow it. */
function childId(index: number, epoch: number): string {
  return `${workflowInfo().workflowId}.${epoch}.source-${index + 1}`;
}
