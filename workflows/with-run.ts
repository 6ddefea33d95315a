import {
  ApplicationFailure,
  CancellationScope,
  isCancellation,
  TemporalFailure,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import type { Lease, Opening, RunResult } from '../src/model/run.js';
import { counted } from '../src/text/phrases.js';
import { BAD_INPUT, PARTIAL_RUN, SINK_FAILED } from './contracts.js';
import { innermost } from './failures.js';
import type { StepRunner } from './order.js';
import { quick } from './profiles.js';
import { ProgressBoard } from './progress.js';
import { describeFailures, publishAll } from './publish.js';
import { stepRunner } from './step-runner.js';

type Request = Omit<Parameters<Activities['openRun']>[0], 'holder'>;

/** Takes the lease, does the work, and commits it. On a failure the run is left to be picked up. */
export async function withRun(
  request: Request,
  work: (run: StepRunner) => Promise<void>,
): Promise<RunResult> {
  const board = new ProgressBoard();

  const opening = await open(request, board);
  if (opening.status === 'skipped') return skip(opening.reason, board);

  const { lease, sources, resumed, sinks = [], hasAlerts } = opening;
  board.open(lease.run, resumed);

  let result: RunResult;

  try {
    await work(stepRunner(lease, sources, board));

    board.enter('commit');
    result = await CancellationScope.nonCancellable(() =>
      quick('Show the run to readers').commitRun({ lease }),
    );
  } catch (error) {
    // Anything else is a bug in workflow code, and Temporal holds the run until a fix is deployed.
    if (!(error instanceof TemporalFailure)) throw error;

    throw await CancellationScope.nonCancellable(() => fail(error, lease, board));
  }

  if (hasAlerts) await sendAlerts(lease);

  if (sinks.length > 0) {
    const { storeId, configHash } = lease;

    board.enter('publish');
    result = {
      ...result,
      sinks: await publishAll(sinks, { expect: { storeId, configHash }, full: false }),
    };
  }

  return conclude(result, lease, board);
}

async function open(request: Request, board: ProgressBoard): Promise<Opening> {
  const { workflowId, runId: executionId, taskQueue } = workflowInfo();
  const holder = { workflowId, executionId, taskQueue };

  try {
    // A cancellation waits until the run exists, so that the run can be marked as failed.
    return await CancellationScope.nonCancellable(() =>
      quick('Take the lease').openRun({ ...request, holder }),
    );
  } catch (error) {
    if (!(error instanceof TemporalFailure)) throw error;

    const { message, type } = innermost(error);
    board.close('failed', message);

    throw ApplicationFailure.nonRetryable(message, type === 'usage' ? BAD_INPUT : type);
  }
}

function skip(reason: string, board: ProgressBoard): RunResult {
  board.close('skipped', `Skipped. ${reason}`);

  const warnings = [{ code: 'lease_held', message: reason }];

  return { run: null, status: 'skipped', resumed: false, counts: null, unread_scopes: 0, warnings };
}

async function fail(error: TemporalFailure, lease: Lease, board: ProgressBoard): Promise<Error> {
  const { message, type } = innermost(error);
  const reason = isCancellation(error) ? 'The run was cancelled.' : message;

  // If even this fails, the next harvest finds the holder closed and takes over all the same.
  const left = await quick('Leave the run to be resumed')
    .failRun({ lease, reason })
    .catch(() => undefined);
  if (left?.wasOurs) await notify(lease);

  // A full disk and a damaged store come with cures of their own.
  const cure = type === 'storage' ? '' : ' The next harvest picks it up.';
  const details = `Run ${lease.run} failed. ${reason}${cure}`;
  board.close('failed', type === 'superseded' ? reason : details);

  return isCancellation(error)
    ? error
    : ApplicationFailure.nonRetryable(type === 'superseded' ? reason : details, type);
}

/**
 * A partial run has committed, and so has one whose sink failed. Both still fail the workflow, so
 * that they do not show green in the Temporal UI.
 */
async function conclude(result: RunResult, lease: Lease, board: ProgressBoard): Promise<RunResult> {
  const isPartial = result.status !== 'complete';
  const sinkFailures = describeFailures(result.sinks ?? []);

  const summary = isPartial
    ? `Run ${lease.run} is partial: it committed, with ${counted(result.unread_scopes, 'scope')} unread. ${result.warnings[0]?.message}`
    : `Run ${lease.run} is complete: ${counted(result.counts?.tables ?? 0, 'table')}.`;

  if (!isPartial && sinkFailures === undefined) {
    board.close('complete', summary);

    return result;
  }

  const details = [summary, sinkFailures].filter(Boolean).join(' ');

  await CancellationScope.nonCancellable(() => notify(lease));
  board.close(result.status, details);

  throw ApplicationFailure.nonRetryable(details, isPartial ? PARTIAL_RUN : SINK_FAILED, result);
}

/** What cannot be sent now stays in the store, and the next run sends it. */
async function sendAlerts(lease: Lease): Promise<void> {
  await quick('Send the alerts')
    .sendAlerts({ lease })
    .catch(() => {});
}

/** A webhook that is down never changes an outcome. The worker logs why. */
async function notify(lease: Lease): Promise<void> {
  await quick('Call the webhook, if there is one')
    .notify({ lease })
    .catch(() => {});
}
