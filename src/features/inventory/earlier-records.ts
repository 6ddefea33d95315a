import { before } from '../../engine/runs.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import type { Feature } from '../../model/features.js';
import { createFilter } from '../../model/filters.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { keyOf } from '../../model/names.js';
import type { EarlierRecords, InventoryRequest } from '../../model/reads.js';
import type { View } from '../../store/schema.js';
import { missedSchemasOf } from './reconcile/schemas.js';
import { listUnseen, readUnseenKeys } from './store/listings.js';
import { readOwnRecords } from './store/records.js';

export function earlierRecords(
  view: View,
  runState: SourceRunState,
  request: InventoryRequest,
): EarlierRecords | undefined {
  if (runState.run.plan.acceptRemovals) return undefined;

  return {
    async contentOf(kind, name) {
      const key = keyOf(name);

      return (await readOwnRecords(before(view), runState.source.id, kind, [key])).get(key);
    },

    unseen: () => unexplainedLosses(view, runState, request),
  };
}

/** The records not read again, unless they are filtered out, lost with their table, or kept. */
async function* unexplainedLosses(
  view: View,
  runState: SourceRunState,
  { kind, slice: { catalog } }: InventoryRequest,
): AsyncGenerator<InventoryRecord[]> {
  const { id: source, reads } = runState.source;
  const filter = createFilter(reads.filters);

  const followsTables =
    catalog !== undefined && kind !== 'tables' && runState.wants(catalog, 'tables');
  const lostTables = new Set(
    followsTables ? await readUnseenKeys(view, source, 'tables', catalog) : [],
  );

  const missed = catalog === undefined ? [] : await missedSchemasOf(view, source, catalog);
  const keptSchemas = new Set(
    missed.filter(({ features }) => features.includes(kind as Feature)).map(({ schema }) => schema),
  );

  for await (const records of listUnseen(view, source, kind, catalog)) {
    yield records.filter(
      (record) =>
        !filter(record.name, record.kind === 'tables' ? record.content.type : undefined) &&
        !lostTables.has(keyOf(record.name)) &&
        !keptSchemas.has(record.name.schema ?? ''),
    );
  }
}
