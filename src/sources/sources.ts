import type { SourceConfig } from '../config/source-config.js';
import { backtick, withoutInstance } from '../model/names.js';
import type { Secrets } from '../model/secrets.js';
import type { Probe, ReadWatcher, SourceReader } from '../model/source.js';
import { fingerprintExport } from './databricks/export/folder.js';
import { DatabricksReader } from './databricks/reader.js';
import type { SystemTables } from './databricks/system-tables.js';
import { Tokens } from './databricks/warehouse/tokens.js';

/** Opens a worker's sources. It outlives each connection, so that sign-ins are shared. */
export class Sources {
  readonly #home: string;
  readonly #secrets: Secrets;
  readonly #tokens = new Map<string, Tokens>();

  constructor(home: string, secrets: Secrets) {
    this.#home = home;
    this.#secrets = secrets;
  }

  /** Runs `use` with a connection of its own, and closes it whatever happens. */
  async with<Result>(
    source: SourceConfig,
    watcher: ReadWatcher,
    use: (reader: SourceReader) => Promise<Result>,
  ): Promise<Result> {
    const reader = new DatabricksReader(await this.#systemTables(source, watcher), source);

    try {
      return await use(reader);
    } finally {
      await reader.close();
    }
  }

  /** Changes when a source is swapped for other data under the same config. */
  async fingerprint(source: SourceConfig): Promise<string | null> {
    return source.type === 'export' ? fingerprintExport(source.path) : null;
  }

  // Both engines are slow to load, and most configs need only one.
  async #systemTables(source: SourceConfig, watcher: ReadWatcher): Promise<SystemTables> {
    if (source.type === 'export') {
      const { ExportTables } = await import('./databricks/export/export-tables.js');

      return new ExportTables(source, this.#home, watcher);
    }

    const { WarehouseTables } = await import('./databricks/warehouse/warehouse-tables.js');
    const tokens = this.#tokens.get(source.id) ?? new Tokens(source.workspace, this.#secrets);
    this.#tokens.set(source.id, tokens);

    return new WarehouseTables(source, { tokens, secrets: this.#secrets, watcher });
  }
}

/** What to do about a catalog that a source no longer shows, or shows only part of. */
export function cureForHiddenCatalog(source: SourceConfig, probe: Probe, catalog: string): string {
  if (source.type === 'export') return 'export it again, as someone who can see all of it';
  if (source.snapshotSchema) return 'refresh the snapshot as someone who can see all of it';

  const name = backtick(withoutInstance(catalog, source.reads.filters.instance));

  return `ask for GRANT BROWSE ON CATALOG ${name} TO ${backtick(probe.principal ?? '<principal>')}`;
}
