import { refuseForeignRun } from '../src/engine/expectation.js';
import { NOTHING_PUBLISHED, type SinkResult } from '../src/model/publishing.js';
import type { Expectation, Holder } from '../src/model/run.js';
import { updatePublication } from '../src/publish/ledger/publications.js';
import {
  beginPublication,
  endPublication,
  publicationOf,
  runToPublish,
  selectSinks,
} from '../src/publish/publication.js';
import { sendRecords } from '../src/publish/send-records.js';
import { longActivity, shortActivity } from './adapter.js';
import type { Dependencies } from './dependencies.js';

export interface SinkInput {
  sink: string;
  /** The workflow that asked for it. */
  holder: Holder;
  expect: Partial<Expectation>;
  full: boolean;
}

export interface PublishPlan {
  run: number;
  sinks: string[];
}

export function planPublishing(
  dependencies: Dependencies,
  { sinks, expect = {} }: { sinks?: string[]; expect?: Partial<Expectation> },
): Promise<PublishPlan> {
  const { context } = dependencies;

  return shortActivity(dependencies, async () => {
    refuseForeignRun(context, expect);

    return {
      sinks: selectSinks(context.config, sinks).map(({ name }) => name),
      run: await runToPublish(context.store.db, context.config),
    };
  });
}

export function takeSink(
  dependencies: Dependencies,
  { sink, holder, expect, full }: SinkInput,
): Promise<{ publication: number }> {
  const { context, holders } = dependencies;

  return shortActivity(dependencies, async () => {
    refuseForeignRun(context, expect);

    return {
      publication: await beginPublication(context, holders, { sink, holder, isFull: full }),
    };
  });
}

export function sendToSink(
  dependencies: Dependencies,
  { sink, holder, expect, publication }: SinkInput & { publication: number },
): Promise<void> {
  const { context } = dependencies;

  return longActivity(
    dependencies,
    (attempt) => {
      refuseForeignRun(context, expect);

      return sendRecords(context, publication, attempt);
    },
    async (waiting) => {
      const own = await publicationOf(context.store.db, holder, sink);

      if (own) await updatePublication(context.store.db, own, { waiting });
    },
  );
}

export function releaseSink(
  dependencies: Dependencies,
  { sink, holder, failure }: SinkInput & { failure?: string },
): Promise<SinkResult> {
  const { context, log } = dependencies;

  return shortActivity(dependencies, async () => {
    const own = await publicationOf(context.store.db, holder, sink);
    const error = failure && context.config.secrets.redact(failure);

    const result: SinkResult = own
      ? await endPublication(context.store.db, own.id, error)
      : { sink, status: 'failed', ...NOTHING_PUBLISHED, error: error ?? null };
    log[result.status === 'complete' ? 'info' : 'error'](result, `Publishing ${result.status}`);

    return result;
  });
}
