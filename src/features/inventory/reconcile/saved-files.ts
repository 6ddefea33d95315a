import { before } from '../../../engine/runs.js';
import type { SourceRunState } from '../../../engine/source-run-state.js';
import { KINDS_BY_DATABASE } from '../../../model/features.js';
import { keyOf } from '../../../model/names.js';
import { noteFaults } from '../faulty-records.js';
import { listUnseen, readUnseenKeys } from '../store/listings.js';
import { hasTablesUnder, readParts } from '../store/records.js';
import { type CatalogContext, keepEarlier } from './catalog-context.js';

// Rules for a source whose lists are saved as files. The file of an empty list does not say whose
// list it is, so a missing file shows only when an earlier run had something there.

/** Whether a database with no file of tables is taken to have no tables. */
export async function countsAsEmpty(context: CatalogContext, schema: string): Promise<boolean> {
  const { view, runState, catalog } = context;
  if (!mayLackFiles(runState, catalog)) return false;
  if (runState.run.plan.acceptRemovals) return true;

  return !(await hasTablesUnder(before(view), runState.source.id, keyOf({ catalog, schema })));
}

/** Whether a catalog with no file of jobs is taken to have no jobs. */
export async function countsAsJobless({
  view,
  runState,
  catalog,
}: CatalogContext): Promise<boolean> {
  if (!mayLackFiles(runState, catalog)) return false;
  if (runState.run.plan.acceptRemovals) return true;

  const earlier = await readParts(before(view), 'jobs', keyOf({ catalog }));

  return !earlier.some(({ source }) => source === runState.source.id);
}

/** A file that cannot be read could be a page of any list near it, so nothing there is removed. */
export async function keepWhatLostFilesHeld(context: CatalogContext): Promise<void> {
  const { view, runState, catalog } = context;
  const { source, probe, run } = runState;

  const fault = source.files?.gapNear?.(catalog, probe);
  if (fault === undefined || run.plan.acceptRemovals) return;

  for (const feature of ['tables', 'profiles', 'jobs'] as const) {
    if (runState.outcomeOf(feature).state !== 'read' || !runState.wants(catalog, feature)) continue;

    for await (const records of listUnseen(view, source.id, feature, catalog)) {
      const faulty = records.map(({ name }) => ({ name, fault }));
      await noteFaults(view, source.id, feature, faulty);
    }

    for (const kind of KINDS_BY_DATABASE[feature]) {
      for (const under of await readUnseenKeys(view, source.id, kind, catalog)) {
        await keepEarlier(context, [kind], under);
      }
    }
  }
}

function mayLackFiles({ source: { files }, probe }: SourceRunState, catalog: string): boolean {
  return files?.gapNear !== undefined && files.gapNear(catalog, probe) === undefined;
}
