import type { FilterSettings } from '../model/filters.js';
import type { Feature } from '../model/source.js';
import type { ConfigFile } from './config-file.js';
import { resolveWorkspace, type Workspace } from './databricks-workspace.js';
import type { SourceKeys } from './schema.js';
import type { KeyPath } from './validate.js';

/** Everything that decides which rows a source gives. */
export interface ReadSettings {
  filters: FilterSettings;
  switchedOff: Feature[];
  includeOwners: boolean;
  includePartitionKeys: boolean;
  includeLocations: boolean;
  lookbackDays: number;
}

interface CommonConfig {
  /** The owner of this source's rows in the store. */
  id: string;
  reads: ReadSettings;
  pageSize: number;
  failSafeThreshold: number;
}

export interface WarehouseConfig extends CommonConfig {
  type: 'unity-catalog';
  workspace: Workspace;
  snapshotSchema: string | undefined;
  useCloudFetch: boolean;
}

export interface ExportConfig extends CommonConfig {
  type: 'export';
  path: string;
  memoryLimit: string;
}

export type SourceConfig = WarehouseConfig | ExportConfig;

export function toSourceConfig(
  source: SourceKeys,
  defaults: { failSafeThreshold: number },
  file: ConfigFile,
  at: KeyPath,
): SourceConfig {
  const common = {
    reads: toReadSettings(source.config),
    pageSize: source.config.page_size,
    failSafeThreshold:
      source.config.fail_safe_threshold ??
      source.config.stateful_ingestion?.fail_safe_threshold ??
      defaults.failSafeThreshold,
  };

  if (source.type === 'export') {
    const path = file.resolvePath(source.config.path);

    return {
      ...common,
      id: source.name ?? `export:${path}`,
      type: source.type,
      path,
      memoryLimit: source.config.memory_limit,
    };
  }

  const workspace = resolveWorkspace(source.config, file, [...at, 'config']);
  const identity = [source.type, new URL(workspace.origin).host, source.config.platform_instance];

  return {
    ...common,
    id: source.name ?? identity.filter(Boolean).join(':'),
    type: source.type,
    workspace,
    snapshotSchema: source.config.snapshot_schema,
    useCloudFetch: source.config.use_cloud_fetch,
  };
}

/** What a source reads and where from, with no credential and nothing that only tunes speed. */
export function describeReads(source: SourceConfig): unknown {
  const place =
    source.type === 'export' ? source.path : [source.workspace.origin, source.snapshotSchema];

  return [source.id, source.type, place, source.reads, source.failSafeThreshold];
}

function toReadSettings(keys: SourceKeys['config']): ReadSettings {
  const switches: [boolean, Feature[]][] = [
    [keys.include_views, ['views']],
    [keys.include_table_constraints, ['keys']],
    [keys.include_grants, ['catalog_grants', 'schema_grants', 'table_grants']],
    [keys.include_tags, ['catalog_tags', 'schema_tags', 'table_tags', 'column_tags']],
    [keys.include_table_lineage, ['table_lineage', 'column_lineage', 'query_history']],
    [keys.include_column_lineage, ['column_lineage']],
    [keys.store_sql, ['query_history']],
  ];

  return {
    filters: {
      instance: keys.platform_instance,
      catalogs: keys.catalogs,
      catalog: keys.catalog_pattern,
      schema: keys.schema_pattern,
      table: keys.table_pattern,
      view: keys.view_pattern,
      metricView: keys.metric_view_pattern,
      includeTables: keys.include_tables,
      includeViews: keys.include_views,
      includeSideTables: keys.include_side_tables,
    },
    switchedOff: [...new Set(switches.flatMap(([isOn, features]) => (isOn ? [] : features)))],
    includeOwners: keys.include_ownership,
    includePartitionKeys: keys.include_partition_keys,
    includeLocations: keys.include_table_lineage && keys.include_external_lineage,
    lookbackDays: keys.lineage_lookback_days,
  };
}
