import type { SourceConfig } from '../config/source-config.js';
import { FEATURES, type Feature, LINEAGE_FEATURES } from '../model/source.js';
import { inventoryOf } from '../store/inventory.js';
import type { View } from '../store/schema.js';
import { closeScopes, putScopes } from '../store/scopes.js';
import { putSource, type SourceRecord } from '../store/sources.js';
import { closeAll, closeUnseen, undo } from '../store/versions.js';
import type { Bearings } from './bearings.js';
import { listingProblem } from './read-inventory.js';
import { kindsOf } from './settle-catalog.js';
import { SharedId } from './shared-id.js';

/** These two are still listed, by name alone, when their own relation is absent. */
const ALWAYS_LISTED: Feature[] = ['catalogs', 'schemas'];

/** Records how each feature fared across the source, and drops the data of those that are no more. */
export async function settleFeatures(
  view: View,
  bearings: Bearings,
  catalogs: string[],
): Promise<void> {
  const { source, probe, run, earlierScopes } = bearings;
  const settledElsewhere: Feature[] = [...LINEAGE_FEATURES, 'foreign_catalogs', 'usage'];

  const shared = await SharedId.of(view, bearings);
  const owned = shared && catalogs.filter((catalog) => shared.owns(catalog));

  await putSource(view, { ...toSourceRecord(source), reaches: shared?.reachesWith(catalogs) });
  await settleForeignCatalogs(view, bearings);

  for (const feature of FEATURES) {
    if (probe.access[feature] === undefined || settledElsewhere.includes(feature)) continue;

    const outcome = bearings.outcomeOf(feature);

    // A run that reads only what was missed must not date the rest as if it had read that too.
    if (outcome.state !== 'read' || bearings.wants(null, feature)) {
      await putScopes(view, source.id, [outcome], run.startedAt);
    }

    const isGone = outcome.state === 'absent' || outcome.state === 'off';
    if (!isGone || ALWAYS_LISTED.includes(feature)) continue;

    for (const kind of kindsOf(bearings, feature)) {
      for (const catalog of owned ?? [undefined]) {
        await closeAll(view, inventoryOf(source.id, kind, catalog));
      }
    }

    await closeScopes(
      view,
      source.id,
      earlierScopes.filter(
        (scope) =>
          scope.feature === feature &&
          scope.catalog !== null &&
          (owned?.includes(scope.catalog) ?? true),
      ),
    );
  }
}

async function settleForeignCatalogs(view: View, bearings: Bearings): Promise<void> {
  const { source, probe, run } = bearings;
  if (probe.access.foreign_catalogs === undefined) return;

  const partition = inventoryOf(source.id, 'foreign_catalogs');
  const probed = bearings.outcomeOf('foreign_catalogs');
  const reason = await listingProblem(view, source.id, 'foreign_catalogs');

  const outcome = reason ? { ...probed, state: 'degraded' as const, reason } : probed;
  const keepsData = outcome.state === 'degraded' || outcome.state === 'unread';

  await (keepsData ? undo : closeUnseen)(view, partition);
  await putScopes(view, source.id, [outcome], run.startedAt);
}

function toSourceRecord(source: SourceConfig): SourceRecord {
  const { filters, sql } = source.reads;
  const common = { id: source.id, type: source.type, filters, sql };

  if (source.type === 'glue') {
    return { ...common, includeLocations: true, storageLineage: source.reads.storageLineage };
  }

  const { includeLocations, federation } = source.reads;
  const host = source.type === 'export' ? undefined : new URL(source.workspace.origin).hostname;

  return { ...common, includeLocations, host, federation };
}
