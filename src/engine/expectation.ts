// Every worker of a run must have the same store, config and release.

import { hashConfig } from '../config/config.js';
import { VERSION } from '../config/version.js';
import { LakemapError } from '../model/errors.js';
import type { Expectation } from '../model/run.js';
import { digest } from '../text/digest.js';
import type { WorkerContext } from './worker-context.js';

/** The hash covers the release too, since no release can trust another's checkpoints. */
export function expectationOf({
  config,
  store,
}: Pick<WorkerContext, 'config' | 'store'>): Expectation {
  return { storeId: store.id, configHash: digest(`${VERSION} ${hashConfig(config)}`) };
}

/** A worker on the right queue can still have been started with another config, release or store. */
export function refuseForeignRun(context: WorkerContext, expected: Partial<Expectation>): void {
  const own = expectationOf(context);
  const cure =
    'Start every worker of this task queue with the same config and release, then harvest again.';

  if (expected.storeId !== undefined && expected.storeId !== own.storeId) {
    throw new LakemapError(
      'invalid',
      `This worker uses another store than the run does (${context.store.label}). ${cure}`,
    );
  }
  if (expected.configHash !== undefined && expected.configHash !== own.configHash) {
    throw new LakemapError(
      'invalid',
      `This worker's config differs from the run's, or its release does. ${cure}`,
    );
  }
}
