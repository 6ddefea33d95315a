import type { Config } from '../config/config.js';
import type { WorkerContext } from '../engine/worker-context.js';
import { Sources } from '../sources/sources.js';
import { openStore } from '../store/store.js';
import type { EmbeddedOptions } from '../temporal/embedded.js';
import { connectTemporal, type TemporalService } from '../temporal/service.js';
import type { Invocation } from './invocation.js';

export interface CliSession {
  context: WorkerContext;
  temporal: TemporalService;
}

type ServerOptions = Pick<EmbeddedOptions, 'prefersUsualPorts' | 'wantsUi'>;

/** Runs a command with a connection to Temporal, and closes it however the command ends. */
export async function withTemporal<Result>(
  cli: Invocation,
  use: (temporal: TemporalService) => Promise<Result>,
  options: ServerOptions = {},
): Promise<Result> {
  const temporal = await connectTemporal({
    home: cli.home,
    env: cli.env,
    ...options,
    announce: (message) => cli.remark(message),
  });

  try {
    return await use(temporal);
  } finally {
    await temporal.close();
  }
}

/** Runs a command with both the store and Temporal open. */
export async function withSession<Result>(
  cli: Invocation,
  config: Config,
  use: (session: CliSession) => Promise<Result>,
  options: ServerOptions = {},
): Promise<Result> {
  const store = await openStore(cli.storeAt(config.store));
  const context = { config, store, sources: new Sources(cli.home, config.secrets) };

  try {
    return await withTemporal(cli, (temporal) => use({ context, temporal }), options);
  } finally {
    await store.close();
  }
}
