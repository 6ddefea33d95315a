import { closeScopes, type ScopeOutcome } from '../../../engine/scopes.js';
import type { SourceRunState } from '../../../engine/source-run-state.js';
import { Spool } from '../../../engine/spool.js';
import { collect } from '../../../model/collections.js';
import type { Feature } from '../../../model/features.js';
import { CATALOG_KINDS, INVENTORY_KINDS } from '../../../model/inventory.js';
import { keyOf } from '../../../model/names.js';
import type { MissedSchema } from '../../../model/reads.js';
import type { View } from '../../../store/schema.js';
import { keepAsBefore } from '../../../store/versions.js';
import { inventoryOf } from '../store/records.js';

export function noteMissedSchema(
  view: View,
  source: string,
  catalog: string,
  missed: MissedSchema,
): Promise<void> {
  const key = JSON.stringify([missed.schema, missed.features]);

  return missedIn(source, catalog).put(view, new Map([[key, missed]]));
}

export async function missedSchemasOf(
  view: View,
  source: string,
  catalog: string,
): Promise<MissedSchema[]> {
  return (await collect(missedIn(source, catalog).values(view))).flat();
}

/**
 * Keeps the earlier records of each schema of a Unity catalog that this run had to skip. The
 * catalog can then be reconciled as if all of it had been read.
 */
export async function reconcileSchemas(
  view: View,
  runState: SourceRunState,
  { catalog, read }: { catalog: string; read: Feature[] },
): Promise<void> {
  const { source, earlierScopes } = runState;
  const missed = await missedSchemasOf(view, source.id, catalog);
  const unread: ScopeOutcome[] = [];

  for (const { schema, features, problem } of missed) {
    const isWhole = features.includes('tables');

    // What describes the schema itself is read whether or not its tables can be.
    const kinds = CATALOG_KINDS.filter((kind) =>
      isWhole ? INVENTORY_KINDS[kind].describes !== 'schema' : features.includes(kind as Feature),
    );

    for (const kind of kinds) {
      await keepAsBefore(view, {
        ...inventoryOf(source.id, kind, catalog),
        under: keyOf({ catalog, schema }),
      });
    }

    for (const feature of isWhole ? (['tables'] as const) : features) {
      unread.push({
        catalog,
        schema,
        feature,
        state: 'unread',
        reason: `${problem} ${cureFor(runState, catalog)}`,
        readWithin: runState.earlier(catalog, feature)?.lastGoodRead,
      });
    }
  }

  const isRedone = (feature: Feature): boolean =>
    read.includes(feature) || runState.outcomeOf(feature).state === 'off';

  await closeScopes(
    view,
    source.id,
    earlierScopes.filter(
      (scope) => scope.catalog === catalog && scope.schema !== undefined && isRedone(scope.feature),
    ),
  );
  await runState.record(view, unread);
}

function missedIn(source: string, catalog: string): Spool<MissedSchema> {
  return new Spool('missed schemas', source, catalog);
}

function cureFor({ source, probe }: SourceRunState, catalog: string): string {
  return `If a grant is missing, ${source.advice.onHiddenCatalog(catalog, probe)}. To leave the schema out, use schema_pattern.`;
}
