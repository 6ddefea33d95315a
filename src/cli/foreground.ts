import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkflowHandle } from '@temporalio/client';
import { type DestinationStream, destination } from 'pino';
import type { Config } from '../config/config.js';
import { LOG_FILE } from '../config/home.js';
import { failRun } from '../engine/close-run.js';
import { expectationOf } from '../engine/expectation.js';
import { readLease } from '../engine/lease.js';
import { uncommittedRun } from '../engine/runs.js';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../files/private-files.js';
import { isKind } from '../model/errors.js';
import type { Holder } from '../model/run.js';
import { createLogger } from '../monitoring/logger.js';
import { watchHolders } from '../temporal/holders.js';
import { privateQueue } from '../temporal/queues.js';
import {
  awaitOutcome,
  startWorkflow,
  type WorkflowOutcome,
  type WorkflowRequest,
} from '../temporal/runs.js';
import { unlessDiskFills } from '../temporal/service.js';
import { interruptibly } from './interruption.js';
import type { Invocation } from './invocation.js';
import { showProgress } from './progress.js';
import { type CliSession, withSession } from './session.js';

export interface Finished extends WorkflowOutcome {
  workflowId: string;
}

export interface ForegroundSession extends CliSession {
  cli: Invocation;
  interrupted: Promise<'interrupted'>;
}

const CANCELLATION_WAIT_MS = 20_000;
const LIVENESS_INTERVAL_MS = 3000;

/** Opens the store and Temporal for a command that stops cleanly at Ctrl-C. */
export function inForeground<Result>(
  cli: Invocation,
  config: Config,
  use: (session: ForegroundSession) => Promise<Result>,
): Promise<Result> {
  // The worker's code takes as long to load as the server does to start, so both happen at once.
  loadWorker().catch(() => {});

  return interruptibly((interrupted) =>
    withSession(cli, config, (session) => use({ ...session, cli, interrupted })),
  );
}

/** Runs a workflow to its end on a worker in this process, using a private task queue. */
export async function runInThisProcess(
  session: ForegroundSession,
  request: WorkflowRequest,
): Promise<Finished> {
  const { cli, context, temporal, interrupted } = session;
  const taskQueue = privateQueue();

  const { startWorker } = await loadWorker();
  const worker = await startWorker(
    temporal,
    context,
    taskQueue,
    createLogger(openLogFile(cli.home), context.config.secrets, cli.env),
  );

  try {
    const handle = await unlessDiskFills(
      temporal,
      startWorkflow(temporal.client, taskQueue, request),
    );

    const cancelled = async (signal: AbortSignal): Promise<WorkflowOutcome> => {
      await Promise.race([interrupted, worker.finished]);
      signal.throwIfAborted();

      handle.cancel().catch(() => {});
      await sleep(CANCELLATION_WAIT_MS, undefined, { signal });

      return { status: 'failed', reason: 'The run was interrupted.' };
    };

    const ending = await follow(session, handle, cancelled);
    await releaseIfStillHeld(session, handle, ending).catch(storageFailure);

    return { ...ending, workflowId: handle.workflowId };
  } finally {
    // A worker stops only once the server has stored its results, which a full disk prevents.
    await unlessDiskFills(temporal, worker.stop()).catch(storageFailure);
  }
}

function loadWorker(): Promise<typeof import('../temporal/worker.js')> {
  return import('../temporal/worker.js');
}

/** The terminal shows progress, so the worker logs to a file. */
function openLogFile(home: string): DestinationStream {
  mkdirSync(home, { recursive: true, mode: PRIVATE_FOLDER });

  // A failure to log is no reason to stop, and the run itself reports a full disk.
  return destination({ dest: join(home, LOG_FILE), mode: PRIVATE_FILE, sync: true }).on(
    'error',
    () => {},
  );
}

/** Turns a full disk into a failed run, and rethrows any other error. */
function storageFailure(error: unknown): WorkflowOutcome {
  if (!isKind(error, 'storage')) throw error;

  return { status: 'failed', reason: error.message, isStorageFault: true };
}

/** Watches another process's run. Returns undefined if it dies, so that the caller can take over. */
export async function attach(
  session: ForegroundSession,
  holder: Holder,
): Promise<Finished | undefined> {
  const { interrupted, temporal } = session;
  const holders = watchHolders(temporal.client);

  const abandoned = async (signal: AbortSignal): Promise<WorkflowOutcome | undefined> => {
    do {
      if ((await Promise.race([interrupted, sleep(LIVENESS_INTERVAL_MS)])) === 'interrupted') {
        return {
          status: 'skipped',
          reason: `Stopped watching. The workflow ${holder.workflowId} goes on.`,
        };
      }
    } while (!signal.aborted && (await holders.isLive(holder).catch(() => true)));

    // The run may just have finished, so give its result time to arrive.
    return sleep(LIVENESS_INTERVAL_MS, undefined);
  };

  const handle = temporal.client.workflow.getHandle(holder.workflowId, holder.executionId);
  const ending = await follow(session, handle, abandoned);

  return ending && { ...ending, workflowId: holder.workflowId };
}

/** Shows progress until the workflow closes or `alternative` resolves, whichever is first. */
async function follow<Other>(
  { cli, context, temporal }: ForegroundSession,
  handle: WorkflowHandle,
  alternative: (signal: AbortSignal) => Promise<Other>,
): Promise<WorkflowOutcome | Other> {
  const over = new AbortController();
  const first = Promise.race([awaitOutcome(handle, over.signal), alternative(over.signal)]);
  const ending = unlessDiskFills(temporal, first)
    .catch(storageFailure)
    .finally(() => over.abort());

  await showProgress(cli, context.store.db, handle.workflowId, ending);

  return ending;
}

/** Releases the lease of a terminated workflow, which runs none of its own clean-up. */
async function releaseIfStillHeld(
  { context }: CliSession,
  handle: WorkflowHandle,
  ending: WorkflowOutcome,
): Promise<void> {
  if (ending.status !== 'failed') return;

  const { epoch, holder } = await readLease(context.store.db);
  const run = await uncommittedRun(context.store.db);
  if (run === undefined || holder?.workflowId !== handle.workflowId) return;

  const reason = ending.reason ?? 'The workflow ended.';
  await failRun(context, { run: run.id, epoch, ...expectationOf(context) }, reason);
}
