import type { HarvestOptions, RunResult } from '../model/run.js';
import { runOnWorkers } from './run-on-workers.js';
import type { WorkerAddress } from './worker-address.js';

export interface HarvestRequest extends HarvestOptions, WorkerAddress {}

/**
 * Has the running workers do a harvest, and waits for it to end. It rejects if the run fails. A
 * partial or skipped run resolves, and its `status` says so.
 */
export async function harvest(request: HarvestRequest = {}): Promise<RunResult> {
  const { name, home, env, ...input } = request;

  return runOnWorkers({ name, home, env }, { type: 'harvest', input });
}
