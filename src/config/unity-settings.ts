import type { FilterSettings } from '../model/filters.js';
import type { ConnectionDetails, FederationSettings } from '../model/links.js';
import type { Feature } from '../model/source.js';
import { toStamp } from './glue-settings.js';
import type { ExportKeys, UnityCatalogKeys } from './schema.js';

type Keys = UnityCatalogKeys | ExportKeys;

/** Everything that decides which rows a Unity Catalog source gives. */
export interface ReadSettings {
  filters: FilterSettings;
  switchedOff: Feature[];
  includeOwners: boolean;
  includePartitionKeys: boolean;
  includeLocations: boolean;
  lookbackDays: number;
  federation: FederationSettings;
}

export function toReadSettings(keys: Keys, isRecipe: boolean): ReadSettings {
  const federation = toFederationSettings(keys);

  const switches: [boolean, Feature[]][] = [
    [keys.include_views, ['views']],
    [keys.include_table_constraints ?? !isRecipe, ['keys']],
    [keys.include_grants, ['catalog_grants', 'schema_grants', 'table_grants']],
    [keys.include_tags, ['catalog_tags', 'schema_tags', 'table_tags', 'column_tags']],
    [keys.include_table_lineage, ['table_lineage', 'column_lineage', 'query_history']],
    [keys.include_column_lineage, ['column_lineage']],
    [keys.store_sql, ['query_history']],
    [
      federation.draws !== 'nothing' || federation.marksCatalogs || federation.wantsBackfill,
      ['foreign_catalogs'],
    ],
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
    includeOwners: keys.include_ownership ?? !isRecipe,
    includePartitionKeys: keys.include_partition_keys ?? !isRecipe,
    includeLocations: keys.include_table_lineage && keys.include_external_lineage,
    lookbackDays: keys.lineage_lookback_days,
    federation,
  };
}

/** The URLs hold passwords, so they are kept apart from the settings, which are stored. */
export function toRemoteUrls(keys: Keys): Map<string, string> {
  return new Map(
    Object.entries(keys.federation_connection_details).flatMap(([connection, { url }]) =>
      url === undefined ? [] : [[connection.toLowerCase(), url]],
    ),
  );
}

function toFederationSettings(keys: Keys): FederationSettings {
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
