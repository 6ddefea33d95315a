import type { Environment } from '../config/environment.js';

// This has a file of its own so that the package's types need neither Temporal's nor Node's.

export interface WorkerAddress {
  /** The `name` in the workers' config, if it has one. */
  name?: string;
  /** The workers' home folder, if they use the embedded Temporal. */
  home?: string;
  /** Used instead of `process.env`. */
  env?: Environment;
}
