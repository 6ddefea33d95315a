import { chunk } from 'es-toolkit/array';
import type { PlannedTask, Shard } from '../../engine/checkpoints.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import { DATABASE_FEATURES, type DatabaseFeature, SOURCE_LISTS } from '../../model/features.js';
import { WORKSPACE_KINDS } from '../../model/inventory.js';
import type { View } from '../../store/schema.js';
import { readCatalogListing, readListedDatabases } from './store/listings.js';

const DATABASES_PER_SHARD = 20;

/** A shard is a catalog, or some of its databases. The source's own lists are the unnamed shard. */
export function inventoryShard(source: string, shard = ''): Shard {
  return { step: 'readInventory', source, shard };
}

export function listingTasks(runState: SourceRunState): PlannedTask[] {
  const lists = SOURCE_LISTS.filter((list) => runState.outcomeOf(list).state === 'read');

  return ['catalogs', ...lists].map((kind, position) => ({
    ...inventoryShard(runState.source.id),
    position,
    task: { kind, slice: {} },
  }));
}

/** The reads of every catalog that has been listed. */
export async function shardTasks(view: View, runState: SourceRunState): Promise<PlannedTask[]> {
  const { listed } = await readCatalogListing(view, runState.source.id);
  const tasks: PlannedTask[][] = [];

  for (const catalog of listed) {
    tasks.push(
      runState.readsByDatabase(catalog)
        ? [...(await databaseTasks(view, runState, catalog)), ...jobTasks(runState, catalog)]
        : catalogTasks(runState, catalog),
    );
  }

  return tasks.flat();
}

/** What is read for each Glue database, or Hive schema. */
export function databaseFeatures(runState: SourceRunState): DatabaseFeature[] {
  if (!runState.source.readsByDatabase) return ['tables'];

  return DATABASE_FEATURES.filter(
    (feature) => feature !== 'jobs' && runState.outcomeOf(feature).state === 'read',
  );
}

function catalogTasks(runState: SourceRunState, catalog: string): PlannedTask[] {
  const shard = inventoryShard(runState.source.id, catalog);

  return WORKSPACE_KINDS.flatMap((kind, position) => {
    const { state } = runState.outcomeOf(kind);

    // With no list of schemas, their names still come with the tables.
    const canRead = state === 'read' || (kind === 'schemas' && state === 'absent');
    if (!canRead || !runState.wants(catalog, kind)) return [];

    return { ...shard, position, task: { kind, slice: { catalog } } };
  });
}

async function databaseTasks(
  view: View,
  runState: SourceRunState,
  catalog: string,
): Promise<PlannedTask[]> {
  const source = runState.source.id;
  const databases = await readListedDatabases(view, source, catalog);
  const features = databaseFeatures(runState);

  return chunk(databases, DATABASES_PER_SHARD).flatMap((batch) =>
    batch.flatMap(({ name, content: { linkedTo }, isNew }, index) =>
      features
        .filter((feature) => isNew || runState.wantsDatabase(catalog, name, feature))
        .map((kind) => ({
          ...inventoryShard(source, `${catalog}/${batch[0]?.name}`),
          position: index * features.length + features.indexOf(kind),
          task: { kind, slice: { catalog, database: { name, linkedTo } } },
        })),
    ),
  );
}

/** An account's jobs are stored under its own catalog, and not under those shared with it. */
function jobTasks(runState: SourceRunState, catalog: string): PlannedTask[] {
  const isWanted =
    runState.outcomeOf('jobs').state === 'read' &&
    catalog === (runState.probe.home ?? catalog) &&
    runState.wants(catalog, 'jobs');
  const shard = inventoryShard(runState.source.id, catalog);

  return isWanted ? [{ ...shard, position: 0, task: { kind: 'jobs', slice: { catalog } } }] : [];
}
