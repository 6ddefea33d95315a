import { setTimeout as sleep } from 'node:timers/promises';
import type { HarvestInput } from '../../workflows/contracts.js';
import { expectationOf } from '../engine/expectation.js';
import { runOfWorkflow } from '../engine/runs.js';
import { LakemapError } from '../model/errors.js';
import { listWorkers, sharedQueue } from '../temporal/queues.js';
import { awaitOutcome, startWorkflow } from '../temporal/runs.js';
import { EXIT, type ExitCode, type Invocation } from './invocation.js';
import { printOutcome } from './outcome.js';
import { printOne } from './output/results.js';
import type { CliSession } from './session.js';

/** Long enough for a worker to find out that the lease's holder is dead. */
const OPENING_WAIT_MS = 30_000;

/** Hands the run to the long-running workers, and waits only until one of them has opened it. */
export async function detach(
  cli: Invocation,
  { context, temporal }: CliSession,
  input: HarvestInput,
): Promise<ExitCode> {
  const { db } = context.store;
  const taskQueue = sharedQueue(context.config.name);

  if ((await listWorkers(temporal.client, taskQueue)).length === 0) {
    throw new LakemapError(
      'invalid',
      `--detach needs a standing worker, and none is polling the task queue ${taskQueue}. Start \`lakemap up\` or \`lakemap worker\`, or leave out --detach.`,
    );
  }

  const handle = await startWorkflow(temporal.client, taskQueue, {
    type: 'harvest',
    input: { ...input, expect: expectationOf(context) },
  });
  const { workflowId } = handle;

  const watching = new AbortController();
  const ended = awaitOutcome(handle, watching.signal);
  ended.catch(() => {});

  try {
    for (const deadline = Date.now() + OPENING_WAIT_MS; Date.now() < deadline; ) {
      const ending = await Promise.race([ended, sleep(100)]);
      if (ending) return await printOutcome(cli, db, { ...ending, workflowId });
      if (await runOfWorkflow(db, workflowId)) break;
    }
  } finally {
    watching.abort();
  }

  const run = await runOfWorkflow(db, workflowId);
  const resumed = (run?.resumes ?? 0) > 0;
  const started = {
    run: run?.id ?? null,
    status: 'running',
    resumed,
    workflow_id: workflowId,
    task_queue: taskQueue,
  };
  const subject = run
    ? `Run ${run.id} ${resumed ? 'has resumed from its checkpoints' : 'has started'}`
    : 'The run is waiting for a worker';

  await printOne(
    cli,
    { ...started, counts: null, steps: [], warnings: [] },
    {
      headings: Object.keys(started),
      rows: () => [Object.values(started)],
      text: () =>
        `${subject}, as the workflow ${workflowId}. \`lakemap runs\` shows how it goes.\n`,
    },
  );

  return EXIT.complete;
}
