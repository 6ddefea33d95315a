import { randomUUID } from 'node:crypto';
import { SOURCE_STEPS, STORE_STEPS } from '../../activities/steps.js';
import { commitRun, failRun } from '../../src/engine/close-run.js';
import { openRun } from '../../src/engine/open-run.js';
import { runUpToShards } from '../../src/engine/shards.js';
import { Step } from '../../src/engine/step.js';
import { forgetSource } from '../../src/features/inventory/forget-source.js';
import { probeAccess } from '../../src/features/inventory/probe-access.js';
import { planInventory, readInventory } from '../../src/features/inventory/read-inventory.js';
import { reportRun } from '../../src/features/runs/run-report.js';
import { isKind } from '../../src/model/errors.js';
import { getPublication } from '../../src/publish/ledger/publications.js';
import { beginPublication, endPublication } from '../../src/publish/publication.js';
import { reportPublication } from '../../src/publish/publish-report.js';
import { sendRecords } from '../../src/publish/send-records.js';
import { forgetSteps, harvestSteps } from '../../workflows/order.js';

export const NOBODY_IS_LIVE = { isLive: async () => false, terminate: async () => {} };

export function newHolder() {
  return { workflowId: `test-${randomUUID()}`, executionId: randomUUID(), taskQueue: 'none' };
}

/** `onCommit` is called with the step's name after each thing that it stores, and may throw. */
export function stepOf(
  context,
  lease,
  name,
  onCommit = () => {},
  isLastAttempt = false,
  shard = undefined,
) {
  return new Step(
    context,
    lease,
    name,
    {
      signal: new AbortController().signal,
      beat: () => {},
      advanced: () => onCommit(name),
      willRetry: (error) => !isLastAttempt && isKind(error, 'transient', 'busy'),
    },
    shard,
  );
}

/**
 * Runs the workflow's own order of steps, without Temporal and so without retries: a tenth of the time,
 * for tests of what the steps store. A step that throws fails the run, as in the workflow. With
 * `isLastAttempt`, each step is told that its retries have run out.
 */
export async function runSteps(context, { onCommit, forget, isLastAttempt, ...options } = {}) {
  const { lease, sources } = await openRun(context, NOBODY_IS_LIVE, {
    holder: newHolder(),
    options,
    forget,
  });
  const step = (name, shard) => stepOf(context, lease, name, onCommit, isLastAttempt, shard);

  const withShards = async (name, work) => {
    const run = (shard) => runUpToShards(() => work(step(name, shard)));

    // The last shard goes first, since nothing may depend on their order.
    for (let shards = await run(); shards.length > 0; shards = await run())
      for (const shard of shards.toReversed()) await run(shard);
  };

  const selected = sources.map((id) => step('probeAccess').source(id));

  const runner = {
    async inventory() {
      for (const source of selected) {
        if (!(await probeAccess(step('probeAccess'), source))) continue;

        for (const shard of await planInventory(step('readInventory'), source)) {
          await readInventory(step('readInventory'), source, [shard]);
        }
      }
    },

    forget: (source) => forgetSource(step('reconcile'), source),
    once: (name) => withShards(name, STORE_STEPS[name]),

    async forEachSource(name) {
      for (const source of selected) {
        await step(name).report();
        await withShards(name, (each) => SOURCE_STEPS[name](each, source));
      }
    },
  };

  try {
    await (forget ? forgetSteps(runner, forget) : harvestSteps(runner));
    await commitRun(context, lease);
  } catch (error) {
    await failRun(context, lease, error.message);
  }

  return reportRun({ db: context.store.db, run: lease.run });
}

/** An `onCommit` that crashes right after the nth commit of a step, or of any step. */
export function crashAfter(count, stepName = undefined) {
  let commits = 0;

  return (name) => {
    if (stepName !== undefined && name !== stepName) return;

    commits += 1;
    if (commits === count) throw new Error('Simulated crash');
  };
}

/** Publishes to each sink as its workflow does, without retries, and gives each sink's report. */
export async function publishSteps(context, { onCommit = () => {}, full = false } = {}) {
  const holder = newHolder();
  const reports = [];

  for (const { name: sink } of context.config.sinks) {
    const id = await beginPublication(context, NOBODY_IS_LIVE, { sink, holder, isFull: full });
    const attempt = {
      signal: new AbortController().signal,
      beat: () => {},
      advanced: () => onCommit('publish'),
    };

    const failure = await sendRecords(context, id, attempt).catch((error) => error.message);

    await endPublication(context.store.db, id, failure);
    reports.push(reportPublication(await getPublication(context.store.db, id)));
  }

  return reports;
}
