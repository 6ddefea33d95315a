import type { SourceRunState } from '../../../engine/source-run-state.js';
import type { InventoryKind } from '../../../model/inventory.js';
import type { View } from '../../../store/schema.js';
import { keepAsBefore } from '../../../store/versions.js';
import { inventoryOf } from '../store/put-records.js';

/** One catalog of one source, in the transaction that reconciles it. */
export interface CatalogContext {
  view: View;
  runState: SourceRunState;
  catalog: string;
}

/** Keeps the earlier records of an object, and of all that is under it. */
export async function keepEarlier(
  { view, runState, catalog }: CatalogContext,
  kinds: readonly InventoryKind[],
  under: string,
): Promise<void> {
  for (const kind of kinds)
    await keepAsBefore(view, { ...inventoryOf(runState.source.id, kind, catalog), under });
}

export function cureForHidden({ runState: { source, probe }, catalog }: CatalogContext): string {
  return source.advice.onHiddenCatalog(catalog, probe);
}
