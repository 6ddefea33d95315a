import type { ConfigFile } from '../config/config-file.js';
import type { ExportKeys, GlueKeys, SourceKeys, UnityCatalogKeys } from '../config/schema.js';
import type { KeyPath } from '../config/validate.js';
import { type HiveReach, remarkOnProfiling, resolveHive } from './databricks/config/hive.js';
import {
  type MembershipRoute,
  resolveMembership,
  toMembershipOnly,
} from './databricks/config/membership.js';
import { type ReadSettings, toReadSettings, toRemoteUrls } from './databricks/config/reads.js';
import { type RestSettings, toRestSettings } from './databricks/config/rest.js';
import { resolveWorkspace, type Workspace } from './databricks/config/workspace.js';
import { type DataHubSettings, toDataHubSettings } from './datahub-settings.js';
import { type AwsAccess, accountOfRoles, resolveAwsAccess } from './glue/config/aws-access.js';
import { type GlueSettings, toGlueSettings } from './glue/config/reads.js';

interface CommonConfig {
  /** The owner of this source's rows in the store. */
  id: string;
  failSafeThreshold: number;
  /** Whether what it no longer has is retracted from the sinks. */
  retracts: boolean;
  datahub: DataHubSettings;
}

interface UnityCommon extends CommonConfig {
  reads: ReadSettings;
  pageSize: number;
  /** For each federated connection, in lower case, a database to read columns from. */
  remoteUrls: ReadonlyMap<string, string>;
}

export interface WorkspaceConfig extends UnityCommon {
  type: 'unity-catalog';
  workspace: Workspace;
  snapshotSchema: string | undefined;
  snapshotStaleAfterDays: number;
  membership: MembershipRoute | undefined;
  /** It reads groups over SCIM, and nothing else. */
  onlyMembership?: boolean;
  useCloudFetch: boolean;
  rest: RestSettings;
  statementTimeoutSeconds: number;
  warehouseConcurrency: number;
  hive: HiveReach;
}

export type WarehouseConfig = WorkspaceConfig & { workspace: { warehouseId: string } };

export interface ExportConfig extends UnityCommon {
  type: 'export';
  path: string;
  /** Of the files that have no byte-order mark. */
  encoding: string;
  memoryLimit: string;
  /** The folder's Glue files are a source of their own, so that neither half can cost the other. */
  glue: GlueConfig;
}

export interface GlueConfig extends CommonConfig {
  type: 'glue';
  reads: GlueSettings;
  from: { aws: AwsAccess } | { folder: string; encoding: string };
  /** Nothing in the config names the account, so other configs may reach others under this id. */
  sharesId: boolean;
}

export type UnityConfig = WorkspaceConfig | ExportConfig;
export type SourceConfig = UnityConfig | GlueConfig;

export interface SourceContext {
  file: ConfigFile;
  /** Where the source's `config` is in the file. */
  at: KeyPath;
  failSafeThreshold: number;
  isRecipe: boolean;
  /** Those of the sources before it, and the names that any others are given. */
  takenIds: string[];
}

export function toSourceConfig(source: SourceKeys, context: SourceContext): SourceConfig {
  switch (source.type) {
    case 'unity-catalog':
      return toWorkspaceConfig(source.name, source.config, context);
    case 'glue':
      return toGlueConfig(source.name, source.config, context);
    case 'export':
      return toExportConfig(source.name, source.config, context);
  }
}

export function hasWarehouse(source: SourceConfig): source is WarehouseConfig {
  return source.type === 'unity-catalog' && source.workspace.warehouseId !== undefined;
}

export function readsFolder(source: SourceConfig): boolean {
  return source.type === 'export' || (source.type === 'glue' && 'folder' in source.from);
}

/** An export with no name is one source wherever its folder is, so that a new folder replaces the old. */
export function defaultExportId(instance: string | undefined): string {
  return joined('export', instance);
}

/** For a config's further exports with no name. */
export function idOfFolder(path: string): string {
  return `export:${path}`;
}

export function glueHalfOf(exportId: string): string {
  return `${exportId}/glue`;
}

/** A source, and any other that it brings with it. */
export function withHalves(source: SourceConfig): SourceConfig[] {
  return source.type === 'export' ? [source, source.glue] : [source];
}

/** What a source reads and where from, with no credential and nothing that only tunes speed. */
export function describeReads(source: SourceConfig): unknown {
  return withHalves(source).map((half) => [
    half.id,
    half.type,
    placeOf(half),
    half.reads,
    half.failSafeThreshold,
    ...(half.type === 'unity-catalog' ? [half.hive] : []),
  ]);
}

