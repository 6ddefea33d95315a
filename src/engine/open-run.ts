import { hashConfig, selectSources } from '../config/config.js';
import { VERSION } from '../config/version.js';
import type { Holder, Opening } from '../model/run.js';
import { isoTime } from '../model/time.js';
import { hashReads, partsToRead, type Source } from '../sources/source.js';
import type { Db } from '../store/schema.js';
import { digest } from '../text/digest.js';
import { chooseRun, type RunRequest } from './choose-run.js';
import { expectationOf } from './expectation.js';
import { formerSources, takeOverFormerSources } from './former-sources.js';
import { passLease, readLease } from './lease.js';
import { committedView, kindOf, type Run, uncommittedRun } from './runs.js';
import { listSources } from './source-records.js';
import type { WorkerContext } from './worker-context.js';

/** The lease has no timer. Whether its holder is still at work is a question for Temporal. */
export interface HolderWatch {
  isLive(holder: Holder): Promise<boolean>;
  terminate(holder: Holder): Promise<void>;
}

/** Takes the lease, and resumes the uncommitted run if it can. Otherwise it starts a new run. */
export async function openRun(
  context: WorkerContext,
  holders: HolderWatch,
  request: RunRequest,
): Promise<Opening> {
  const { db } = context.store;
  const own = { ...request.holder, release: VERSION };
  const readlessTask = request.forget ?? request.detect;
  const sources =
    readlessTask === undefined ? selectSources(context.config, request.options.sources) : [];
  const hashes = await hashSources(context, sources);
  const readsHash = digest(
    JSON.stringify([hashConfig(context.config, sources), [...hashes], readlessTask]),
  );

  for (;;) {
    const { epoch, holder } = await readLease(db);

    // An earlier attempt got this far, and its answer was lost.
    if (holder?.executionId === own.executionId && holder.release === VERSION)
      return describeOpening(context, db, epoch);

    const unfinished = await uncommittedRun(db);

    if (request.detect && unfinished && !unfinished.plan.onlyDetects) {
      return { status: 'skipped', run: unfinished.id, reason: blocksDetection(unfinished) };
    }

    if (holder !== null) {
      if (await holders.isLive(holder)) return skipped(unfinished, holder);

      await holders.terminate(holder);
    }

    const opening = await db.transaction().execute(async (transaction) => {
      const taker = { holder: own, configHash: expectationOf(context).configHash };
      if (!(await passLease(transaction, epoch, taker))) return undefined;

      const run = await chooseRun(
        context,
        transaction,
        { ...request, holder: own },
        { hashes, readsHash },
      );
      await takeOverFormerSources({ db: transaction, run }, context.config, [...hashes.keys()]);

      return describeOpening(context, transaction, epoch + 1);
    });

    if (opening) return opening;
  }
}

export function describeHolder(run: Run | undefined, holder: Holder): string {
  const since = run ? `Run ${run.id}, started ${isoTime(run.startedAt)},` : 'Another run';

  return `${since} holds the lease: workflow ${holder.workflowId} on task queue ${holder.taskQueue}.`;
}

/** Detection would have to roll the run back, which could lose hours of reading. */
export function blocksDetection({ id }: Run): string {
  return `Run ${id} is unfinished. Let it end or resume it, and then detect again.`;
}

function skipped(run: Run | undefined, holder: Holder): Opening {
  return { status: 'skipped', run: run?.id ?? null, reason: describeHolder(run, holder) };
}

/** The hash of each source and companion that is to be read, by its id. */
async function hashSources(
  context: WorkerContext,
  sources: Source[],
): Promise<Map<string, string>> {
  const stored = await listSources(await committedView(context.store.db));
  const known = [...stored.map(({ id }) => id), ...formerSources(context.config, stored).keys()];
  const parts = await Promise.all(sources.map((source) => partsToRead(source, known)));

  return new Map(
    await Promise.all(parts.flat().map(async (part) => [part.id, await hashReads(part)] as const)),
  );
}

async function describeOpening(context: WorkerContext, db: Db, epoch: number): Promise<Opening> {
  const run = await uncommittedRun(db);
  if (run === undefined) throw new Error('The lease is held, but no run is open.');

  return {
    status: 'opened',
    lease: { run: run.id, epoch, ...expectationOf(context) },
    sources: run.plan.sources,
    resumed: run.resumes > 0,
    // A detection or a `forget` has read nothing, and is often started with no sinks in its config.
    sinks: kindOf(run) === 'harvest' ? context.config.sinks.map(({ name }) => name) : [],
    hasAlerts: context.config.alerts.length > 0,
  };
}
