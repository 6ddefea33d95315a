import { type Pass, pageThrough } from '../../engine/checkpoint-loop.js';
import { listCheckpoints, pendingShards } from '../../engine/checkpoints.js';
import { problemWith, workThroughShard } from '../../engine/shard-reads.js';
import { SourceRunState } from '../../engine/source-run-state.js';
import type { Step } from '../../engine/step.js';
import type { Feature } from '../../model/features.js';
import { createFilter } from '../../model/filters.js';
import type { InventoryKind, InventoryRecord } from '../../model/inventory.js';
import type { InventoryRequest } from '../../model/reads.js';
import type { SourceReader } from '../../sources/reader.js';
import type { Source } from '../../sources/source.js';
import type { View } from '../../store/schema.js';
import { admit } from './admission.js';
import { earlierRecords } from './earlier-records.js';
import { noteFaults } from './faulty-records.js';
import { noteMissedSchema } from './reconcile/schemas.js';
import { inventoryShard, listingTasks, shardTasks } from './shards.js';
import { putRecords } from './store/put-records.js';
import { listOwnTables } from './store/records.js';
import { withSqlKept } from './view-text-policy.js';

/** Pages are small, because the reads that use them make a request for each table. */
const TABLES_PER_PAGE = 200;

/** Why one of a source's lists could not be read, if it could not. */
export async function listingProblem(
  view: View,
  source: string,
  kind: InventoryKind = 'catalogs',
): Promise<string | undefined> {
  return problemWith(await listCheckpoints(view, inventoryShard(source)), kind);
}

/** Lists a source's catalogs and plans its shards. Returns the shards that are still to be read. */
export async function planInventory(step: Step, source: Source): Promise<string[]> {
  const runState = await SourceRunState.load(step.view, source);
  if (runState === undefined) return [];

  await step.plan(listingTasks(runState));
  await step.reading(source, (reader) => readShard(step, reader, runState, ''));
  if (await listingProblem(step.view, source.id)) return [];

  await step.plan(await shardTasks(step.view, runState));

  return pendingShards(step.view, 'readInventory', source.id);
}

/** For the steps after the inventory, which skip a source from which nothing could be read. */
export async function loadIfListed(
  { view }: Step,
  source: Source,
): Promise<SourceRunState | undefined> {
  return (await listingProblem(view, source.id)) ? undefined : SourceRunState.load(view, source);
}

/** Reads some shards over one connection. */
export function readInventory(step: Step, source: Source, shards: string[]): Promise<void> {
  return step.reading(source, async (reader) => {
    for (const shard of shards) {
      const runState = await SourceRunState.load(step.view, source, shard);

      if (runState) await readShard(step, reader, runState, shard);
    }
  });
}

export function inventoryPass(
  reader: SourceReader,
  runState: SourceRunState,
  request: InventoryRequest,
): Pass<InventoryRecord> {
  const { source } = runState;
  const filter = createFilter(source.reads.filters);

  // Catalogs known only through their tables keep the owners and comments of their last good read.
  const hasOnlyNames =
    request.kind === 'catalogs' && runState.outcomeOf('catalogs').state === 'unread';

  // The list of catalogs has no scope for each catalog, so its faults count against `tables`.
  const feature = request.kind === 'catalogs' ? 'tables' : (request.kind as Feature);

  return {
    read: (after) => reader.readInventory(request, after),

    async save(transaction, records, { missed }) {
      if (missed)
        await noteMissedSchema(transaction, source.id, request.slice.catalog ?? '', missed);

      const { admitted, notes } = await admit(transaction, source.id, filter, records);

      await noteFaults(transaction, source.id, feature, admitted);

      const kept = await withSqlKept(transaction, source, admitted);
      const stored = hasOnlyNames
        ? kept.map((record) => ({ ...record, isIncomplete: true }))
        : kept;

      await putRecords(transaction, source.id, stored);

      return notes;
    },
  };
}

function readShard(
  step: Step,
  reader: SourceReader,
  runState: SourceRunState,
  shard: string,
): Promise<void> {
  return workThroughShard<InventoryKind>(step, {
    shard: inventoryShard(runState.source.id, shard),
    probe: runState.probe,
    reader,
    essential: 'tables',
    read: (request, checkpoint) =>
      pageThrough(
        step,
        checkpoint,
        inventoryPass(reader, runState, withStoredRecords(step.view, runState, request)),
      ),
  });
}

function withStoredRecords(
  view: View,
  runState: SourceRunState,
  request: InventoryRequest,
): InventoryRequest {
  const { source } = runState;
  const { catalog } = request.slice;
  const search = { source: source.id, catalog, pageSize: TABLES_PER_PAGE };

  return {
    ...request,
    earlier: earlierRecords(view, runState, request),
    storedTables: (after) => listOwnTables(view, search, after),
  };
}
