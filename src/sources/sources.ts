import type { Secrets } from '../credentials/secrets.js';
import { getOrCreate } from '../model/collections.js';
import type { ReadWatcher } from '../model/reads.js';
import type { RowComparison, RowComparisonRequest } from '../model/row-comparison.js';
import type { SourceReader } from './reader.js';
import { definitionOf } from './registry.js';
import type { OpenContext, SampleRequest, SampleRows, Source } from './source.js';
import { StagingFolders } from './staging-folders.js';

/** As much of a source as is needed for sample rows. It is plain data. */
export type SampleSource = Pick<Source, 'id' | 'type' | 'secrets' | 'sampling'>;

/** Opens a worker's sources. It outlives each connection, so that sign-ins are shared. */
export class Sources {
  readonly home: string;
  readonly staging: StagingFolders;
  readonly #secrets: Secrets;
  readonly #shared = new Map<string, unknown>();

  constructor(home: string, secrets: Secrets) {
    this.home = home;
    this.staging = new StagingFolders(home);
    this.#secrets = secrets;
  }

  /**
   * Runs `use` with a connection of its own, and closes it whatever happens. A run gives the epoch
   * of its lease, so that files are staged once for all of its steps.
   */
  with<Result>(
    source: Source,
    watcher: ReadWatcher,
    use: (reader: SourceReader) => Promise<Result>,
    epoch?: number,
  ): Promise<Result> {
    const openAndUse = async (stagingFolder?: string): Promise<Result> => {
      const reader = await source.open(this.#context(watcher, stagingFolder));

      try {
        return await use(reader);
      } finally {
        await reader.close?.();
      }
    };

    return source.files?.areStaged ? this.staging.use(epoch, openAndUse) : openAndUse();
  }

  async sample(
    source: SampleSource,
    table: SampleRequest['table'],
    columns: string[],
    watcher: ReadWatcher,
  ): Promise<SampleRows> {
    const context = this.#context(watcher);

    return definitionOf(source)?.readSample?.(source.sampling, { table, columns }, context) ?? [];
  }

  /** Undefined if the source cannot. */
  async compareRows(
    source: Source,
    request: RowComparisonRequest,
    watcher: ReadWatcher,
  ): Promise<RowComparison | undefined> {
    return source.compareRows?.(request, this.#context(watcher));
  }

  #context(watcher: ReadWatcher, stagingFolder = ''): OpenContext {
    return {
      secrets: this.#secrets,
      watcher,
      stagingFolder,
      shared: <Value>(key: string, create: () => Value) =>
        getOrCreate(this.#shared, key, create) as Value,
    };
  }
}
