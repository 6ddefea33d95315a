import { isCommitted, listRuns, type Run } from '../engine/runs.js';
import { listScopes } from '../engine/scopes.js';
import { GroupIndex } from '../features/duplicates/group-index.js';
import { ColumnIndex } from '../features/inventory/search/column-index.js';
import { TableIndex } from '../features/inventory/search/table-index.js';
import { remembered } from '../model/collections.js';
import type { Scope } from '../model/run.js';
import type { Db, View } from '../store/schema.js';

/** The last committed run, with indexes that are made when they are first wanted. */
export interface Snapshot {
  view: View;
  /** Undefined in an empty store. */
  run: Run | undefined;
  scopes(): Promise<Scope[]>;
  tables(): Promise<TableIndex>;
  /** Takes some seconds for a large estate. */
  columns(): Promise<ColumnIndex | undefined>;
  groups(): Promise<GroupIndex>;
  /** A committed run never changes, so whatever is worked out from it can be kept with it. */
  remember<Value>(name: string, make: () => Promise<Value>): Promise<Value>;
  /** The same for what is large and has variants. Only the variant last asked for is kept. */
  rememberLast<Value>(name: string, variant: string, make: () => Promise<Value>): Promise<Value>;
}

interface Inventory extends Pick<Snapshot, 'tables' | 'columns'> {
  run: number;
  stop: AbortController;
}

const MOST_REMEMBERED = 200;

/** Follows the store from one committed run to the next. */
export class Snapshots {
  readonly #db: Db;
  #current: Snapshot | undefined;
  #inventory: Inventory | undefined;

  constructor(db: Db) {
    this.#db = db;
  }

  async current(): Promise<Snapshot> {
    const committed = (await listRuns(this.#db)).filter(isCommitted);
    const [run] = committed;

    // Two requests can read the runs on either side of a commit, and the later run must stay.
    if (this.#current && this.#current.view.run >= (run?.id ?? 0)) return this.#current;

    const view = { db: this.#db, run: run?.id ?? 0 };
    const remember = memory();

    // A detection leaves the tables as they were.
    const inventoryRun = committed.find(({ plan }) => !plan.onlyDetects)?.id ?? view.run;
    if (this.#inventory?.run !== inventoryRun) this.#inventory = this.#indexInventory(inventoryRun);

    this.#current = {
      view,
      run,
      remember,
      rememberLast: memoryOfLast(),
      tables: this.#inventory.tables,
      columns: this.#inventory.columns,
      scopes: once(() => listScopes(view)),
      groups: once(() => GroupIndex.build(view)),
    };

    return this.#current;
  }

  /** Makes the indexes ahead of the first request. One that fails is tried again by that request. */
  warm(): void {
    const build = async (): Promise<void> => {
      const snapshot = await this.current();

      await snapshot.groups();
      await snapshot.tables();
      await snapshot.columns();
    };

    build().catch(() => {});
  }

  close(): void {
    this.#inventory?.stop.abort();
  }

  #indexInventory(run: number): Inventory {
    const view = { db: this.#db, run };
    const stop = new AbortController();

    this.close();

    return {
      run,
      stop,
      tables: once(() => TableIndex.build(view)),
      columns: once(() => ColumnIndex.build(view, stop.signal)),
    };
  }
}

/** A failure is not kept, so that a store that was away for a moment is asked again. */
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

function memory(): Snapshot['remember'] {
  const makers = new Map<string, () => Promise<unknown>>();

  return <Value>(name: string, make: () => Promise<Value>) => {
    if (makers.size >= MOST_REMEMBERED) makers.clear();

    return remembered(makers, name, () => once(make))() as Promise<Value>;
  };
}

function memoryOfLast(): Snapshot['rememberLast'] {
  const latest = new Map<string, { variant: string; get(): Promise<unknown> }>();

  return <Value>(name: string, variant: string, make: () => Promise<Value>) => {
    if (latest.get(name)?.variant !== variant) latest.set(name, { variant, get: once(make) });

    return latest.get(name)?.get() as Promise<Value>;
  };
}
