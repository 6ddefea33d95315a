import type { PlannedTask, Shard } from '../../engine/checkpoints.js';
import type { Bearings } from '../../engine/source-run-state.js';
import { chunks } from '../../model/collections.js';
import { WORKSPACE_KINDS } from '../../model/inventory.js';
import { GLUE_FEATURES, type GlueFeature } from '../../model/source.js';
import type { View } from '../../store/schema.js';
import { readCatalogListing, readListedDatabases } from './store/listings.js';

const DATABASES_PER_SHARD = 20;

/** Read once for a whole source, beside its catalogs. Each can be lost alone. */
export const SOURCE_LISTS = ['foreign_catalogs', 'group_membership'] as const;

/** A shard is a Unity catalog, or a piece of a Glue one. The source's lists have the one with no name. */
export function inventoryShard(source: string, shard = ''): Shard {
  return { step: 'readInventory', source, shard };
}

export function listingTasks(bearings: Bearings): PlannedTask[] {
  const lists = SOURCE_LISTS.filter((list) => bearings.outcomeOf(list).state === 'read');

  return ['catalogs', ...lists].map((kind, position) => ({
    ...inventoryShard(bearings.source.id),
    position,
    task: { kind, slice: {} },
  }));
}

/** The reads of every catalog that has been listed. */
export async function shardTasks(view: View, bearings: Bearings): Promise<PlannedTask[]> {
  const { listed } = await readCatalogListing(view, bearings.source.id);
  const tasks: PlannedTask[][] = [];

  for (const catalog of listed) {
    tasks.push(
      bearings.readsByDatabase(catalog)
        ? [...(await databaseTasks(view, bearings, catalog)), ...jobTasks(bearings, catalog)]
        : catalogTasks(bearings, catalog),
    );
  }

  return tasks.flat();
}

/** What is read for each Glue database, or Hive schema. */
export function databaseFeatures(bearings: Bearings): GlueFeature[] {
  if (bearings.source.type !== 'glue') return ['tables'];

  return GLUE_FEATURES.filter(
    (feature) => feature !== 'jobs' && bearings.outcomeOf(feature).state === 'read',
  );
}

function catalogTasks(bearings: Bearings, catalog: string): PlannedTask[] {
  return WORKSPACE_KINDS.flatMap((kind, position) => {
    const { state } = bearings.outcomeOf(kind);

    // With no list of schemas, their names still come with the tables.
    const canRead = state === 'read' || (kind === 'schemas' && state === 'absent');
    if (!canRead || !bearings.wants(catalog, kind)) return [];

    return {
      ...inventoryShard(bearings.source.id, catalog),
      position,
      task: { kind, slice: { catalog } },
    };
  });
}

async function databaseTasks(
  view: View,
  bearings: Bearings,
  catalog: string,
): Promise<PlannedTask[]> {
  const source = bearings.source.id;
  const databases = await readListedDatabases(view, source, catalog);
  const features = databaseFeatures(bearings);

  return [...chunks(databases, DATABASES_PER_SHARD)].flatMap((batch) =>
    batch.flatMap(({ name, content: { linkedTo }, isNew }, index) =>
      features
        .filter((feature) => isNew || bearings.wantsDatabase(catalog, name, feature))
        .map((kind) => ({
          ...inventoryShard(source, `${catalog}/${batch[0]?.name}`),
          position: index * features.length + features.indexOf(kind),
          task: { kind, slice: { catalog, database: { name, linkedTo } } },
        })),
    ),
  );
}

/** An account's jobs are kept with the catalog that was asked, and not with those shared into it. */
function jobTasks(bearings: Bearings, catalog: string): PlannedTask[] {
  const { source, probe } = bearings;

  const isWanted =
    bearings.outcomeOf('jobs').state === 'read' &&
    catalog === (probe.home ?? catalog) &&
    bearings.wants(catalog, 'jobs');
  if (!isWanted) return [];

  return [
    {
      ...inventoryShard(source.id, catalog),
      position: 0,
      task: { kind: 'jobs', slice: { catalog } },
    },
  ];
}
