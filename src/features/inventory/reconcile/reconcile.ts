import { completePass, readList } from '../../../engine/checkpoint-loop.js';
import { clearStepNotes } from '../../../engine/notes.js';
import { readProbe } from '../../../engine/probes.js';
import { getRun, type Run } from '../../../engine/runs.js';
import { putScopes, type ScopeOutcome } from '../../../engine/scopes.js';
import { SourceRunState } from '../../../engine/source-run-state.js';
import type { Step } from '../../../engine/step.js';
import { LakemapError } from '../../../model/errors.js';
import { isHiveCatalog, withInstance } from '../../../model/names.js';
import { type Note, warning } from '../../../model/notes.js';
import { readsTables } from '../../../model/probe.js';
import type { Source } from '../../../sources/source.js';
import { discardProgress } from '../../../store/purge.js';
import type { View } from '../../../store/schema.js';
import { undo, undoRun } from '../../../store/versions.js';
import { sortedUnique } from '../../../text/phrases.js';
import { listingProblem } from '../read-inventory.js';
import { readCatalogListing, readListedDatabases } from '../store/listings.js';
import { inventoryOf } from '../store/put-records.js';
import { type ExpectedCatalog, reconcileCatalog } from './catalog.js';
import { reconcileFeatures } from './features.js';
import { holdBackWithCatalogs } from './hold-back-together.js';
import { sharedIdOf } from './shared-id.js';

const CATALOGS_PER_PAGE = 10;

/** Undoes what was only partly read, and removes what a complete read no longer lists. */
export async function reconcile(step: Step): Promise<void> {
  const run = await getRun(step.view);
  const problems = new Map<string, string>();

  for (const id of run.plan.sources) {
    const problem = await sourceProblem(step.view, id);
    if (problem !== undefined) problems.set(id, problem);
  }

  if (problems.size > 0 && problems.size === run.plan.sources.length)
    await failUnread(step, problems);

  for (const id of run.plan.sources) {
    const problem = problems.get(id);
    const runState = await SourceRunState.load(step.view, step.source(id));

    if (problem !== undefined) await holdBackSource(step, run, id, problem);
    else if (runState) await reconcileSource(step, runState);
  }
}

/** Why nothing could be read from a source, if nothing could. */
async function sourceProblem(view: View, source: string): Promise<string | undefined> {
  const pinned = await readProbe(view, source);

  return pinned && 'problem' in pinned ? pinned.problem : listingProblem(view, source);
}

/** Fails the run and discards its progress, so that the next harvest asks the sources again. */
async function failUnread(step: Step, problems: Map<string, string>): Promise<never> {
  await step.write(async (transaction) => {
    await undoRun(transaction);
    await discardProgress(transaction);
    await clearStepNotes(transaction);
  });

  const reasons = [...problems].map(([id, problem]) =>
    problems.size > 1 ? `\n${id}: ${problem}` : ` ${problem}`,
  );

  throw new LakemapError('invalid', `No source could be read.${reasons.join('')}`);
}

function holdBackSource(step: Step, run: Run, source: string, reason: string): Promise<void> {
  const outcome: ScopeOutcome = { catalog: null, feature: 'tables', state: 'unread', reason };

  return step.write(async (transaction) => {
    await undo(transaction, inventoryOf(source));
    await putScopes(transaction, source, [outcome], run.startedAt);
  });
}

async function reconcileSource(step: Step, runState: SourceRunState): Promise<void> {
  const { source } = runState;
  const expected = readsTables(runState.probe) ? await expectedCatalogs(step.view, runState) : [];

  await completePass<ExpectedCatalog>(step, {
    name: 'catalogs',
    source: source.id,
    read: readList(expected, ({ catalog }) => catalog, CATALOGS_PER_PAGE),

    async save(transaction, page) {
      for (const catalog of page) await reconcileCatalog(transaction, runState, catalog);
    },

    async finish(transaction) {
      await reconcileFeatures(
        transaction,
        await holdBackWithCatalogs(transaction, runState),
        expected.map(({ catalog }) => catalog),
      );

      if (readsTables(runState.probe))
        await step.note(transaction, source.id, await warnIfEmpty(transaction, source, expected));
    },
  });
}

async function warnIfEmpty(
  view: View,
  source: Source,
  expected: ExpectedCatalog[],
): Promise<Note[]> {
  const listed = expected.filter(({ listing }) => listing === 'listed');
  const advice = source.advice.onEmpty;

  if (!source.readsByDatabase) {
    return listed.length > 0
      ? []
      : [warning('no_catalogs', `The source shows no catalog to read. ${advice}`)];
  }

  for (const { catalog } of listed) {
    if ((await readListedDatabases(view, source.id, catalog)).length > 0) return [];
  }

  return [warning('no_databases', `The source shows no database to read. ${advice}`)];
}

/** Every catalog that the source shows, showed before, or was expected to show. */
async function expectedCatalogs(view: View, runState: SourceRunState): Promise<ExpectedCatalog[]> {
  const { source, earlierScopes } = runState;
  const { instance, catalogs = [] } = source.reads.filters;
  const { listed, unlisted } = await readCatalogListing(view, source.id);

  const named = catalogs.map(
    (catalog) =>
      (isHiveCatalog(catalog) && runState.probe.hive?.catalog) ||
      withInstance(catalog.toLowerCase(), instance),
  );
  const scoped = earlierScopes.flatMap(({ catalog }) => catalog ?? []);

  const listings = new Map<string, ExpectedCatalog['listing']>([
    ...unlisted.map((catalog) => [catalog, 'vanished'] as const),
    ...listed.map((catalog) => [catalog, 'listed'] as const),
  ]);

  // Catalogs that another config read from another account, under the same id, have not vanished.
  const shared = await sharedIdOf(view, runState);
  const isOthers = (catalog: string): boolean =>
    shared !== undefined && !shared.owns(catalog) && !listed.includes(catalog);

  const own = [...listings.keys(), ...named, ...scoped].filter((catalog) => !isOthers(catalog));

  return sortedUnique(own).map((catalog) => ({
    catalog,
    listing: listings.get(catalog) ?? 'never',
    isNamed: named.includes(catalog),
  }));
}
