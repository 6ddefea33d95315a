import type { SqlSettings } from '../../../model/definitions.js';
import { type Feature, GRANT_FEATURES } from '../../../model/features.js';
import { admitsAll, type FilterSettings } from '../../../model/filters.js';
import { NAME_KINDS } from '../../../model/inventory.js';
import type { ConnectionDetails, FederationSettings } from '../../../model/links.js';
import { type TableName, withoutInstance } from '../../../model/names.js';
import { type AllowDeny, compileAllowDeny } from '../../../model/patterns.js';
import type { WindowStart } from '../../../model/time.js';
import type { UsageSettings } from '../../../model/usage.js';
import { toSqlSettings } from '../../common-keys.js';
import { toStamp } from '../../glue/config/reads.js';
import type { ConfigureContext } from '../../source.js';
import type { ReadKeys, UnityCatalogKeys } from './keys.js';
import { toWindows } from './windows.js';

/** What is needed to read the system tables, from a workspace or from an export. */
export interface UnityConfig {
  reads: ReadSettings;
  pageSize: number;
  /** An export has none. */
  workspace?: { origin: string; workspaceId?: string | undefined };
}

/** Everything that decides which rows a Unity Catalog source gives. */
export interface ReadSettings {
  filters: FilterSettings;
  switchedOff: Feature[];
  includeOwners: boolean;
  /** If undefined, it is inferred from the grants that are read. */
  seesAllGrants: boolean | undefined;
  includePartitionKeys: boolean;
  /** If undefined, properties are read only where that takes no extra request. */
  includeProperties: boolean | undefined;
  includeMetastore: boolean;
  includeLocations: boolean;
  lineageStart: WindowStart;
  /** The end of the lineage and usage windows. Undefined means the time of the run. */
  end: number | undefined;
  includeMetricViews: boolean;
  federation: FederationSettings;
  sql: SqlSettings;
  usage: UsageSettings;
  /** Set where the statistics that ANALYZE has stored are wanted. */
  profiling?: { tables: AllowDeny; includeColumns: boolean };
}

/** `live` has the keys that only a workspace has. An export gives none. */
export function toUnityConfig(
  keys: ReadKeys,
  context: ConfigureContext,
  live?: UnityCatalogKeys,
): UnityConfig {
  const { isRecipe } = context;
  const profiling = live && toProfiling(live, context);
  const windows = toWindows(keys, context);
  const federation = toFederationSettings(keys);
  const hasConsumers = keys.include_table_lineage || keys.include_usage_statistics;

  const switches: [boolean, Feature[]][] = [
    [keys.include_views, ['views']],
    [keys.include_table_constraints ?? !isRecipe, ['keys']],
    [keys.include_grants, [...GRANT_FEATURES, 'group_membership']],
    [keys.include_tags, ['catalog_tags', 'schema_tags', 'table_tags', 'column_tags']],
    [keys.include_table_lineage, ['table_lineage', 'column_lineage', 'query_history']],
    [keys.include_column_lineage, ['column_lineage']],
    [keys.store_sql, ['query_history']],
    [keys.include_usage_statistics, ['usage']],
    [keys.include_audit_log ?? (keys.include_table_lineage && !isRecipe), ['audit_log']],
    [keys.include_consumer_names ?? (hasConsumers && !isRecipe), NAME_KINDS],
    [keys.include_table_metrics ?? !isRecipe, ['table_metrics']],
    [keys.include_shares ?? !isRecipe, ['shares']],
    [
      keys.include_masks_and_filters ?? (keys.include_tags && !isRecipe),
      ['column_masks', 'row_filters'],
    ],
    [keys.include_job_triggers ?? !isRecipe, ['job_triggers']],
    [keys.include_job_costs ?? (keys.include_table_lineage && !isRecipe), ['job_costs']],
    [
      federation.draws !== 'nothing' || federation.marksCatalogs || federation.wantsBackfill,
      ['foreign_catalogs'],
    ],
  ];

  const reads: ReadSettings = {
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
      // DataHub includes information_schema, unless a recipe gives a schema_pattern.
      includeInformationSchema:
        keys.include_information_schema ?? (isRecipe && admitsAll(keys.schema_pattern)),
    },
    switchedOff: [...new Set(switches.flatMap(([isOn, features]) => (isOn ? [] : features)))],
    includeOwners: keys.include_ownership ?? keys.include_table_ownership ?? !isRecipe,
    seesAllGrants: keys.sees_all_grants,
    includePartitionKeys: keys.include_partition_keys ?? !isRecipe,
    includeProperties: live ? wantsProperties(live, isRecipe) : false,
    includeMetastore: keys.include_metastore,
    includeLocations: keys.include_table_lineage && keys.include_external_lineage,
    lineageStart: windows.lineage,
    end: windows.end,
    includeMetricViews: keys.include_metric_views ?? !isRecipe,
    sql: toSqlSettings(keys, {
      edges: keys.include_table_lineage,
      // DataHub reads a metric view's sources whether or not it reads recorded lineage.
      metricViewEdges: keys.include_table_lineage || isRecipe,
      columns: keys.include_column_lineage,
    }),
    usage: toUsageSettings(keys, windows.usage),
    profiling,
    federation,
  };

  return { reads, pageSize: keys.page_size };
}

