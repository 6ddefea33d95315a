import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  ApplicationFailure,
  type Client,
  isGrpcServiceError,
  TerminatedFailure,
  WorkflowFailedError,
  type WorkflowHandle,
} from '@temporalio/client';
import {
  BAD_INPUT,
  type DetectInput,
  type HarvestInput,
  PARTIAL_RUN,
  type PublishInput,
  SINK_FAILED,
  type VerifyInput,
} from '../../workflows/contracts.js';
import { LakemapError } from '../model/errors.js';
import type { Outcome, RunResult } from '../model/run.js';

export type WorkflowRequest =
  | { type: 'harvest'; input: HarvestInput }
  | { type: 'detect'; input: DetectInput }
  | { type: 'publish'; input: PublishInput }
  | { type: 'verify'; input: VerifyInput }
  | { type: 'forget'; input: { source: string } };

export interface WorkflowOutcome {
  status: Outcome;
  /** Why it failed or was skipped. */
  reason?: string;
  /** A disk is full or the store is damaged, so running again will not help. */
  isStorageFault?: boolean;
  /** Set if the run is complete but did not reach every sink. */
  sinkFailure?: string;
  /** Absent if the workflow failed. */
  result?: RunResult;
}

const RECONNECT_INTERVAL_MS = 1000;

/** How many times in a row to retry a server that has stopped answering. */
const MOST_RECONNECTS = 60;

export function startWorkflow(
  client: Client,
  taskQueue: string,
  { type, input }: WorkflowRequest,
  from = 'the command line',
): Promise<WorkflowHandle> {
  const time = new Date().toISOString().replace(/\.\d+/, '');

  return client.workflow.start(type, {
    taskQueue,
    workflowId: `${type}-${time}-${randomBytes(2).toString('hex')}`,
    args: [input],
    staticSummary: `lakemap ${type}, started from ${from}`,
  });
}

/** Waits for a workflow to close, even if the server restarts meanwhile. */
export async function awaitOutcome(
  handle: WorkflowHandle,
  signal: AbortSignal,
): Promise<WorkflowOutcome> {
  // The client adds a listener for each of its long polls, so Node would warn during a long run.
  setMaxListeners(0, signal);

  for (let reconnects = 0; ; reconnects += 1) {
    try {
      const result: RunResult = await handle.client.withAbortSignal(signal, () => handle.result());

      return {
        status: result.status,
        reason: result.status === 'skipped' ? result.warnings[0]?.message : undefined,
        result,
      };
    } catch (error) {
      if (error instanceof WorkflowFailedError) return outcomeOf(error);

      const isOutage =
        error instanceof Error && (isGrpcServiceError(error) || isGrpcServiceError(error.cause));
      if (!isOutage || signal.aborted || reconnects >= MOST_RECONNECTS) throw error;

      await sleep(RECONNECT_INTERVAL_MS);
    }
  }
}

function outcomeOf({ cause, message }: WorkflowFailedError): WorkflowOutcome {
  const failure = cause instanceof ApplicationFailure ? cause : undefined;
  const type = failure?.type;
  const result = failure?.details?.[0] as RunResult | undefined;

  if (type === PARTIAL_RUN) return { status: 'partial', result };
  if (type === SINK_FAILED) return { status: 'complete', sinkFailure: cause?.message, result };
  if (type === BAD_INPUT) throw new LakemapError('usage', cause?.message ?? message);

  if (cause instanceof TerminatedFailure)
    return { status: 'failed', reason: `The workflow was terminated. ${cause.message}` };

  return {
    status: 'failed',
    reason: failure?.message ?? `${message}.`,
    isStorageFault: type === 'storage',
  };
}
