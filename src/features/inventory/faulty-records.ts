import type { ScopeOutcome } from '../../engine/scopes.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import { Spool } from '../../engine/spool.js';
import type { Feature } from '../../model/features.js';
import type { InventoryRecord } from '../../model/inventory.js';
import type { View } from '../../store/schema.js';

// An object that the service failed on keeps its earlier record, while the objects around it are
// stored as they were read. Their scope still counts as unread, so that the run is partial.

interface Fault {
  schema: string | undefined;
  feature: Feature;
  reason: string;
}

export async function noteFaults(
  view: View,
  source: string,
  feature: Feature,
  records: Pick<InventoryRecord, 'name' | 'fault'>[],
): Promise<void> {
  for (const { name, fault: reason } of records) {
    if (reason === undefined) continue;

    const fault = { schema: name.schema, feature, reason };

    await faultsIn(source, name.catalog).put(view, new Map([[`${feature} ${name.schema}`, fault]]));
  }
}

export async function scopesWithFaults(
  view: View,
  runState: SourceRunState,
  catalog: string,
): Promise<ScopeOutcome[]> {
  const faults = await faultsIn(runState.source.id, catalog).readAll(view);

  return faults.map((fault) => ({
    ...fault,
    catalog,
    state: 'unread',
    readWithin: runState.earlier(catalog, fault.feature)?.lastGoodRead,
  }));
}

function faultsIn(source: string, catalog: string): Spool<Fault> {
  return new Spool('faults', source, catalog);
}
