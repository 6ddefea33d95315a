import type { Properties } from '../../../model/inventory.js';
import { isHiveCatalog } from '../../../model/names.js';
import { UNKNOWN_TABLE_TYPE } from '../../../model/table-types.js';
import { defined } from '../aspects.js';
import type { Aspect } from '../entity.js';
import { pythonTime, zonelessTime } from '../python-text.js';
import { userUrn } from '../urns.js';
import type { DatasetDetails } from './facts.js';
import type { UnityMapping } from './unity-mapping.js';

const HIVE_TYPES = new Map([
  ['MANAGED', 'HIVE_MANAGED_TABLE'],
  ['EXTERNAL', 'HIVE_EXTERNAL_TABLE'],
  ['VIEW', 'HIVE_VIEW'],
]);

/** The rows of a Hive table's description that have a place of their own. */
const PLACED_DETAILS = ['Comment', 'Location', 'Provider', 'Type', 'Created Time'];

export function datasetProperties(facts: DatasetDetails, workspace: UnityMapping): Aspect {
  const { table, metricView } = facts;
  const parts = workspace.partsOf(table.name);
  const qualifiedName = parts.join('.');

  const created = stamp(table.createdAt, table.createdBy);

  return defined<unknown>({
    customProperties: defined({
      storage_location: table.storagePath,
      data_source_format: table.format,
      ...(isHiveCatalog(table.name.catalog) ? ofHive(facts, qualifiedName) : ofUnity(facts)),
    }),
    externalUrl: workspace.urlOf(parts),
    name: table.name.table,
    qualifiedName,
    description: metricView?.description ?? table.comment,
    created,
    lastModified: stamp(table.updatedAt, table.updatedBy) ?? created,
    tags: [],
  });
}

function ofUnity({ table, details, metricView }: DatasetDetails): Properties {
  return {
    ...defined({
      generation: details?.generation?.toString(),
      table_type: details?.type ?? table.type,
      created_by: table.createdBy,
    }),
    ...details?.properties,
    ...defined({
      table_id: details?.id,
      owner: table.owner ?? details?.owner,
      updated_by: table.updatedBy,
      updated_at: zonedTime(table.updatedAt),
      created_at: zonedTime(table.createdAt),
    }),
    ...metricView?.properties,
  };
}

function ofHive({ table }: DatasetDetails, qualifiedName: string): Properties {
  const details = Object.entries(table.properties ?? {});

  return defined({
    table_type: HIVE_TYPES.get(table.type) ?? UNKNOWN_TABLE_TYPE,
    ...Object.fromEntries(details.filter(([key]) => !PLACED_DETAILS.includes(key))),
    table_id: qualifiedName,
    created_at: table.createdAt === null ? null : zonelessTime(table.createdAt),
  });
}

function stamp(time: number | null, user: string | null): Aspect | undefined {
  return time === null ? undefined : defined<unknown>({ time, actor: user && userUrn(user) });
}

function zonedTime(time: number | null): string | null {
  return time === null ? null : pythonTime(time);
}
