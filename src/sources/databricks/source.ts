import { passwordsIn } from '../../config/urls.js';
import { backtick, isHiveCatalog, withoutInstance } from '../../model/names.js';
import { type Probe, UNKNOWN_PRINCIPAL } from '../../model/probe.js';
import { toCommonSettings } from '../common-keys.js';
import type {
  CommonSettings,
  ConfigureContext,
  Source,
  SourceAbilities,
  SourceDefinition,
  SourceFacts,
} from '../source.js';
import { type ReadKeys, type UnityCatalogKeys, unityCatalogKeys } from './config/keys.js';
import { type ReadSettings, toRemoteUrls } from './config/reads.js';
import {
  hasWarehouse,
  toWorkspaceConfig,
  type WarehouseConfig,
  type WorkspaceConfig,
} from './config/settings.js';
import { secretOf } from './config/workspace.js';
import { grantOnHive } from './hive/cures.js';
import { withHiveNamed } from './hive/naming.js';

const keys = unityCatalogKeys.prefault({});

/** A live Databricks workspace. */
export const unityCatalog: SourceDefinition<'unity-catalog', typeof keys> = {
  type: 'unity-catalog',
  platform: 'databricks',
  linksExternalTables: true,
  hasExtras: true,
  keys,
  configure,

  async readSample(config: WarehouseConfig, sample, context) {
    return (await import('./open-workspace.js')).readSample(config, sample, context);
  },
};

export const ON_NO_CATALOGS =
  'Check its catalogs and patterns, and that the reader has BROWSE on a catalog.';

/** A service mostly keeps a worker waiting, so this many shards are read at once at the least. */
const LEAST_CONCURRENCY = 4;

/** At a second or so for each table, this adds a minute or two to a harvest. */
const DESCRIBE_DETAIL_LIMIT = 100;

/** What a workspace and an export of one both declare. */
export function unityDeclarations(
  keys: ReadKeys,
  context: ConfigureContext,
): CommonSettings & SourceAbilities & Pick<Source, 'secrets' | 'urns'> {
  const common = toCommonSettings(keys, context);
  const { platform_instance: instance, convert_urns_to_lowercase: lowerCase } = keys;
  const remoteUrls = toRemoteUrls(keys);

  return {
    ...common,
    hasLineage: true,
    hasMetricViews: true,
    remoteUrls,
    secrets: [...remoteUrls.values()].flatMap(passwordsIn),
    urns: { platform: 'databricks', instance, env: common.datahub.env, lowerCase },
  };
}

export function unityFacts(reads: ReadSettings, host?: string): SourceFacts {
  const { includeLocations, federation, includeOwners } = reads;

  return { includeLocations, host, federation, omitsOwners: !includeOwners };
}

function configure(keys: UnityCatalogKeys, context: ConfigureContext): Source & WorkspaceConfig {
  const config = toWorkspaceConfig(keys, context);
  const { workspace, membership, snapshotSchema, reads } = config;

  const unity = unityDeclarations(keys, context);
  const urnWorkspace = keys.workspace_name ?? new URL(workspace.origin).hostname.split('.')[0];
  const scimSignIn = membership?.from === 'scim' ? membership.own : undefined;

  return {
    ...config,
    ...unity,
    type: unityCatalog.type,
    place: placeOf(config),
    variant: config.hive,
    secrets: [...unity.secrets, secretOf(workspace), scimSignIn && secretOf(scimSignIn)],
    concurrency: Math.max(
      LEAST_CONCURRENCY,
      hasWarehouse(config) ? config.warehouseConcurrency : 0,
    ),
    urns: { ...unity.urns, workspace: keys.include_metastore ? urnWorkspace : undefined },
    advice: {
      onHiddenCatalog: (catalog, probe) => cureForHiddenCatalog(config, catalog, probe),
      onEmpty: ON_NO_CATALOGS,
    },

    grants: { seesAll: reads.seesAllGrants, isReadByAnother: snapshotSchema !== undefined },
    knowsGroups: membership !== undefined,
    origin: workspace.origin,
    mostTablesToMeasure: mostTablesToMeasure(keys, config),
    sampling: hasWarehouse(config) ? config : undefined,
    compareRows: hasWarehouse(config)
      ? async (request, context) =>
          (await import('./open-workspace.js')).compareTables(config, request, context)
      : undefined,

    completeProbe: (probe, { sources, stored }) =>
      withHiveNamed(probe, config, sources.filter(isWorkspace), stored),
    facts: (probe) => factsOf(config, probe),
    open: async (context) => (await import('./open-workspace.js')).openWorkspace(config, context),
  };
}

/** The reader of a snapshot has no rights on the tables that it describes. */
function mostTablesToMeasure(keys: UnityCatalogKeys, config: WorkspaceConfig): number {
  if (!hasWarehouse(config) || config.snapshotSchema !== undefined) return 0;

  const wantsSizes = !config.reads.switchedOff.includes('table_metrics');

  return keys.describe_detail_limit ?? (wantsSizes ? DESCRIBE_DETAIL_LIMIT : 0);
}

function isWorkspace(source: Source): source is Source & WorkspaceConfig {
  return source.type === unityCatalog.type;
}

function placeOf(config: WorkspaceConfig): unknown {
  const { workspace, snapshotSchema, membership, rest } = config;
  const groups = membership?.from === 'table' ? membership.table : membership?.from;
  const routes = [
    rest.lineage_data_source,
    rest.usage_data_source,
    rest.column_lineage_column_limit,
  ];

  return [workspace.origin, snapshotSchema, groups, hasWarehouse(config), ...routes];
}

function factsOf(config: WorkspaceConfig, probe: Probe): SourceFacts {
  const { origin, workspaceId } = config.workspace;
  const { host, hostname } = new URL(origin);
  const { includeLocations } = config.reads;
  if (config.onlyMembership) return { includeLocations, groupsOf: hostname };

  const hive = probe.hive && { catalog: probe.hive.catalog, host, isRead: config.hive !== 'off' };

  return {
    ...unityFacts(config.reads, hostname),
    hive,
    comparesRows: hasWarehouse(config),
    workspace: { id: workspaceId ?? null, origin },
  };
}

function cureForHiddenCatalog(
  { snapshotSchema, reads }: WorkspaceConfig,
  catalog: string,
  { principal }: Probe,
): string {
  if (isHiveCatalog(catalog)) {
    return `check that legacy access is on, and ask for ${grantOnHive(principal)}`;
  }
  if (snapshotSchema) return 'refresh the snapshot as someone who can see all of it';

  const name = backtick(withoutInstance(catalog, reads.filters.instance));

  return `ask for GRANT BROWSE ON CATALOG ${name} TO ${backtick(principal ?? UNKNOWN_PRINCIPAL)}`;
}
