import { chunks } from '../model/collections.js';
import { LakemapError } from '../model/errors.js';
import { CATALOG_KINDS } from '../model/inventory.js';
import { withInstance } from '../model/names.js';
import { warning } from '../model/notes.js';
import type { Cursor, Feature, Page } from '../model/source.js';
import { sortedUnique } from '../model/text.js';
import { inventoryOf, readCatalogListing } from '../store/inventory.js';
import { clearStepNotes } from '../store/notes.js';
import { readProbe } from '../store/probes.js';
import { discardProgress, getRun, type Run } from '../store/runs.js';
import type { View } from '../store/schema.js';
import { closeScopes, putScopes } from '../store/scopes.js';
import { putSource } from '../store/sources.js';
import { closeAll, undo, undoRun } from '../store/versions.js';
import { Bearings } from './bearings.js';
import { completePass } from './checkpoint-loop.js';
import { listingProblem } from './read-inventory.js';
import { type CatalogCase, settleCatalog } from './settle-catalog.js';
import type { Step } from './step.js';

const CATALOGS_PER_PAGE = 10;

/** These two are still listed, by name alone, when their own relation is absent. */
const ALWAYS_LISTED: Feature[] = ['catalogs', 'schemas'];

/** Takes back what was half read, and closes what a whole read no longer lists. */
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
    const bearings = await Bearings.take(step.view, step.source(id));

    if (problem !== undefined) await holdBackSource(step, run, id, problem);
    else if (bearings) await reconcileSource(step, bearings);
  }
}

/** Why nothing could be read from a source, if nothing could. */
export async function sourceProblem(view: View, source: string): Promise<string | undefined> {
  const pinned = await readProbe(view, source);

  return pinned && 'problem' in pinned ? pinned.problem : listingProblem(view, source);
}

/** The refusals are forgotten, so that the harvest that picks this run up asks again. */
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
  return step.write(async (transaction) => {
    await undo(transaction, inventoryOf(source));
    await putScopes(
      transaction,
      source,
      [{ catalog: null, feature: 'tables', state: 'unread', reason }],
      run.startedAt,
    );
  });
}

async function reconcileSource(step: Step, bearings: Bearings): Promise<void> {
  const { source } = bearings;
  const cases = await catalogCases(step.view, bearings);

  await completePass<CatalogCase>(
    step,
    { name: 'catalogs', source: source.id },
    {
      read: (after) => pagesOf(cases, after),

      async save(transaction, page) {
        for (const catalogCase of page) await settleCatalog(transaction, bearings, catalogCase);
      },

      async finish(transaction) {
        await settleFeatures(transaction, bearings);

        if (!cases.some(({ listing }) => listing === 'listed')) {
          const advice =
            'Check its catalogs and patterns, and that the reader has BROWSE on a catalog.';

          await step.note(transaction, source.id, [
            warning('no_catalogs', `The source shows no catalog to read. ${advice}`),
          ]);
        }
      },
    },
  );
}

/** Every catalog that the source shows, showed before, or was expected to show. */
async function catalogCases(
  view: View,
  { source, earlierScopes }: Bearings,
): Promise<CatalogCase[]> {
  const { instance, catalogs = [] } = source.reads.filters;
  const { listed, unlisted } = await readCatalogListing(view, source.id);

  const named = catalogs.map((catalog) => withInstance(catalog.toLowerCase(), instance));
  const scoped = earlierScopes.flatMap(({ catalog }) => catalog ?? []);

  const listings = new Map<string, CatalogCase['listing']>([
    ...unlisted.map((catalog) => [catalog, 'vanished'] as const),
    ...listed.map((catalog) => [catalog, 'listed'] as const),
  ]);

  return sortedUnique([...listings.keys(), ...named, ...scoped]).map((catalog) => ({
    catalog,
    listing: listings.get(catalog) ?? 'never',
    isNamed: named.includes(catalog),
  }));
}

async function* pagesOf(
  cases: CatalogCase[],
  after: Cursor | undefined,
): AsyncGenerator<Page<CatalogCase>> {
  const remaining = cases.filter(({ catalog }) => catalog > (after?.[0] ?? ''));

  for (const items of chunks(remaining, CATALOGS_PER_PAGE)) {
    yield { items, cursor: [items.at(-1)?.catalog ?? ''] };
  }
}

/** Records how each feature fared across the source, and drops the data of those that are no more. */
async function settleFeatures(view: View, bearings: Bearings): Promise<void> {
  const { source, run, earlierScopes } = bearings;
  const { filters, includeLocations } = source.reads;

  await putSource(view, { id: source.id, type: source.type, filters, includeLocations });

  for (const feature of ['catalogs', ...CATALOG_KINDS] as const) {
    const outcome = bearings.outcomeOf(feature);

    // A run that reads only what was missed must not date the rest as if it had read that too.
    if (outcome.state !== 'read' || bearings.wants(null, feature)) {
      await putScopes(view, source.id, [outcome], run.startedAt);
    }

    if (
      (outcome.state === 'absent' || outcome.state === 'off') &&
      !ALWAYS_LISTED.includes(feature)
    ) {
      const perCatalog = earlierScopes.filter(
        (scope) => scope.feature === feature && scope.catalog !== null,
      );

      await closeAll(view, inventoryOf(source.id, feature));
      await closeScopes(view, source.id, perCatalog);
    }
  }
}
