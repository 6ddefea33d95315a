import { executeChild, workflowInfo } from '@temporalio/workflow';
import type { Lease } from '../src/model/run.js';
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

      return paged(summary)[step]({ lease });
    },

    forEachSource(step, summary) {
      board.enter(step);

      return forEach(sources, SOURCES_AT_ONCE, (source) =>
        paged(`${summary} of ${source}`)[step]({ lease, source }),
      );
    },
  };
}
