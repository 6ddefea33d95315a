import pLimit from 'p-limit';
import type { Secrets } from '../../credentials/secrets.js';
import { remembered } from '../../model/collections.js';
import { withoutInstance } from '../../model/names.js';
import type { ReadWatcher } from '../../model/reads.js';
import type { SourceReader } from '../../model/source.js';
import type { SampleRequest, SampleRows } from '../source.js';
import { hasWarehouse, type WarehouseConfig, type WorkspaceConfig } from './config/settings.js';
import type { Workspace } from './config/workspace.js';
import { HiveMetastore } from './hive/metastore.js';
import { HiveStatements } from './hive/statements.js';
import {
  type MembershipSource,
  membershipOnlyReader,
  NO_MEMBERSHIP,
} from './membership/membership-source.js';
import { ScimClient } from './membership/scim-client.js';
import { ScimMembership } from './membership/scim-membership.js';
import { ScimNames } from './membership/scim-names.js';
import { TableMembership } from './membership/table-membership.js';
import { RestClient, type Traffic } from './rest/client.js';
import type { SystemTables } from './system-tables.js';
import type { ConnectionParts, WarehouseConnection } from './warehouse/connection.js';
import { readSampleRows } from './warehouse/sample-rows.js';
import { Tokens } from './warehouse/tokens.js';
import type { WarehouseState } from './warehouse/warehouse-state.js';
import { WorkspaceReader } from './workspace-reader.js';

/** Opens a worker's live workspaces. Its connections share their sign-ins and their limits. */
export class Workspaces {
  readonly #secrets: Secrets;
  readonly #tokens = new Map<Workspace, Tokens>();
  readonly #traffic = new Map<string, Traffic>();
  readonly #warehouses = new Map<string, WarehouseState>();

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  async open(source: WorkspaceConfig, watcher: ReadWatcher): Promise<SourceReader> {
    if (source.onlyMembership) return membershipOnlyReader(this.#scimOf(source, watcher));

    return new WorkspaceReader(source, {
      client: this.#clientOf(source, watcher),
      tables: hasWarehouse(source) ? await this.#tablesOf(source, watcher) : undefined,
      hive:
        source.hive !== 'off' && hasWarehouse(source)
          ? new HiveMetastore(new HiveStatements(await this.#connect(source, watcher)), source)
          : undefined,
      membershipOf: (tables) => this.#membershipOf(source, tables, watcher),
    });
  }

  async readSample(
    source: WarehouseConfig,
    { table, columns }: SampleRequest,
    watcher: ReadWatcher,
  ): Promise<SampleRows> {
    const connection = await this.#connect(source, watcher);
    const catalog = withoutInstance(table.catalog, source.reads.filters.instance);

    try {
      return await readSampleRows(connection, { ...table, catalog }, columns);
    } finally {
      await connection.close();
    }
  }

  /** The driver is slow to load, and a source with no warehouse never needs it. */
  async #connect(source: WarehouseConfig, watcher: ReadWatcher): Promise<WarehouseConnection> {
    const { WarehouseConnection } = await import('./warehouse/connection.js');

    return new WarehouseConnection(source, this.#partsFor(source.workspace, watcher));
  }

  async #tablesOf(source: WarehouseConfig, watcher: ReadWatcher): Promise<SystemTables> {
    const { WarehouseTables } = await import('./warehouse/warehouse-tables.js');

    return new WarehouseTables(source, this.#partsFor(source.workspace, watcher));
  }

  #clientOf({ workspace, rest }: WorkspaceConfig, watcher: ReadWatcher): RestClient {
    const traffic = remembered(this.#traffic, workspace.origin, () => ({
      limit: pLimit(rest.concurrency),
      quietUntil: 0,
    }));

    return new RestClient(workspace, this.#partsFor(workspace, watcher), traffic);
  }

  #membershipOf(
    source: WorkspaceConfig,
    tables: SystemTables,
    watcher: ReadWatcher,
  ): MembershipSource {
    const { membership, snapshotSchema, pageSize, workspace } = source;

    if (membership?.from === 'scim') return this.#scimOf(source, watcher);

    if (membership?.from === 'scim_names')
      return new ScimNames(new ScimClient(workspace, this.#partsFor(workspace, watcher)));

    return membership === undefined && snapshotSchema === undefined
      ? NO_MEMBERSHIP
      : new TableMembership(tables, { pageSize, isNamed: membership !== undefined });
  }

  #scimOf({ membership, workspace }: WorkspaceConfig, watcher: ReadWatcher): MembershipSource {
    const signIn = (membership?.from === 'scim' && membership.own) || workspace;

    return new ScimMembership(new ScimClient(signIn, this.#partsFor(signIn, watcher)));
  }

  #partsFor(workspace: Workspace, watcher: ReadWatcher): ConnectionParts {
    const tokens = remembered(this.#tokens, workspace, () => new Tokens(workspace, this.#secrets));

    return { tokens, secrets: this.#secrets, watcher, warehouses: this.#warehouses };
  }
}
