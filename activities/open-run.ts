import type { RunRequest } from '../src/engine/choose-run.js';
import { refuseForeignRun } from '../src/engine/expectation.js';
import { openRun as open } from '../src/engine/open-run.js';
import { committedView } from '../src/engine/runs.js';
import { refuseUnknownSource } from '../src/features/inventory/forget-source.js';
import type { Expectation, Opening } from '../src/model/run.js';
import { shortActivity } from './adapter.js';
import type { Dependencies } from './dependencies.js';

export interface OpenRunInput extends RunRequest {
  expect?: Partial<Expectation>;
}

export function openRun(dependencies: Dependencies, input: OpenRunInput): Promise<Opening> {
  const { context, holders, log } = dependencies;

  return shortActivity(dependencies, async () => {
    refuseForeignRun(context, input.expect ?? {});
    if (input.forget !== undefined)
      await refuseUnknownSource(await committedView(context.store.db), input.forget);

    const opening = await open(context, holders, input);
    const { workflowId } = input.holder;

    if (opening.status === 'skipped') log.info({ workflowId }, `Skipped. ${opening.reason}`);
    else
      log.info(
        { workflowId, run: opening.lease.run },
        opening.resumed ? 'Resuming run from its checkpoints' : 'Run started',
      );

    return opening;
  });
}
