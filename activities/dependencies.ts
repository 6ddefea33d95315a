import type { HolderWatch } from '../src/engine/open-run.js';
import type { WorkerContext } from '../src/engine/worker-context.js';
import type { Lease } from '../src/model/run.js';
import type { Logger } from '../src/monitoring/logger.js';

export interface Dependencies {
  context: WorkerContext;
  holders: HolderWatch;
  log: Logger;
}

export interface RunInput {
  lease: Lease;
}

export interface SourceInput extends RunInput {
  source: string;
}
