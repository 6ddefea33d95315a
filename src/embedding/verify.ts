import type { VerifyResult } from '../model/row-comparison.js';
import { runOnWorkers } from './run-on-workers.js';
import type { WorkerAddress } from './worker-address.js';

export interface VerifyRequest extends WorkerAddress {
  /** By default, the entries of the plan that have no valid result. */
  tables?: string[];
  /** The most bytes to scan. By default, 100 GiB. */
  budget?: number;
}

/** Has the running workers compare copies' rows with their keepers', and waits for the end. */
export async function verify(request: VerifyRequest = {}): Promise<VerifyResult> {
  const { name, home, env, ...input } = request;

  return runOnWorkers({ name, home, env }, { type: 'verify', input });
}
