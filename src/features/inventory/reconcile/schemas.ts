import type { ScopeOutcome } from '../../../engine/scopes.js';
import { Spool } from '../../../engine/spool.js';
import type { Feature } from '../../../model/features.js';
import { CATALOG_KINDS, INVENTORY_KINDS } from '../../../model/inventory.js';
import { keyOf } from '../../../model/names.js';
import type { MissedSchema } from '../../../model/reads.js';
import type { Scope } from '../../../model/run.js';
import type { View } from '../../../store/schema.js';
import { type CatalogContext, cureForHidden, keepEarlier } from './catalog-context.js';

export function noteMissedSchema(
  view: View,
  source: string,
  catalog: string,
  missed: MissedSchema,
): Promise<void> {
  const key = JSON.stringify([missed.schema, missed.features]);

  return missedIn(source, catalog).put(view, new Map([[key, missed]]));
}

export function missedSchemasOf(
  view: View,
  source: string,
  catalog: string,
): Promise<MissedSchema[]> {
  return missedIn(source, catalog).readAll(view);
}

/**
 * Keeps the earlier records of each schema of a Unity catalog that this run had to skip. The
 * catalog can then be reconciled as if all of it had been read.
 */
export async function reconcileSchemas(context: CatalogContext, read: Feature[]): Promise<void> {
  const { view, runState, catalog } = context;
  const missed = await missedSchemasOf(view, runState.source.id, catalog);
  const unread: ScopeOutcome[] = [];

  for (const { schema, features, problem } of missed) {
    const isWhole = features.includes('tables');

    // What describes the schema itself is read whether or not its tables can be.
    const kinds = CATALOG_KINDS.filter((kind) =>
      isWhole ? INVENTORY_KINDS[kind].describes !== 'schema' : features.includes(kind as Feature),
    );

    await keepEarlier(context, kinds, keyOf({ catalog, schema }));

    for (const feature of isWhole ? (['tables'] as const) : features) {
      unread.push({
        catalog,
        schema,
        feature,
        state: 'unread',
        reason: `${problem} If a grant is missing, ${cureForHidden(context)}. To leave the schema out, use schema_pattern.`,
        readWithin: runState.earlier(catalog, feature)?.lastGoodRead,
      });
    }
  }

  const isRedone = ({ schema, feature }: Scope): boolean =>
    schema !== undefined && (read.includes(feature) || runState.outcomeOf(feature).state === 'off');

  await runState.closeScopes(view, (scope) => scope.catalog === catalog && isRedone(scope));
  await runState.record(view, unread);
}

function missedIn(source: string, catalog: string): Spool<MissedSchema> {
  return new Spool('missed schemas', source, catalog);
}
