import type { Checkpoint } from '../../../engine/checkpoints.js';
import { closeScopes, type ScopeOutcome } from '../../../engine/scopes.js';
import type { SourceRunState } from '../../../engine/source-run-state.js';
import { groupBy } from '../../../model/collections.js';
import { KINDS_BY_DATABASE } from '../../../model/features.js';
import { HIVE_KINDS } from '../../../model/inventory.js';
import { keyOf } from '../../../model/names.js';
import type { View } from '../../../store/schema.js';
import { keepAsBefore } from '../../../store/versions.js';
import { databaseFeatures } from '../shards.js';
import { readListedDatabases } from '../store/listings.js';
import { inventoryOf } from '../store/records.js';
import { countsAsEmpty, keepWhatLostFilesHeld } from './saved-files.js';

/**
 * Keeps the earlier records of each Glue database or Hive schema that this run did not read in
 * full. The catalog can then be reconciled as if all of it had been read.
 */
export async function reconcileDatabases(
  view: View,
  runState: SourceRunState,
  catalog: string,
  reads: Checkpoint[],
): Promise<void> {
  const { source } = runState;
  const readsOf = groupBy(reads, ({ task }) => task.slice.database?.name);
  const unread: ScopeOutcome[] = [];

  for (const { name: schema, isNew } of await readListedDatabases(view, source.id, catalog)) {
    const under = keyOf({ catalog, schema });
    let isRefused = false;

    for (const feature of databaseFeatures(runState)) {
      const read = readsOf.get(schema)?.find(({ task }) => task.kind === feature);
      if (
        read?.state === 'done' ||
        (read && (await countsAsEmpty(view, runState, { catalog, schema })))
      )
        continue;

      for (const kind of runState.isHive(catalog) ? HIVE_KINDS : KINDS_BY_DATABASE[feature]) {
        await keepAsBefore(view, { ...inventoryOf(source.id, kind, catalog), under });
      }

      if (read === undefined || isRefused) continue;

      const readWithin = isNew ? null : runState.earlier(catalog, feature)?.lastGoodRead;

      unread.push({ catalog, schema, feature, state: 'unread', reason: read.problem, readWithin });
      isRefused = feature === 'tables';
    }
  }

  await keepWhatLostFilesHeld(view, runState, catalog);

  const earlier = runState.earlierScopes.filter(
    (scope) =>
      scope.catalog === catalog &&
      scope.schema !== undefined &&
      runState.outcomeOf(scope.feature).state === 'read',
  );

  await closeScopes(view, source.id, earlier);
  await runState.record(view, unread);
}
