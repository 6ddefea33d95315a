import type { SourceConfig } from '../config/source-config.js';
import { createFilter } from '../model/filters.js';
import {
  CATALOG_KINDS,
  type CatalogKind,
  type InventoryKind,
  type InventoryRecord,
} from '../model/inventory.js';
import { keyOf } from '../model/names.js';
import type { ReadRequest, SourceReader } from '../model/source.js';
import { listCheckpoints, pendingShards, type Shard } from '../store/checkpoints.js';
import { inventoryOf, putRecords, readCatalogListing, readRecords } from '../store/inventory.js';
import type { View } from '../store/schema.js';
import { admit } from './admission.js';
import { Bearings } from './bearings.js';
import { type Pass, pageThrough } from './checkpoint-loop.js';
import { problemWith, workThroughShard } from './reads.js';
import type { Step } from './step.js';

/** A shard is a catalog. The list of catalogs has the one with no name. */
export function inventoryShard(source: string, catalog = ''): Shard {
  return { step: 'readInventory', source, shard: catalog };
}

/** Why a source's catalogs could not be listed, if they could not. */
export async function listingProblem(view: View, source: string): Promise<string | undefined> {
  return problemWith(await listCheckpoints(view, inventoryShard(source)), 'catalogs');
}

/** Lists a source's catalogs and plans a shard for each. Gives the shards that are still to be read. */
export async function planInventory(step: Step, source: SourceConfig): Promise<string[]> {
  const bearings = await Bearings.take(step.view, source);
  if (bearings === undefined) return [];

  await step.plan([
    { ...inventoryShard(source.id), position: 0, task: { kind: 'catalogs', slice: {} } },
  ]);
  await readShard(step, bearings, '');
  if (await listingProblem(step.view, source.id)) return [];

  const { listed } = await readCatalogListing(step.view, source.id);
  const kinds = CATALOG_KINDS.filter((kind) => canRead(bearings, kind));

  await step.plan(
    listed.flatMap((catalog) =>
      kinds
        .filter((kind) => bearings.wants(catalog, kind))
        .map((kind) => ({
          ...inventoryShard(source.id, catalog),
          position: CATALOG_KINDS.indexOf(kind),
          task: { kind, slice: { catalog } },
        })),
    ),
  );

  return pendingShards(step.view, 'readInventory', source.id);
}

export async function readInventory(
  step: Step,
  source: SourceConfig,
  catalog: string,
): Promise<void> {
  const bearings = await Bearings.take(step.view, source, catalog);

  if (bearings) await readShard(step, bearings, catalog);
}

export function inventoryPass(
  reader: SourceReader,
  bearings: Bearings,
  request: ReadRequest<InventoryKind>,
): Pass<InventoryRecord> {
  const { source } = bearings;
  const { kind, slice } = request;

  const filter = createFilter(source.reads.filters);
  const partition = inventoryOf(
    source.id,
    kind,
    kind === 'excluded_locations' ? undefined : slice.catalog,
  );
  const hasOnlyNames = kind === 'catalogs' && bearings.outcomeOf('catalogs').state === 'unread';

  return {
    read: (after) => reader.readInventory(request, after),

    async save(transaction, records) {
      const { admitted, notes } = await admit(transaction, source.id, filter, records);
      const stored = hasOnlyNames
        ? await withEarlierContent(transaction, source.id, admitted)
        : admitted;

      await putRecords(transaction, partition, stored);

      return notes;
    },
  };
}

function readShard(step: Step, bearings: Bearings, catalog: string): Promise<void> {
  return step.reading(bearings.source, (reader) =>
    workThroughShard<InventoryKind>(step, {
      shard: inventoryShard(bearings.source.id, catalog),
      probe: bearings.probe,
      reader,
      essential: 'tables',
      read: (request, checkpoint) =>
        pageThrough(step, checkpoint, inventoryPass(reader, bearings, request)),
    }),
  );
}

/** With no list of schemas, their names still come with the tables. */
function canRead(bearings: Bearings, kind: CatalogKind): boolean {
  const { state } = bearings.outcomeOf(kind);

  return state === 'read' || (kind === 'schemas' && state === 'absent');
}

/** Catalogs known only through their tables keep the owners and comments of their last good read. */
async function withEarlierContent(
  view: View,
  source: string,
  records: InventoryRecord[],
): Promise<InventoryRecord[]> {
  const keys = records.map((record) => keyOf(record.name));
  const earlier = await readRecords(view, 'catalogs', keys);

  return records.map((record) => {
    const kept = earlier.get(keyOf(record.name))?.find((report) => report.source === source);

    return kept ? { kind: 'catalogs', name: kept.name, content: kept.content } : record;
  });
}
