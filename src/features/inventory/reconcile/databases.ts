import type { Checkpoint } from '../../../engine/checkpoints.js';
import type { ScopeOutcome } from '../../../engine/scopes.js';
import { groupBy } from '../../../model/collections.js';
import { KINDS_BY_DATABASE } from '../../../model/features.js';
import { HIVE_KINDS } from '../../../model/inventory.js';
import { keyOf } from '../../../model/names.js';
import type { Scope } from '../../../model/run.js';
import { databaseFeatures } from '../shards.js';
import { readListedDatabases } from '../store/listings.js';
import { type CatalogContext, keepEarlier } from './catalog-context.js';
import { countsAsEmpty, keepWhatLostFilesHeld } from './saved-files.js';

/**
 * Keeps the earlier records of each Glue database or Hive schema that this run did not read in
 * full. The catalog can then be reconciled as if all of it had been read.
 */
export async function reconcileDatabases(
  context: CatalogContext,
  reads: Checkpoint[],
): Promise<void> {
  const { view, runState, catalog } = context;
  const source = runState.source.id;
  const readsOf = groupBy(reads, ({ task }) => task.slice.database?.name);
  const unread: ScopeOutcome[] = [];

  for (const { name: schema, isNew } of await readListedDatabases(view, source, catalog)) {
    let isRefused = false;

    for (const feature of databaseFeatures(runState)) {
      const read = readsOf.get(schema)?.find(({ task }) => task.kind === feature);
      if (read?.state === 'done' || (read && (await countsAsEmpty(context, schema)))) continue;

      const kinds = runState.isHive(catalog) ? HIVE_KINDS : KINDS_BY_DATABASE[feature];
      await keepEarlier(context, kinds, keyOf({ catalog, schema }));

      if (read === undefined || isRefused) continue;

      const readWithin = isNew ? null : runState.earlier(catalog, feature)?.lastGoodRead;

      unread.push({ catalog, schema, feature, state: 'unread', reason: read.problem, readWithin });
      isRefused = feature === 'tables';
    }
  }

  await keepWhatLostFilesHeld(context);

  const isReadAgain = (scope: Scope): boolean =>
    scope.schema !== undefined && runState.outcomeOf(scope.feature).state === 'read';

  await runState.closeScopes(view, (scope) => scope.catalog === catalog && isReadAgain(scope));
  await runState.record(view, unread);
}
