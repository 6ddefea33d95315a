import type { Config } from '../config/config.js';
import type { Sources } from '../sources/sources.js';
import type { Store } from '../store/store.js';

/** What a worker brings to every step of a run. */
export interface WorkerContext {
  config: Config;
  store: Store;
  sources: Sources;
}
