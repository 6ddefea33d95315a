import {
  ApplicationFailure,
  CancellationScope,
  defineQuery,
  isCancellation,
  setHandler,
  TemporalFailure,
  workflowInfo,
} from '@temporalio/workflow';
import { ALREADY_VERIFYING, NO_RESULTS, type VerifyResult } from '../src/model/row-comparison.js';
import { BAD_INPUT, PROGRESS_QUERY, VERIFY_INPUT_HELP, verifyInput } from './contracts.js';
import { innermost } from './failures.js';
import { parseInput } from './input.js';
import { paged, quick } from './profiles.js';

/** Compares the rows of copies with those of their keepers. It takes no lease, so a harvest can run beside it. */
export async function verify(input?: unknown): Promise<VerifyResult> {
  const { expect = {}, ...options } = parseInput(verifyInput, input, VERIFY_INPUT_HELP);
  const { workflowId, runId: executionId, taskQueue } = workflowInfo();
  const own = { holder: { workflowId, executionId, taskQueue }, expect };

  // The next verification asks this to learn whether a worker still runs this one.
  setHandler(defineQuery(PROGRESS_QUERY), () => ({ status: 'running' }));

  const close = (failure?: string): Promise<VerifyResult> =>
    CancellationScope.nonCancellable(() =>
      quick('Record the outcome').closeVerification({ ...own, failure }),
    );

  try {
    const { isOpen } = await quick('Choose the pairs').openVerification({ ...own, ...options });

    if (!isOpen) {
      const warnings = [{ code: 'already_running', message: ALREADY_VERIFYING }];

      return { status: 'skipped', counts: NO_RESULTS, over_budget: 0, warnings };
    }

    await paged('Compare each pair').comparePairs(own);
  } catch (error) {
    if (!(error instanceof TemporalFailure)) throw error;

    const { message, type } = isCancellation(error)
      ? { message: 'The verification was cancelled.', type: 'cancelled' }
      : innermost(error);
    await close(message);

    throw ApplicationFailure.nonRetryable(message, type === 'usage' ? BAD_INPUT : type);
  }

  return close();
}
