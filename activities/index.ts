import { scoreDuplicates } from '../src/features/duplicates/score-duplicates.js';
import { backfillFederation } from '../src/features/federation/backfill-federation.js';
import { forgetSource } from '../src/features/inventory/forget-source.js';
import { reconcile } from '../src/features/inventory/reconcile/reconcile.js';
import { resolveLineage } from '../src/features/lineage/resolve-lineage.js';
import { streamLineage } from '../src/features/lineage/stream-lineage.js';
import { extractMetricViews } from '../src/features/metric-views/extract-metric-views.js';
import { readUsage } from '../src/features/usage/read-usage.js';
import type { SinkResult } from '../src/model/publishing.js';
import type { Opening, RunResult } from '../src/model/run.js';
import { stepActivity } from './adapter.js';
import { commitRun, failRun, notify } from './close-run.js';
import type { Dependencies, RunInput, SourceInput } from './dependencies.js';
import { type OpenRunInput, openRun } from './open-run.js';
import { probeAccess } from './probe-access.js';
import {
  type PublishPlan,
  planPublishing,
  releaseSink,
  type SinkInput,
  sendToSink,
  takeSink,
} from './publish.js';
import { type InventoryPlan, planInventory, readInventory } from './read-inventory.js';

/** These names and inputs are in recorded histories, so they are as public as the commands. */
export interface Activities {
  openRun(input: OpenRunInput): Promise<Opening>;
  probeAccess(input: SourceInput): Promise<{ isReadable: boolean }>;
  planInventory(input: SourceInput): Promise<InventoryPlan>;
  readInventory(input: SourceInput & { shard: string }): Promise<void>;
  reconcile(input: RunInput): Promise<void>;
  backfillFederation(input: RunInput): Promise<void>;
  streamLineage(input: SourceInput): Promise<void>;
  extractMetricViews(input: SourceInput): Promise<void>;
  readUsage(input: SourceInput): Promise<void>;
  forgetSource(input: SourceInput): Promise<void>;
  resolveLineage(input: RunInput): Promise<void>;
  scoreDuplicates(input: RunInput): Promise<void>;
  commitRun(input: RunInput): Promise<RunResult>;
  failRun(input: RunInput & { reason: string }): Promise<{ wasOurs: boolean }>;
  notify(input: RunInput): Promise<void>;
  planPublishing(input: Parameters<typeof planPublishing>[1]): Promise<PublishPlan>;
  takeSink(input: SinkInput): Promise<{ publication: number }>;
  sendToSink(input: SinkInput & { publication: number }): Promise<void>;
  releaseSink(input: SinkInput & { failure?: string }): Promise<SinkResult>;
}

export function createActivities(dependencies: Dependencies): Activities {
  return {
    openRun: (input) => openRun(dependencies, input),
    probeAccess: (input) => probeAccess(dependencies, input),
    planInventory: (input) => planInventory(dependencies, input),
    readInventory: (input) => readInventory(dependencies, input),
    reconcile: ({ lease }) => stepActivity(dependencies, lease, 'reconcile', reconcile),
    backfillFederation: ({ lease }) =>
      stepActivity(dependencies, lease, 'backfillFederation', backfillFederation),
    streamLineage: ({ lease, source }) =>
      stepActivity(dependencies, lease, 'streamLineage', (step) =>
        streamLineage(step, step.source(source)),
      ),
    extractMetricViews: ({ lease, source }) =>
      stepActivity(dependencies, lease, 'extractMetricViews', (step) =>
        extractMetricViews(step, step.source(source)),
      ),
    readUsage: ({ lease, source }) =>
      stepActivity(dependencies, lease, 'readUsage', (step) =>
        readUsage(step, step.source(source)),
      ),
    forgetSource: ({ lease, source }) =>
      stepActivity(dependencies, lease, 'reconcile', (step) => forgetSource(step, source)),
    resolveLineage: ({ lease }) =>
      stepActivity(dependencies, lease, 'resolveLineage', resolveLineage),
    scoreDuplicates: ({ lease }) =>
      stepActivity(dependencies, lease, 'scoreDuplicates', scoreDuplicates),
    commitRun: (input) => commitRun(dependencies, input),
    failRun: (input) => failRun(dependencies, input),
    notify: (input) => notify(dependencies, input),
    planPublishing: (input) => planPublishing(dependencies, input),
    takeSink: (input) => takeSink(dependencies, input),
    sendToSink: (input) => sendToSink(dependencies, input),
    releaseSink: (input) => releaseSink(dependencies, input),
  };
}
