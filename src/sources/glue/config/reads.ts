import { mapKeys, mapValues } from 'es-toolkit/object';
import type { SqlSettings } from '../../../model/definitions.js';
import type { DatabaseFeature } from '../../../model/features.js';
import { type FilterSettings, NO_FILTERS } from '../../../model/filters.js';
import type { Stamp } from '../../../model/inventory.js';
import type { StorageLineage } from '../../../model/lineage.js';
import type { Link } from '../../../model/links.js';
import type { AllowDeny } from '../../../model/patterns.js';
import type { Statistic } from '../../../model/profiles.js';
import { toSqlSettings } from '../../common-keys.js';
import type { GlueKeys, GlueReadKeys } from './keys.js';

export interface GlueConfig {
  id: string;
  reads: GlueSettings;
}

/** Everything that decides which rows a Glue source gives. */
export interface GlueSettings {
  filters: FilterSettings;
  switchedOff: DatabaseFeature[];
  catalogId: string | undefined;
  includeSharedDatabases: boolean;
  includeOwners: boolean;
  includeColumnProperties: boolean;
  readsSparkSchemas: boolean;
  /** Whether every job's script is fetched, and kept if it gives no graph. */
  storesScripts: boolean;

  sql: SqlSettings;
  stamp: Stamp;
  /** By the name of the catalog that owns a table. */
  catalogStamps: Record<string, Stamp>;
  /** By platform, for the databases that jobs read and write. */
  platformStamps: Record<string, Stamp>;
  /** Undefined when resource links are ignored. */
  links: Pick<Link, 'draws' | 'wantsBackfill'> | undefined;
  storageLineage: StorageLineage | undefined;
  tags: { onColumns: boolean; propagated: boolean; ofBuckets: boolean; ofObjects: boolean };
  profiling: ProfilingSettings;
}

export interface ProfilingSettings {
  /** The name of the parameter that holds each statistic. */
  parameters: Partial<Record<Statistic, string>>;
  includeColumns: boolean;
  partitions: AllowDeny;
}

/** `service` has the keys that only a live source has. An export gives none. */
export function toGlueSettings(
  keys: GlueReadKeys,
  isRecipe: boolean,
  service?: GlueKeys,
): GlueSettings {
  const { enabled, profile_table_level_only, partition_patterns, ...parameters } = keys.profiling;

  const isOn: Record<DatabaseFeature, boolean | undefined> = {
    tables: true,
    table_tags: service?.extract_lakeformation_tags,
    storage_tags: service?.use_s3_bucket_tags || service?.use_s3_object_tags,
    profiles: enabled,
    jobs: keys.extract_transforms,
  };

  return {
    filters: {
      ...NO_FILTERS,
      isGlue: true,
      schema: keys.database_pattern,
      table: keys.table_pattern,
      includeSideTables: true,
    },
    switchedOff: (Object.keys(isOn) as DatabaseFeature[]).filter((feature) => !isOn[feature]),
    catalogId: keys.catalog_id,
    includeSharedDatabases: service?.include_shared_databases ?? false,
    includeOwners: keys.extract_owners,
    includeColumnProperties: keys.extract_column_parameters,
    readsSparkSchemas: keys.extract_delta_schema_from_parameters ?? !isRecipe,
    storesScripts: service !== undefined && (service.store_job_scripts ?? isRecipe),

    sql: toSqlSettings(keys),
    stamp: toStamp(keys),
    catalogStamps: mapKeys(mapValues(keys.catalog_to_platform_instance, toStamp), (_, arn) =>
      arn.replace(/^arn:.*?:/, ''),
    ),
    platformStamps: mapValues(keys.target_platform_configs, toStamp),
    links: keys.ignore_resource_links
      ? undefined
      : {
          draws: keys.include_column_lineage ? 'column_edges' : 'edge',
          wantsBackfill: keys.resolve_resource_link_schema,
        },
    storageLineage: toStorageLineage(keys),
    tags: {
      onColumns: service?.extract_lakeformation_column_tags ?? false,
      propagated: service?.propagate_lakeformation_tags ?? false,
      ofBuckets: service?.use_s3_bucket_tags ?? false,
      ofObjects: service?.use_s3_object_tags ?? false,
    },
    profiling: {
      parameters,
      includeColumns: !profile_table_level_only,
      partitions: partition_patterns,
    },
  };
}

export function toStamp(keys: Pick<GlueKeys, 'platform_instance' | 'env'>): Stamp {
  return { instance: keys.platform_instance, env: keys.env };
}

function toStorageLineage(keys: GlueReadKeys): StorageLineage | undefined {
  if (!(keys.emit_storage_lineage ?? keys.emit_s3_lineage)) return undefined;

  return {
    direction: keys.glue_storage_lineage_direction ?? keys.glue_s3_lineage_direction ?? 'upstream',
    includeColumns: keys.include_column_lineage,
  };
}
