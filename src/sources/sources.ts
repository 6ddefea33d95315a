import type { Secrets } from '../credentials/secrets.js';
import { backtick, isHiveCatalog, type TableName, withoutInstance } from '../model/names.js';
import type { Probe, ReadWatcher, SourceReader } from '../model/source.js';
import { grantOnHive } from './databricks/hive/cures.js';
import { TableMembership } from './databricks/membership/table-membership.js';
import { DatabricksReader } from './databricks/system-table-reader.js';
import { readSampleRows } from './databricks/warehouse/sample-rows.js';
import { Workspaces } from './databricks/workspaces.js';
import { SavedListings } from './export/glue/saved-listings.js';
import { StagingFolders } from './export/staging-folders.js';
import { SavedLists } from './export/unity/saved-lists.js';
import type { AwsSession } from './glue/aws/session.js';
import { GlueReader } from './glue/reader.js';
import type { ExportConfig, GlueConfig, SourceConfig, WarehouseConfig } from './source-config.js';

/**
 * Opens a worker's sources. It outlives each connection, so that sign-ins are shared. The engines
 * are slow to load and most configs need only one, so each is imported when it is first used.
 */
export class Sources {
  readonly home: string;
  readonly staging: StagingFolders;
  readonly #secrets: Secrets;
  readonly #workspaces: Workspaces;
  readonly #sessions = new Map<string, AwsSession>();

  constructor(home: string, secrets: Secrets) {
    this.home = home;
    this.staging = new StagingFolders(home);
    this.#secrets = secrets;
    this.#workspaces = new Workspaces(secrets);
  }

  /**
   * Runs `use` with a connection of its own, and closes it whatever happens. A run gives the epoch
   * of its lease, so that an export is staged once for all of its steps.
   */
  async with<Result>(
    source: SourceConfig,
    watcher: ReadWatcher,
    use: (reader: SourceReader) => Promise<Result>,
    epoch?: number,
  ): Promise<Result> {
    const useAndClose = async (reader: SourceReader): Promise<Result> => {
      try {
        return await use(reader);
      } finally {
        await reader.close();
      }
    };

    switch (source.type) {
      case 'export':
        return this.staging.use(epoch, async (folder) =>
          useAndClose(await this.#openExport(source, folder, watcher)),
        );
      case 'unity-catalog':
        return useAndClose(await this.#workspaces.open(source, watcher));
      case 'glue':
        return useAndClose(await this.#openGlue(source, watcher));
    }
  }

  /** The only read of a table's own data. */
  async sample(
    source: WarehouseConfig,
    table: TableName,
    columns: string[],
    watcher: ReadWatcher,
  ): Promise<(string | null)[][]> {
    const connection = await this.#workspaces.connect(source, watcher);
    const catalog = withoutInstance(table.catalog, source.reads.filters.instance);

    try {
      return await readSampleRows(connection, { ...table, catalog }, columns);
    } finally {
      await connection.close();
    }
  }

  async #openExport(
    source: ExportConfig,
    staging: string,
    watcher: ReadWatcher,
  ): Promise<SourceReader> {
    const { ExportTables } = await import('./export/unity/export-tables.js');

    const tables = new ExportTables(source, staging, watcher);
    const membership = new TableMembership(tables, { pageSize: source.pageSize, isNamed: false });

    return new DatabricksReader(tables, new SavedLists(source.path), membership, source);
  }

  async #openGlue(source: GlueConfig, watcher: ReadWatcher): Promise<SourceReader> {
    if ('folder' in source.from) {
      return new GlueReader(source, new SavedListings(source.from.folder, source.reads, watcher));
    }

    const { AwsSession } = await import('./glue/aws/session.js');
    const { AwsClients } = await import('./glue/aws/clients.js');
    const { AwsReader } = await import('./glue/aws/aws-reader.js');

    const session = this.#sessions.get(source.id) ?? new AwsSession(source.from.aws, this.#secrets);
    this.#sessions.set(source.id, session);

    return new AwsReader(source, new AwsClients(session, this.#secrets, watcher));
  }
}

/** What to do about a catalog that a source no longer shows, or shows only part of. */
export function cureForHiddenCatalog(source: SourceConfig, probe: Probe, catalog: string): string {
  const exportAgain = 'export it again, as someone who can see all of it';

  if (source.type === 'glue') {
    return 'aws' in source.from
      ? 'ask for glue:GetTables in IAM and DESCRIBE in Lake Formation'
      : exportAgain;
  }

  if (source.type === 'export') return exportAgain;
  if (isHiveCatalog(catalog)) {
    return `check that legacy access is on, and ask for ${grantOnHive(probe.principal)}`;
  }
  if (source.snapshotSchema) return 'refresh the snapshot as someone who can see all of it';

  const name = backtick(withoutInstance(catalog, source.reads.filters.instance));

  return `ask for GRANT BROWSE ON CATALOG ${name} TO ${backtick(probe.principal ?? '<principal>')}`;
}
