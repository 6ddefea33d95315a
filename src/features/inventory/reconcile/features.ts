import { listNotes } from '../../../engine/notes.js';
import { before } from '../../../engine/runs.js';
import type { ScopeOutcome } from '../../../engine/scopes.js';
import { putSource, readSource } from '../../../engine/source-records.js';
import type { SourceRunState } from '../../../engine/source-run-state.js';
import { EVENT_FEATURES, FEATURES, type Feature, SOURCE_LISTS } from '../../../model/features.js';
import { CONNECTIONS_UNREAD } from '../../../model/links.js';
import { type Access, isDetail } from '../../../model/probe.js';
import type { View } from '../../../store/schema.js';
import { closeAll, closeUnseen, undo } from '../../../store/versions.js';
import { grantVisibility } from '../../access/grant-visibility.js';
import { listingProblem } from '../read-inventory.js';
import { inventoryOf } from '../store/put-records.js';
import { readAllRecords } from '../store/records.js';
import { kindsOf } from './catalog.js';
import { sharedIdOf } from './shared-id.js';

type SourceList = (typeof SOURCE_LISTS)[number];

/** Catalogs and schemas are still listed by name when their own system table is absent. */
const ALWAYS_LISTED: Feature[] = ['catalogs', 'schemas'];

/** Records each feature's outcome for the whole source, and removes the data of absent ones. */
export async function reconcileFeatures(
  view: View,
  runState: SourceRunState,
  catalogs: string[],
): Promise<void> {
  const { source, probe, run } = runState;
  const reconciledElsewhere: Feature[] = [...EVENT_FEATURES, ...SOURCE_LISTS];

  const shared = await sharedIdOf(view, runState);
  const owned = shared && catalogs.filter((catalog) => shared.owns(catalog));

  for (const list of SOURCE_LISTS) await reconcileList(view, runState, list);

  for (const feature of FEATURES) {
    if (probe.access[feature] === undefined || reconciledElsewhere.includes(feature)) continue;

    const outcome = runState.outcomeOf(feature);

    // A run that reads only what was missed must not mark the rest as freshly read.
    if (outcome.state !== 'read' || runState.wants(null, feature)) {
      await runState.record(view, [outcome]);
    }

    const isGone = outcome.state === 'absent' || outcome.state === 'off';
    if (!isGone || ALWAYS_LISTED.includes(feature)) continue;

    // The Hive catalog does not depend on any system table, so it keeps its data.
    const places = catalogs.some((catalog) => runState.isHive(catalog))
      ? catalogs.filter((catalog) => !runState.isHive(catalog))
      : owned;

    for (const kind of kindsOf(runState, feature)) {
      for (const catalog of places ?? [undefined]) {
        await closeAll(view, inventoryOf(source.id, kind, catalog));
      }
    }

    await runState.closeScopes(
      view,
      (scope) =>
        scope.feature === feature &&
        scope.catalog !== null &&
        (owned?.includes(scope.catalog) ?? true),
    );
  }

  // A run that reads only what was missed keeps the age of the earlier snapshot.
  const earlier = run.plan.onlyMissed ? await readSource(before(view), source.id) : undefined;

  await putSource(view, {
    id: source.id,
    type: source.type,
    filters: source.reads.filters,
    sql: source.reads.sql,
    urns: source.urns,
    includeLocations: true,
    ...source.facts?.(probe),
    snapshot: earlier?.snapshot ?? probe.snapshot,
    metastore: probe.metastore,
    readsHash: probe.readsHash,
    reaches: shared?.reachesWith(catalogs),
    grantSight: await grantVisibility(view, source, probe),
  });
}

async function reconcileList(
  view: View,
  runState: SourceRunState,
  list: SourceList,
): Promise<void> {
  const { source, probe } = runState;
  if (probe.access[list] === undefined) return;

  const partition = inventoryOf(source.id, list);
  const outcome = await outcomeOfList(view, runState, list);
  const keepsData = outcome.state === 'degraded' || outcome.state === 'unread';

  // No system table has membership, so an export or a snapshot without it is not incomplete.
  const isUnremarkable = list === 'group_membership' && outcome.state === 'absent';

  await (keepsData ? undo : closeUnseen)(view, partition);
  await runState.record(view, [isUnremarkable ? { ...outcome, state: 'off' } : outcome]);
}

async function outcomeOfList(
  view: View,
  runState: SourceRunState,
  list: SourceList,
): Promise<ScopeOutcome> {
  const { source, probe } = runState;
  const probed = runState.outcomeOf(list);
  const reason = await listingProblem(view, source.id, list);

  if (reason) {
    const { hasOptionalPart } = runState.earlier(null, list) ?? {};
    const state = isDetail(list, probe) ? 'degraded' : 'unread';

    return { ...probed, state, reason, hasOptionalPart };
  }

  return list === 'foreign_catalogs' && probed.state === 'read'
    ? runState.outcomeOfReadable(list, await accessToConnections(view, source.id))
    : probed;
}

/** The probe cannot know this: connections are listed only once a foreign catalog is found. */
async function accessToConnections(view: View, source: string): Promise<Access | undefined> {
  const refusal = (await listNotes(view)).find(
    (note) => note.source === source && note.code === CONNECTIONS_UNREAD,
  );
  if (refusal) {
    return {
      state: 'unreadable',
      problem: 'The list of connections was not read.',
      cure: refusal.message,
    };
  }

  const foreignCatalogs = await readAllRecords(view, 'foreign_catalogs', source);

  return foreignCatalogs.length > 0 ? { state: 'readable' } : undefined;
}
