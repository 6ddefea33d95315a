import { readSettings } from '../../engine/run-settings.js';
import { getRun } from '../../engine/runs.js';
import type { Step } from '../../engine/step.js';
import type { WorkerContext } from '../../engine/worker-context.js';
import { DuplicateSearch } from './find-duplicates.js';

// A search holds the whole estate, so a worker prepares it once for all its activities of a run.

interface SharedSearch {
  epoch: number;
  search: Promise<DuplicateSearch>;
  users: Set<Step>;
  expiry?: NodeJS.Timeout;
}

/** A worker is not told when the scoring ends on another, so it lets go after this long. */
const KEPT_UNUSED_MS = 120_000;

const searches = new WeakMap<WorkerContext, SharedSearch>();

export async function withSearch(
  step: Step,
  use: (search: DuplicateSearch) => Promise<void>,
): Promise<void> {
  const known = searches.get(step.context);
  const shared = known?.epoch === step.epoch ? known : startSearch(step);

  clearTimeout(shared.expiry);
  shared.users.add(step);

  try {
    await use(await shared.search);
  } catch (error) {
    releaseSearch(step.context);

    throw error;
  } finally {
    shared.users.delete(step);

    if (shared.users.size === 0 && searches.get(step.context) === shared)
      shared.expiry = setTimeout(releaseSearch, KEPT_UNUSED_MS, step.context).unref();
  }
}

export function releaseSearch(context: WorkerContext): void {
  clearTimeout(searches.get(context)?.expiry);
  searches.delete(context);
}

function startSearch(step: Step): SharedSearch {
  const users = new Set<Step>();
  const shared = { epoch: step.epoch, users, search: prepare(step, users) };

  releaseSearch(step.context);
  searches.set(step.context, shared);

  return shared;
}

async function prepare({ view }: Step, users: Set<Step>): Promise<DuplicateSearch> {
  const configured = (await readSettings(view)).duplicates;
  const { threshold = configured.threshold } = (await getRun(view)).plan;

  // An activity that only waits for the search must send heartbeats too.
  return DuplicateSearch.prepare(view, { ...configured, threshold }, async () => {
    for (const user of users) await user.yieldIfDue();
  });
}
