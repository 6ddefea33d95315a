import { before } from '../../../engine/runs.js';
import type { SourceRunState } from '../../../engine/source-run-state.js';
import { KINDS_BY_DATABASE } from '../../../model/features.js';
import { keyOf, type ObjectName } from '../../../model/names.js';
import type { View } from '../../../store/schema.js';
import { keepAsBefore } from '../../../store/versions.js';
import { noteFaults } from '../faulty-records.js';
import { listUnseen, readUnseenKeys } from '../store/listings.js';
import { hasTablesUnder, inventoryOf, readParts } from '../store/records.js';

// Rules for a source whose lists are saved as files. The file of an empty list does not say whose
// list it is, so a missing file shows only when an earlier run had something there.

/** Whether a database with no file of tables is taken to have no tables. */
export async function countsAsEmpty(
  view: View,
  runState: SourceRunState,
  database: ObjectName,
): Promise<boolean> {
  if (!mayLackFiles(runState, database.catalog)) return false;
  if (runState.run.plan.acceptRemovals) return true;

  return !(await hasTablesUnder(before(view), runState.source.id, keyOf(database)));
}

/** Whether a catalog with no file of jobs is taken to have no jobs. */
export async function countsAsJobless(
  view: View,
  runState: SourceRunState,
  catalog: string,
): Promise<boolean> {
  if (!mayLackFiles(runState, catalog)) return false;
  if (runState.run.plan.acceptRemovals) return true;

  const earlier = await readParts(before(view), 'jobs', keyOf({ catalog }));

  return !earlier.some(({ source }) => source === runState.source.id);
}

/** A file that cannot be read could be a page of any list near it, so nothing there is removed. */
export async function keepWhatLostFilesHeld(
  view: View,
  runState: SourceRunState,
  catalog: string,
): Promise<void> {
  const { source, probe, run } = runState;

  const fault = source.files?.gapNear?.(catalog, probe);
  if (fault === undefined || run.plan.acceptRemovals) return;

  for (const feature of ['tables', 'profiles', 'jobs'] as const) {
    if (runState.outcomeOf(feature).state !== 'read' || !runState.wants(catalog, feature)) continue;

    for await (const records of listUnseen(view, source.id, feature, catalog)) {
      await noteFaults(
        view,
        source.id,
        feature,
        records.map(({ name }) => ({ name, fault })),
      );
    }

    for (const kind of KINDS_BY_DATABASE[feature]) {
      for (const under of await readUnseenKeys(view, source.id, kind, catalog)) {
        await keepAsBefore(view, { ...inventoryOf(source.id, kind, catalog), under });
      }
    }
  }
}

function mayLackFiles({ source: { files }, probe }: SourceRunState, catalog: string): boolean {
  return files?.gapNear !== undefined && files.gapNear(catalog, probe) === undefined;
}