function placeOf(source: SourceConfig): unknown {
  if (source.type === 'export') return source.path;

  if (source.type === 'unity-catalog') {
    const { workspace, snapshotSchema, membership } = source;
    const route = membership?.from === 'table' ? membership.table : membership?.from;

    const { lineage, usage, columnLimit } = source.rest;

    return [
      workspace.origin,
      snapshotSchema,
      route,
      hasWarehouse(source),
      lineage,
      usage,
      columnLimit,
    ];
  }

  if ('folder' in source.from) return source.from.folder;

  const { aws } = source.from;

  return [aws.region, aws.endpoint, accountOfRoles(aws)];
}

function toWorkspaceConfig(
  name: string | undefined,
  keys: UnityCatalogKeys,
  context: SourceContext,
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
  remarkOnProfiling(keys, context);

  const source: WorkspaceConfig = {
    ...unityCommon(keys, context),
    id: name ?? joined('unity-catalog', new URL(workspace.origin).host, keys.platform_instance),
    type: 'unity-catalog',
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

  return keys.group_membership_only ? toMembershipOnly(source, keys, context) : source;
}

function withoutUnusableWarehouse(workspace: Workspace, { file, at }: SourceContext): Workspace {
  if (workspace.warehouseId === undefined || workspace.origin.startsWith('https:'))
    return workspace;

  file.warn(
    [...at, 'warehouse_id'],
    'is not used, since the SQL driver speaks only HTTPS. Everything is read over REST.',
  );

  return { ...workspace, warehouseId: undefined };
}

function refuseWhatNeedsWarehouse(keys: UnityCatalogKeys, { file, at }: SourceContext): void {
  const needs = {
    snapshot_schema: keys.snapshot_schema !== undefined,
    group_membership_table: keys.group_membership_table !== undefined,
    lineage_data_source: keys.lineage_data_source === 'SYSTEM_TABLES',
    usage_data_source: keys.usage_data_source === 'SYSTEM_TABLES',
  };

  for (const [key, isNeeded] of Object.entries(needs)) {
    if (isNeeded) {
      throw file.error(
        [...at, key],
        'needs a SQL warehouse. Set warehouse_id, or remove this key.',
      );
    }
  }
}

function toExportConfig(
  name: string | undefined,
  keys: ExportKeys,
  context: SourceContext,
): ExportConfig {
  const path = context.file.resolvePath(keys.path);
  const usual = defaultExportId(keys.platform_instance);
  const id = name ?? (context.takenIds.includes(usual) ? idOfFolder(path) : usual);

  return {
    ...unityCommon(keys, context),
    id,
    type: 'export',
    path,
    encoding: keys.encoding,
    memoryLimit: keys.memory_limit,
    glue: {
      ...glueCommon(keys, context),
      id: glueHalfOf(id),
      from: { folder: path, encoding: keys.encoding },
      sharesId: false,
    },
  };
}

function toGlueConfig(
  name: string | undefined,
  keys: GlueKeys,
  context: SourceContext,
): GlueConfig {
  const nested = Object.entries(keys.aws_config ?? {}).filter(([, value]) => value !== undefined);
  const aws = resolveAwsAccess(
    { ...keys, ...Object.fromEntries(nested) },
    context.file,
    context.at,
  );

  const account = keys.catalog_id ?? accountOfRoles(aws);

  return {
    ...glueCommon(keys, context),
    id: name ?? joined('glue', aws.region, account ?? aws.profile, keys.platform_instance),
    from: { aws },
    sharesId: name === undefined && account === undefined,
  };
}

function unityCommon(
  keys: UnityCatalogKeys | ExportKeys,
  context: SourceContext,
): Omit<UnityCommon, 'id'> {
  return {
    reads: toReadSettings(keys, context),
    pageSize: keys.page_size,
    remoteUrls: toRemoteUrls(keys),
    failSafeThreshold: thresholdOf(keys, context),
    retracts: retracts(keys, context),
    datahub: toDataHubSettings(keys, context.isRecipe),
  };
}

function glueCommon(
  keys: GlueKeys | ExportKeys,
  context: SourceContext,
): Pick<GlueConfig, 'type' | 'reads' | 'failSafeThreshold' | 'retracts' | 'datahub'> {
  return {
    type: 'glue',
    reads: toGlueSettings(keys, context.isRecipe),
    failSafeThreshold: thresholdOf(keys, context),
    retracts: retracts(keys, context),
    datahub: toDataHubSettings(keys, context.isRecipe),
  };
}

function thresholdOf(keys: SourceKeys['config'], { failSafeThreshold }: SourceContext): number {
  return (
    keys.fail_safe_threshold ?? keys.stateful_ingestion?.fail_safe_threshold ?? failSafeThreshold
  );
}

function retracts(
  { stateful_ingestion: state }: SourceKeys['config'],
  { isRecipe }: SourceContext,
): boolean {
  return (state?.enabled ?? !isRecipe) && (state?.remove_stale_metadata ?? true);
}

function joined(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(':');
}
