import type { ExitCode, Invocation } from '../invocation.js';
import type { Reading } from '../reading.js';

/**
 * Each makes a command's action, which calls the loaded function with the command's arguments and
 * options. Loading it only when it runs keeps `--help` and the reading commands quick.
 */
export interface Actions {
  /** A command that returns no exit code is complete. */
  perform<Args extends unknown[]>(
    load: () => Promise<(cli: Invocation, ...args: Args) => Promise<ExitCode> | Promise<void>>,
  ): (...args: Args) => Promise<void>;
  /** For a command that only reads the map. */
  read<Args extends unknown[]>(
    load: () => Promise<(reading: Reading, ...args: Args) => Promise<ExitCode> | Promise<void>>,
  ): (...args: Args) => Promise<void>;
}
