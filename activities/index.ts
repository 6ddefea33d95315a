import { mapValues } from 'es-toolkit/object';
import { runUpToShards } from '../src/engine/shards.js';
import type { Step } from '../src/engine/step.js';
import { forgetSource } from '../src/features/inventory/forget-source.js';
import { probeAccess } from '../src/features/inventory/probe-access.js';
import type { SinkResult } from '../src/model/publishing.js';
import type { Opening, RunResult, StepName } from '../src/model/run.js';
import { stepActivity } from './adapter.js';
import { commitRun, failRun, notify, sendAlerts } from './close-run.js';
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
import {
  type InventoryBatch,
  type InventoryPlan,
  planInventory,
  readInventory,
} from './read-inventory.js';
import { SOURCE_STEPS, STORE_STEPS } from './steps.js';
import { type VerifyActivities, verifyActivities } from './verify.js';

export type StoreStep = keyof typeof STORE_STEPS;
export type SourceStep = keyof typeof SOURCE_STEPS;

/** Does one shard if it is given one. Otherwise it names the shards that the step is waiting for. */
type StepActivity<Input> = (input: Input & { shard?: string }) => Promise<string[] | undefined>;

/** These names and inputs are in recorded histories, so they are as public as the commands. */
export interface Activities
  extends Record<StoreStep, StepActivity<RunInput>>,
    Record<SourceStep, StepActivity<SourceInput>>,
    VerifyActivities {
  openRun(input: OpenRunInput): Promise<Opening>;
  probeAccess(input: SourceInput): Promise<{ isReadable: boolean }>;
  planInventory(input: SourceInput): Promise<InventoryPlan>;
  readInventory(input: InventoryBatch): Promise<void>;
  forgetSource(input: SourceInput): Promise<void>;
  commitRun(input: RunInput): Promise<RunResult>;
  failRun(input: RunInput & { reason: string }): Promise<{ wasOurs: boolean }>;
  notify(input: RunInput): Promise<void>;
  sendAlerts(input: RunInput): Promise<void>;
  planPublishing(input: Parameters<typeof planPublishing>[1]): Promise<PublishPlan>;
  takeSink(input: SinkInput): Promise<{ publication: number }>;
  sendToSink(input: SinkInput & { publication: number }): Promise<void>;
  releaseSink(input: SinkInput & { failure?: string }): Promise<SinkResult>;
}

export function createActivities(dependencies: Dependencies): Activities {
  const runStep = (
    name: StepName,
    { lease, shard }: RunInput & { shard?: string },
    work: (step: Step) => Promise<void>,
  ): Promise<string[]> =>
    stepActivity(dependencies, lease, name, (step) => runUpToShards(() => work(step)), shard);

  return {
    ...mapValues(
      STORE_STEPS,
      (work, name): StepActivity<RunInput> =>
        (input) =>
          runStep(name, input, work),
    ),
    ...mapValues(
      SOURCE_STEPS,
      (work, name): StepActivity<SourceInput> =>
        (input) =>
          runStep(name, input, (step) => work(step, step.source(input.source))),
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
    sendAlerts: (input) => sendAlerts(dependencies, input),
    planPublishing: (input) => planPublishing(dependencies, input),
    takeSink: (input) => takeSink(dependencies, input),
    sendToSink: (input) => sendToSink(dependencies, input),
    releaseSink: (input) => releaseSink(dependencies, input),
  };
}
