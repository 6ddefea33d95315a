import pLimit from 'p-limit';
import type { RowComparison, RowComparisonRequest } from '../../model/row-comparison.js';
import type { SourceReader } from '../reader.js';
import type { OpenContext, SampleRequest, SampleRows } from '../source.js';
import { hasWarehouse, type WarehouseConfig, type WorkspaceConfig } from './config/settings.js';
import type { Workspace } from './config/workspace.js';
import { HiveMetastore } from './hive/metastore.js';
import { HiveStatements } from './hive/statements.js';
import { sourceName } from './map-names.js';
import {
  type MembershipSource,
  membershipOnlyReader,
  NO_MEMBERSHIP,
} from './membership/membership-source.js';
import { ScimClient } from './membership/scim-client.js';
import { scimMembership, scimNames } from './membership/scim-membership.js';
import { TableMembership } from './membership/table-membership.js';
import { type RequestThrottle, RestClient } from './rest/client.js';
import { compareRows } from './row-comparison/compare-rows.js';
import type { SystemTables } from './system-tables.js';
import type { ConnectionParts, WarehouseConnection } from './warehouse/connection.js';
import { readSampleRows } from './warehouse/sample-rows.js';
import { Tokens } from './warehouse/tokens.js';
import { WorkspaceReader } from './workspace-reader.js';

/** Opens a live workspace. The SQL driver is slow to load, so it is loaded only with a warehouse. */
export async function openWorkspace(
  source: WorkspaceConfig,
  context: OpenContext,
): Promise<SourceReader> {
  if (source.onlyMembership) return membershipOnlyReader(scimMembership(scimOf(source, context)));

  const parts = partsFor(source.id, source.workspace, context);

  return new WorkspaceReader(source, {
    client: restClientOf(source, context),
    tables: hasWarehouse(source)
      ? new (await import('./warehouse/warehouse-tables.js')).WarehouseTables(source, parts)
      : undefined,
    hive:
      source.hive !== 'off' && hasWarehouse(source)
        ? new HiveMetastore(new HiveStatements(await connect(source, context)), source)
        : undefined,
    membershipOf: (tables) => membershipOf(source, tables, context),
  });
}

export async function readSample(
  source: WarehouseConfig,
  { table, columns }: SampleRequest,
  context: OpenContext,
): Promise<SampleRows> {
  const connection = await connect(source, context);
  const name = sourceName(table, source.reads);

  return readSampleRows(connection, name, columns).finally(() => connection.close());
}

export async function compareTables(
  source: WarehouseConfig,
  request: RowComparisonRequest,
  context: OpenContext,
): Promise<RowComparison> {
  const connection = await connect(source, context);
  const client = restClientOf(source, context);

  return compareRows(request, { source, connection, client }).finally(() => connection.close());
}

function restClientOf({ id, workspace, rest }: WorkspaceConfig, context: OpenContext): RestClient {
  const concurrency = rest.rest_concurrency ?? Math.min(rest.lineage_max_workers ?? 10, 100);
  const traffic = context.shared<RequestThrottle>(`traffic to ${workspace.origin}`, () => ({
    limit: pLimit(concurrency),
    quietUntil: 0,
  }));

  return new RestClient(workspace, partsFor(id, workspace, context), traffic);
}

async function connect(
  source: WarehouseConfig,
  context: OpenContext,
): Promise<WarehouseConnection> {
  const { WarehouseConnection } = await import('./warehouse/connection.js');

  return new WarehouseConnection(source, partsFor(source.id, source.workspace, context));
}

function membershipOf(
  source: WorkspaceConfig,
  tables: SystemTables,
  context: OpenContext,
): MembershipSource {
  const { membership, snapshotSchema, pageSize } = source;

  if (membership?.from === 'scim') return scimMembership(scimOf(source, context));
  if (membership?.from === 'scim_names') return scimNames(scimOf(source, context));

  return membership === undefined && snapshotSchema === undefined
    ? NO_MEMBERSHIP
    : new TableMembership(tables, { pageSize, isNamed: membership !== undefined });
}

function scimOf({ id, membership, workspace }: WorkspaceConfig, context: OpenContext): ScimClient {
  const own = membership?.from === 'scim' ? membership.own : undefined;
  const parts = partsFor(own ? `${id} for SCIM` : id, own ?? workspace, context);

  return new ScimClient(own ?? workspace, parts);
}

/** All of a worker's connections with the same `signIn` share their tokens. */
function partsFor(
  signIn: string,
  workspace: Workspace,
  { secrets, watcher, shared }: OpenContext,
): ConnectionParts {
  return {
    tokens: shared(`tokens of ${signIn}`, () => new Tokens(workspace, secrets)),
    warehouses: shared('warehouses', () => new Map()),
    secrets,
    watcher,
  };
}
