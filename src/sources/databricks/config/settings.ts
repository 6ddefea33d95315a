import { findKey } from 'es-toolkit/object';
import { defaultId } from '../../common-keys.js';
import type { ConfigureContext } from '../../source.js';
import { type HiveMode, resolveHive, warnAboutProfiling } from './hive.js';
import type { UnityCatalogKeys } from './keys.js';
import { type MembershipRoute, resolveMembership, scimOnly } from './membership.js';
import { toUnityConfig, type UnityConfig } from './reads.js';
import { type RestSettings, toRestSettings } from './rest.js';
import { resolveWorkspace, type Workspace } from './workspace.js';

/** All that is needed to read a live workspace. */
export interface WorkspaceConfig extends UnityConfig {
  id: string;
  workspace: Workspace;
  snapshotSchema: string | undefined;
  snapshotStaleAfterDays: number;
  membership: MembershipRoute | undefined;
  /** Whether it reads groups over SCIM, and nothing else. */
  onlyMembership?: boolean;
  useCloudFetch: boolean;
  rest: RestSettings;
  statementTimeoutSeconds: number;
  warehouseConcurrency: number;
  hive: HiveMode;
}

export type WarehouseConfig = WorkspaceConfig & { workspace: { warehouseId: string } };

export function hasWarehouse(config: WorkspaceConfig): config is WarehouseConfig {
  return config.workspace.warehouseId !== undefined;
}

export function toWorkspaceConfig(
  keys: UnityCatalogKeys,
  context: ConfigureContext,
): WorkspaceConfig {
  const workspace = withoutUnusableWarehouse(
    resolveWorkspace(
      { ...keys, warehouse_id: keys.warehouse_id ?? keys.profiling.warehouse_id },
      context.file,
      context.at,
    ),
    context,
  );
  if (workspace.warehouseId === undefined) refuseWhatNeedsWarehouse(keys, context);
  warnAboutProfiling(keys, context);

  const config: WorkspaceConfig = {
    ...toUnityConfig(keys, context, keys),
    id:
      context.name ??
      defaultId('unity-catalog', new URL(workspace.origin).host, keys.platform_instance),
    workspace,
    snapshotSchema: keys.snapshot_schema,
    snapshotStaleAfterDays: keys.snapshot_stale_after_days,
    membership: resolveMembership(keys, workspace, context),
    useCloudFetch: keys.use_cloud_fetch,
    rest: toRestSettings(keys),
    statementTimeoutSeconds: keys.statement_timeout_seconds,
    warehouseConcurrency: keys.warehouse_concurrency,
    hive: resolveHive(keys, workspace, context),
  };

  if (!keys.group_membership_only) return config;

  return {
    ...config,
    // The id must differ from that of a source with tables, even in a copy of that source's config.
    id: `${config.id}/groups`,
    // With no warehouse, an admin's credential can never be used to run a statement.
    workspace: { ...workspace, warehouseId: undefined },
    membership: scimOnly(config.membership, keys, context),
    onlyMembership: true,
  };
}

function withoutUnusableWarehouse(workspace: Workspace, { file, at }: ConfigureContext): Workspace {
  if (workspace.warehouseId === undefined || workspace.origin.startsWith('https:'))
    return workspace;

  file.warn(
    [...at, 'warehouse_id'],
    'is not used, since the SQL driver speaks only HTTPS. Everything is read over REST.',
  );

  return { ...workspace, warehouseId: undefined };
}

function refuseWhatNeedsWarehouse(keys: UnityCatalogKeys, { file, at }: ConfigureContext): void {
  const needs = {
    snapshot_schema: keys.snapshot_schema !== undefined,
    group_membership_table: keys.group_membership_table !== undefined,
    lineage_data_source: keys.lineage_data_source === 'SYSTEM_TABLES',
    usage_data_source: keys.usage_data_source === 'SYSTEM_TABLES',
  };

  const key = findKey(needs, Boolean);

  if (key)
    throw file.error([...at, key], 'needs a SQL warehouse. Set warehouse_id, or remove this key.');
}
