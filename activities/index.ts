import { mapValues } from 'es-toolkit/object';
import { forgetSource } from '../src/features/inventory/forget-source.js';
import { probeAccess } from '../src/features/inventory/probe-access.js';
import type { SinkResult } from '../src/model/publishing.js';
import type { Opening, RunResult } from '../src/model/run.js';
import { stepActivity } from './adapter.js';
import { commitRun, failRun, notify } from './close-run.js';
import type { Dependencies, RunInput, SourceInput } from './dependencies.js';
import { type OpenRunInput, openRun } from './open-run.js';
import {
  type PublishPlan,
  planPublishing,
  releaseSink,
  type SinkInput,
  sendToSink,
  takeSink,
} from './publish.js';
import { type InventoryPlan, planInventory, readInventory } from './read-inventory.js';
import { SOURCE_STEPS, STORE_STEPS } from './steps.js';
import { type VerifyActivities, verifyActivities } from './verify.js';

export type StoreStep = keyof typeof STORE_STEPS;
export type SourceStep = keyof typeof SOURCE_STEPS;

/** These names and inputs are in recorded histories, so they are as public as the commands. */
export interface Activities
  extends Record<StoreStep, (input: RunInput) => Promise<void>>,
    Record<SourceStep, (input: SourceInput) => Promise<void>>,
    VerifyActivities {
  openRun(input: OpenRunInput): Promise<Opening>;
  probeAccess(input: SourceInput): Promise<{ isReadable: boolean }>;
  planInventory(input: SourceInput): Promise<InventoryPlan>;
  readInventory(input: SourceInput & { shard: string }): Promise<void>;
  forgetSource(input: SourceInput): Promise<void>;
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
    ...mapValues(
      STORE_STEPS,
      (work, name) =>
        ({ lease }: RunInput) =>
          stepActivity(dependencies, lease, name, work),
    ),
    ...mapValues(
      SOURCE_STEPS,
      (work, name) =>
        ({ lease, source }: SourceInput) =>
          stepActivity(dependencies, lease, name, (step) => work(step, step.source(source))),
    ),
    ...verifyActivities(dependencies),
    openRun: (input) => openRun(dependencies, input),
    probeAccess: ({ lease, source }) =>
      stepActivity(dependencies, lease, 'probeAccess', async (step) => ({
        isReadable: await probeAccess(step, step.source(source)),
      })),
    planInventory: (input) => planInventory(dependencies, input),
    readInventory: (input) => readInventory(dependencies, input),
    forgetSource: ({ lease, source }) =>
      stepActivity(dependencies, lease, 'reconcile', (step) => forgetSource(step, source)),
    commitRun: (input) => commitRun(dependencies, input),
    failRun: (input) => failRun(dependencies, input),
    notify: (input) => notify(dependencies, input),
    planPublishing: (input) => planPublishing(dependencies, input),
    takeSink: (input) => takeSink(dependencies, input),
    sendToSink: (input) => sendToSink(dependencies, input),
    releaseSink: (input) => releaseSink(dependencies, input),
  };
}
