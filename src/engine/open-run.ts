import { hashConfig, selectSources } from '../config/config.js';
import { DEFAULT_SETTINGS } from '../config/report-settings.js';
import { VERSION } from '../config/version.js';
import { LakemapError } from '../model/errors.js';
import { type Note, warning } from '../model/notes.js';
import type { Expectation, HarvestOptions, Holder, Opening } from '../model/run.js';
import { HOUR_MS, isoTime } from '../model/time.js';
import { hashReads, partsToRead, type Source } from '../sources/source.js';
import type { Db } from '../store/schema.js';
import { digest } from '../text/digest.js';
import { formerSources, takeOverFormerSources } from './former-sources.js';
import { passLease, readLease } from './lease.js';
import { addNotes } from './notes.js';
import { storedSettings } from './run-settings.js';
import {
  committedView,
  createRun,
  kindOf,
  type Run,
  type RunPlan,
  reopenRun,
  rollBackRun,
  uncommittedRun,
} from './runs.js';
import { listScopes } from './scopes.js';
import { listSources } from './source-records.js';
import type { WorkerContext } from './worker-context.js';

/** The lease has no timer. Whether its holder is still at work is a question for Temporal. */
export interface HolderWatch {
  isLive(holder: Holder): Promise<boolean>;
  terminate(holder: Holder): Promise<void>;
}

export interface RunRequest {
  holder: Holder;
  options: HarvestOptions;
  /** A source to drop from the map. The run then reads nothing. */
  forget?: string;
  /** Only score duplicates again. The run then reads nothing. */
  detect?: { threshold?: number };
}

/** After this long, the estate has changed too much for a half-finished run to be resumed. */
const RESUMABLE_HOURS = 72;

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

async function chooseRun(
  context: WorkerContext,
  db: Db,
  { holder, options, detect }: RunRequest,
  { hashes, readsHash }: { hashes: Map<string, string>; readsHash: string },
): Promise<number> {
  const notes = context.config.warnings.map((message) => warning('config', message));
  const acceptRemovals = options.acceptRemovals ?? false;

  // A detection or a `forget` is often started with no config, and must not undo the harvest's.
  const inherited = hashes.size === 0 ? await storedSettings(await committedView(db)) : undefined;
  const settings = { ...inherited, ...context.config.reportSettings };

  const unfinished = await uncommittedRun(db);
  const obstacle = unfinished && whyNotResumable(unfinished, readsHash, options);

  if (unfinished && obstacle === undefined) {
    const plan = {
      ...unfinished.plan,
      settings,
      acceptRemovals: unfinished.plan.acceptRemovals || acceptRemovals,
    };

    await reopenRun(db, unfinished, plan, holder);

    return unfinished.id;
  }

  if (unfinished) {
    await rollBackRun({ db, run: unfinished.id });
    notes.push(
      warning(
        'run_rolled_back',
        `The unfinished run ${unfinished.id} was rolled back, because ${obstacle}.`,
      ),
    );
  }

  const scope = options.resume
    ? await planResume(db, hashes, notes)
    : { sources: [...hashes.keys()], onlyMissed: false };
  const threshold =
    detect?.threshold ?? (settings.duplicates ?? DEFAULT_SETTINGS.duplicates).threshold;
  const plan = {
    ...scope,
    acceptRemovals,
    isFresh: options.fresh,
    settings,
    threshold,
    tablesPerShard: context.config.tablesPerShard,
    onlyDetects: detect && true,
  };
  const run = await createRun(db, { readsHash, plan, holder });

  await addNotes({ db, run }, { step: null, source: null }, notes);

  return run;
}

function whyNotResumable(run: Run, readsHash: string, options: HarvestOptions): string | undefined {
  const { release = '0.1.0' } = run.holder;

  if (release !== VERSION)
    return `lakemap ${release} began it, and ${VERSION} cannot resume another release's run`;
  if (options.fresh) return 'a fresh run was asked for';
  if (run.readsHash !== readsHash) return 'it read other sources, settings or files than this one';
  if (Date.now() - run.startedAt > RESUMABLE_HOURS * HOUR_MS)
    return `it began over ${RESUMABLE_HOURS} hours ago`;

  return undefined;
}

/** What a partial run read can be kept only while its settings and files stay the same. */
async function planResume(
  db: Db,
  hashes: Map<string, string>,
  notes: Note[],
): Promise<Omit<RunPlan, 'acceptRemovals'>> {
  const view = await committedView(db);
  const sources = [...hashes.keys()];
  const scopes = await listScopes(view);

  const changed = (await listSources(view))
    .filter(({ id, readsHash }) => hashes.has(id) && hashes.get(id) !== readsHash)
    .map(({ id }) => id);

  const isBehind = (id: string): boolean => {
    const own = scopes.filter(({ source }) => source === id);

    return own.length === 0 || own.some(({ state }) => state === 'unread');
  };

  if (sources.some(isBehind) && scopes.length > 0) {
    return {
      sources: sources.filter((id) => isBehind(id) || changed.includes(id)),
      onlyMissed: changed.length === 0,
    };
  }

  notes.push(
    warning('nothing_to_resume', 'No run was unfinished or partial, so this one reads everything.'),
  );

  return { sources, onlyMissed: false };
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