/** The URLs hold passwords, so they are kept apart from the settings, which are stored. */
export function toRemoteUrls(keys: ReadKeys): Map<string, string> {
  return new Map(
    Object.entries(keys.federation_connection_details).flatMap(([connection, { url }]) =>
      url === undefined ? [] : [[connection.toLowerCase(), url]],
    ),
  );
}

/**
 * A recipe wants them, unless it reads a snapshot, whose reader would not see over REST what its
 * maker saw. Undefined means only where they cost no request.
 */
function wantsProperties(keys: UnityCatalogKeys, isRecipe: boolean): boolean | undefined {
  return keys.include_table_properties ?? (isRecipe && !keys.snapshot_schema ? true : undefined);
}

/** DataHub's other kinds of profiling scan the data, which lakemap never does. */
function toProfiling(
  { profiling }: UnityCatalogKeys,
  { file, at }: ConfigureContext,
): ReadSettings['profiling'] {
  if (!profiling.enabled) return undefined;

  if (profiling.method !== 'analyze') {
    file.warn(
      [...at, 'profiling', 'method'],
      'only analyze is implemented, so nothing is profiled. Set method: analyze to read stored statistics.',
    );

    return undefined;
  }

  if (profiling.call_analyze) {
    file.warn(
      [...at, 'profiling', 'call_analyze'],
      'ignored: lakemap reads stored statistics, and never runs ANALYZE. Run it in a job of your own.',
    );
  }

  return { tables: profiling.pattern, includeColumns: !profiling.profile_table_level_only };
}

/** Tests whether a table's statistics are wanted. */
export function profilingFilter({
  profiling,
  filters,
}: ReadSettings): (name: TableName) => boolean {
  const verdictOn = profiling && compileAllowDeny(profiling.tables);

  return ({ catalog, schema, table }) =>
    verdictOn?.(`${withoutInstance(catalog, filters.instance)}.${schema}.${table}`) === 'admitted';
}

function toUsageSettings(keys: ReadKeys, start: WindowStart): UsageSettings {
  const drawn = keys.include_column_lineage ? 'column_edges' : 'edge';

  // Counting columns needs every statement parsed.
  const maySkipStatements = !keys.include_column_usage_stats;

  return {
    start,
    includeOperations: keys.include_operational_stats,
    includeQueries: keys.include_queries,
    includePopularity: keys.include_queries && keys.include_query_usage_statistics,
    includeColumns: keys.include_column_usage_stats,
    topQueries: keys.include_top_n_queries ? keys.top_n_queries : 0,
    pushesDown: maySkipStatements && keys.push_down_database_pattern_access_history,
    skipsParsing: maySkipStatements && keys.skip_sqlglot_when_system_table_lineage_missing,
    drawsEdges: keys.include_table_lineage ? drawn : 'nothing',
  };
}

function toFederationSettings(keys: ReadKeys): FederationSettings {
  const drawn = keys.include_column_lineage ? 'column_edges' : 'edge';

  const connections = Object.entries(keys.federation_connection_details).map(
    ([connection, details]): [string, ConnectionDetails] => [
      connection.toLowerCase(),
      {
        ...toStamp(details),
        platform: details.platform?.toLowerCase(),
        database: details.database,
        region: details.aws_region,
        account: details.aws_account_id,
        lowerCase: details.convert_urns_to_lowercase,
      },
    ],
  );

  return {
    draws: keys.include_federation_lineage ? drawn : 'nothing',
    marksCatalogs: keys.emit_federation_structured_properties,
    wantsBackfill: keys.include_federation_column_backfill,
    connections: Object.fromEntries(connections),
  };
}
