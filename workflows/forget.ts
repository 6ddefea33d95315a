import type { RunResult } from '../src/model/run.js';
import { FORGET_INPUT_HELP, forgetInput } from './contracts.js';
import { backfill, derive } from './derive.js';
import { parseInput } from './input.js';
import { paged } from './profiles.js';
import { withRun } from './with-run.js';

/** Dropping a source is a run like any other: it takes the lease, commits whole, and shows in `diff`. */
export async function forget(input?: unknown): Promise<RunResult> {
  const { source } = parseInput(forgetInput, input, FORGET_INPUT_HELP);

  return withRun({ options: {}, forget: source }, async (run) => {
    run.board.enter('reconcile');
    await paged(`Drop ${source}`).forgetSource({ lease: run.lease, source });

    await backfill(run);
    await derive(run);
  });
}
