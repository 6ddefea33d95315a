import type { Secrets } from '../credentials/secrets.js';
import type { Sources } from '../sources/sources.js';
import type { Store } from '../store/store.js';
import type { RunCache } from './run-cache.js';
import type { RunWatch } from './run-watch.js';
import type { Scans } from './scans.js';
import type { WebOptions } from './web-options.js';

/** What the routes work with. */
export interface Services {
  options: WebOptions;
  store: Store;
  secrets: Secrets;
  cache: RunCache;
  scans: Scans;
  runWatch: RunWatch;
  sources: Sources;
}
