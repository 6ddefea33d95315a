import { findKey, pick } from 'es-toolkit/object';
import { defaultId } from '../../common-keys.js';
import type { ConfigureContext } from '../../source.js';
import { type HiveMode, resolveHive } from './hive.js';
import type { UnityCatalogKeys } from './keys.js';
import { toUnityConfig, type UnityConfig } from './reads.js';
import { type RestKeys, restKeys } from './rest.js';
import { resolveOwnCredential, resolveWorkspace, type Workspace } from './workspace.js';

type MembershipRoute =
  /** With `own`, SCIM signs in with another credential than the warehouse does. */
  | { from: 'scim'; own?: Workspace }
  | { from: 'table'; table: string }
  /** Only the names of the groups, without their members. */
  | { from: 'scim_names' };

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
  rest: RestKeys;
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
  const workspace = toWorkspace(keys, context);
  const namedTables = {
    snapshot_schema: keys.snapshot_schema !== undefined,
    group_membership_table: keys.group_membership_table !== undefined,
  };

  if (workspace.warehouseId === undefined) {
    refuseAny(context, 'needs a SQL warehouse. Set warehouse_id, or remove this key.', {
      ...namedTables,
      lineage_data_source: keys.lineage_data_source === 'SYSTEM_TABLES',
      usage_data_source: keys.usage_data_source === 'SYSTEM_TABLES',
    });
  }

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
    rest: pick(keys, restKeys.keyof().options),
    statementTimeoutSeconds: keys.statement_timeout_seconds,
    warehouseConcurrency: keys.warehouse_concurrency,
    hive: resolveHive(keys, workspace, context),
  };

  if (!keys.group_membership_only) return config;

  refuseAny(
    context,
    'is given along with group_membership_only, which reads SCIM and nothing else. Remove one.',
    { ...namedTables, scim: keys.scim?.enabled === false },
  );

  return {
    ...config,
    // The id must differ from that of a source with tables, even in a copy of that source's config.
    id: `${config.id}/groups`,
    // With no warehouse, an admin's credential can never be used to run a statement.
    workspace: { ...workspace, warehouseId: undefined },
    hive: 'off',
    membership: config.membership?.from === 'scim' ? config.membership : { from: 'scim' },
    onlyMembership: true,
  };
}

function toWorkspace(keys: UnityCatalogKeys, { file, at }: ConfigureContext): Workspace {
  const warehouse_id = keys.warehouse_id ?? keys.profiling.warehouse_id;
  const workspace = resolveWorkspace({ ...keys, warehouse_id }, file, at);

  if (workspace.warehouseId === undefined || workspace.origin.startsWith('https:'))
    return workspace;

  file.warn(
    [...at, 'warehouse_id'],
    'is not used, since the SQL driver speaks only HTTPS. Everything is read over REST.',
  );

  return { ...workspace, warehouseId: undefined };
}

/** Undefined if the config names no route. A snapshot may still have a table of its own. */
function resolveMembership(
  keys: UnityCatalogKeys,
  workspace: Workspace,
  { file, at, isRecipe }: ConfigureContext,
): MembershipRoute | undefined {
  const { scim, group_membership_table: table } = keys;

  // DataHub asks SCIM which owners are groups, and their URNs depend on the answer.
  const hasOwners = keys.include_ownership ?? keys.include_table_ownership;
  const needsGroupNames = isRecipe && hasOwners && !keys.snapshot_schema;

  if (needsGroupNames && scim === undefined && table === undefined) return { from: 'scim_names' };

  if (!scim?.enabled) return table === undefined ? undefined : { from: 'table', table };

  if (table !== undefined) {
    throw file.error(
      [...at, 'group_membership_table'],
      'is given along with scim, and membership comes from one place. Remove one.',
    );
  }

  const credential = resolveOwnCredential(scim, workspace.origin, file, [...at, 'scim']);

  return { from: 'scim', own: credential && { ...workspace, credential } };
}

/** Throws `text` as an error on the first key whose value is true. */
function refuseAny(
  { file, at }: ConfigureContext,
  text: string,
  conflicts: Record<string, boolean>,
): void {
  const key = findKey(conflicts, Boolean);
  if (key) throw file.error([...at, key], text);
}
