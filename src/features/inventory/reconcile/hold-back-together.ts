import { replaceProbe } from '../../../engine/probes.js';
import { listScopes } from '../../../engine/scopes.js';
import { SourceRunState } from '../../../engine/source-run-state.js';
import { EVENT_FEATURES, SOURCE_LISTS } from '../../../model/features.js';
import type { Lack } from '../../../model/probe.js';
import type { View } from '../../../store/schema.js';

/**
 * An export that has lost a catalog may be another estate's, and then its lineage, usage and groups
 * must not replace the stored ones. They are marked unreadable for the rest of the run.
 */
export async function holdBackWithCatalogs(
  view: View,
  runState: SourceRunState,
): Promise<SourceRunState> {
  const { source, probe, run, earlierScopes } = runState;
  if (!source.files?.holdBackTogether) return runState;

  const held = (await listScopes(view, source.id)).find(
    ({ catalog, feature, state, lastGoodRead }) =>
      catalog !== null && feature === 'tables' && state === 'unread' && lastGoodRead !== null,
  );
  if (held === undefined) return runState;

  const lack: Lack = {
    state: 'unreadable',
    problem: `It is held back with the catalog ${held.catalog}.`,
    cure: 'Mend that first.',
    isBroken: true,
  };

  const access = { ...probe.access };

  for (const feature of [...EVENT_FEATURES, ...SOURCE_LISTS]) {
    if (access[feature]?.state === 'readable' && runState.earlier(null, feature)?.lastGoodRead)
      access[feature] = lack;
  }

  const narrowed = { ...probe, access };
  await replaceProbe(view, source.id, narrowed);

  return new SourceRunState(source, narrowed, run, earlierScopes);
}
