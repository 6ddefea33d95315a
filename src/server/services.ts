import type { Environment } from '../config/environment.js';
import type { AppSettings } from '../config/schema.js';
import type { Secrets } from '../credentials/secrets.js';
import type { DuplicateSettings } from '../model/duplicates.js';
import type { WarehouseConfig } from '../sources/source-config.js';
import type { Store } from '../store/store.js';
import type { ListenOptions } from './listen.js';
import type { Snapshots } from './run-cache.js';
import type { RunWatch } from './run-watch.js';
import type { Scans } from './scans.js';

/** All that a web server is started with. It is plain data, so that it can be sent to a thread. */
export interface WebOptions extends ListenOptions {
  home: string;
  env: Environment;
  name: string | undefined;
  store: string | undefined;
  app: AppSettings;
  duplicates: DuplicateSettings;
  /** By command, what to add to one that the app advises, so that it can be pasted anywhere. */
  commandFlags: Record<string, string>;
  /** They hold credentials, and are given only if sample rows are switched on. */
  warehouses: WarehouseConfig[];
}

/** What the routes work with. */
export interface Services {
  options: WebOptions;
  store: Store;
  secrets: Secrets;
  snapshots: Snapshots;
  scans: Scans;
  runWatch: RunWatch;
}
