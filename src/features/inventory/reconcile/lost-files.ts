import type { SourceRunState } from '../../../engine/source-run-state.js';
import { GLUE_KINDS } from '../../../model/source.js';
import { gapNear } from '../../../sources/export/glue/gaps.js';
import type { View } from '../../../store/schema.js';
import { keepAsBefore } from '../../../store/versions.js';
import { noteFaults } from '../faulty-records.js';
import { listUnseen, readUnseenKeys } from '../store/listings.js';
import { inventoryOf } from '../store/records.js';

/** A saved Glue file that holds nothing could be a page of any list in its region, so nothing there is removed. */
export async function keepWhatLostFilesHeld(
  view: View,
  runState: SourceRunState,
  catalog: string,
): Promise<void> {
  const { source, probe, run } = runState;
  const isSaved = source.type === 'glue' && 'folder' in source.from;

  const fault = isSaved ? gapNear(probe, catalog) : undefined;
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

    for (const kind of GLUE_KINDS[feature]) {
      for (const under of await readUnseenKeys(view, source.id, kind, catalog)) {
        await keepAsBefore(view, { ...inventoryOf(source.id, kind, catalog), under });
      }
    }
  }
}
