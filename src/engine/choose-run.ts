import { DEFAULT_SETTINGS } from '../config/report-settings.js';
import { VERSION } from '../config/version.js';
import { type Note, warning } from '../model/notes.js';
import type { HarvestOptions, Holder } from '../model/run.js';
import { HOUR_MS } from '../model/time.js';
import type { Db } from '../store/schema.js';
import { addNotes } from './notes.js';
import { storedSettings } from './run-settings.js';
import {
  committedView,
  createRun,
  type Run,
  type RunPlan,
  reopenRun,
  rollBackRun,
  uncommittedRun,
} from './runs.js';
import { listScopes } from './scopes.js';
import { listSources } from './source-records.js';
import type { WorkerContext } from './worker-context.js';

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

/** Reopens the uncommitted run if it can be resumed. Otherwise it rolls that back, and creates another. */
export async function chooseRun(
  context: WorkerContext,
  db: Db,
  { holder, options, detect }: RunRequest,
  { hashes, readsHash }: { hashes: Map<string, string>; readsHash: string },
): Promise<number> {
  const notes = context.config.warnings.map((message) => warning('config', message));
  const acceptRemovals = options.acceptRemovals ?? false;

  // Only a harvest with a config can take a setting back. Any other run would undo `keep` rules by chance.
  const replaces = hashes.size > 0 && context.config.hasFile;
  const inherited = replaces ? undefined : await storedSettings(await committedView(db));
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
