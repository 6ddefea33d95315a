import { isCommitted, listRuns } from '../engine/runs.js';
import { listScopes } from '../engine/scopes.js';
import { GroupIndex } from '../features/duplicates/group-index.js';
import { type ContentIndex, indexContents } from '../features/inventory/search/table-contents.js';
import { TableIndex } from '../features/inventory/search/table-index.js';
import type { LatestRun } from '../features/runs/overview-report.js';
import { type ScanSummary, summariseScan } from '../features/runs/scan-report.js';
import type { Db } from '../store/schema.js';

/** The last committed run, with indexes that are built when they are first wanted. */
export interface CachedRun extends LatestRun {
  tables(): Promise<TableIndex>;
  /** Takes some seconds for a large estate. Undefined if a newer run has interrupted it. */
  contents(): Promise<ContentIndex | undefined>;
  scanSummary(): Promise<ScanSummary>;
  /**
   * Caches a value under a name, which is safe because a committed run never changes. Only the
   * variant that was last asked for is kept, so that large values cannot pile up.
   */
  remember<Value>(name: string, make: () => Promise<Value>, variant?: string): Promise<Value>;
}

interface InventoryIndexes extends Pick<CachedRun, 'tables' | 'contents'> {
  run: number;
  stop: AbortController;
}

const MOST_REMEMBERED = 200;

/** Follows the store from one committed run to the next. */
export class RunCache {
  readonly #db: Db;
  #current: CachedRun | undefined;
  #inventory: InventoryIndexes | undefined;

  constructor(db: Db) {
    this.#db = db;
  }

  async current(): Promise<CachedRun> {
    const committed = (await listRuns(this.#db)).filter(isCommitted);
    const [run] = committed;

    // Two requests can read the runs on either side of a commit, and the later run must stay.
    if (this.#current && this.#current.view.run >= (run?.id ?? 0)) return this.#current;

    const view = { db: this.#db, run: run?.id ?? 0 };
    const scopes = once(() => listScopes(view));

    // A detection leaves the tables as they were.
    const inventoryRun = committed.find(({ plan }) => !plan.onlyDetects)?.id ?? view.run;
    if (this.#inventory?.run !== inventoryRun) this.#inventory = this.#indexInventory(inventoryRun);

    const { tables, contents } = this.#inventory;

    this.#current = {
      view,
      run,
      scopes,
      tables,
      contents,
      groups: once(() => GroupIndex.build(view)),
      scanSummary: once(async () => summariseScan(await tables(), await scopes(), run?.counts)),
      remember: memory(),
    };

    return this.#current;
  }

  /** Builds the indexes ahead of the first request. If one fails, that request tries it again. */
  warm(): void {
    const build = async (): Promise<void> => {
      const latest = await this.current();

      await latest.groups();
      await latest.tables();
      await latest.contents();
    };

    build().catch(() => {});
  }

  close(): void {
    this.#inventory?.stop.abort();
  }

  #indexInventory(run: number): InventoryIndexes {
    const view = { db: this.#db, run };
    const stop = new AbortController();

    this.close();

    return {
      run,
      stop,
      tables: once(() => TableIndex.build(view)),
      contents: once(() => indexContents(view, stop.signal)),
    };
  }
}

/** A failure is not cached, so a store that was briefly unreachable is asked again. */
function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;

  return () => {
    made ??= make().catch((error) => {
      made = undefined;

      throw error;
    });

    return made;
  };
}

function memory(): CachedRun['remember'] {
  const entries = new Map<string, { variant?: string; get(): Promise<unknown> }>();

  return <Value>(name: string, make: () => Promise<Value>, variant?: string) => {
    if (entries.size >= MOST_REMEMBERED) entries.clear();
    if (!entries.has(name) || entries.get(name)?.variant !== variant)
      entries.set(name, { variant, get: once(make) });

    return entries.get(name)?.get() as Promise<Value>;
  };
}
