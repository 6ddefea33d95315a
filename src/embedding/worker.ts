import { loadConfig } from '../config/config.js';
import { ConfigFile } from '../config/config-file.js';
import type { Environment } from '../config/environment.js';
import { homeFolder } from '../config/home.js';
import type { Lock } from '../files/file-locks.js';
import { createLogger } from '../monitoring/logger.js';
import { Sources } from '../sources/sources.js';
import { openStore } from '../store/store.js';
import { keepUiOff, needsUiOff } from '../temporal/embedded.js';
import { sharedQueue } from '../temporal/queues.js';
import { connectTemporal, type TemporalService } from '../temporal/service.js';
import { startWorker } from '../temporal/worker.js';
import type { LakemapConfig } from './config.js';

export interface WorkerOptions {
  /** The config, or the path of its file. */
  config: LakemapConfig | string;
  /** As `--home`. */
  home?: string;
  /** In place of `process.env`. */
  env?: Environment;
  /** Takes the log, one JSON object a line. By default it goes to stderr. */
  log?: { write(line: string): unknown };
}

export interface LakemapWorker {
  readonly taskQueue: string;
  /** Resolves after `stop`, or rejects if the worker fails. Either way it has let go of everything. */
  readonly finished: Promise<void>;
  /** Lets the work in hand reach a checkpoint, and disconnects. */
  stop(): Promise<void>;
}

/** Starts a long-running worker in this process, as `lakemap worker` does in its own. */
export async function createWorker(options: WorkerOptions): Promise<LakemapWorker> {
  const { config: given, env = process.env } = options;
  const home = homeFolder(options.home, env);
  const config = loadConfig(
    typeof given === 'string' ? ConfigFile.read(given, env) : ConfigFile.of(given, env),
  );

  const log = createLogger(options.log ?? process.stderr, config.secrets, env);
  for (const warning of config.warnings) log.warn(warning);

  const taskQueue = sharedQueue(config.name);
  const store = await openStore({
    home,
    url: config.store,
    announce: (message) => log.info(message),
  });
  let temporal: TemporalService | undefined;
  let uiOff: Lock | undefined;

  const release = async (): Promise<void> => {
    await store
      .close()
      .finally(() => temporal?.close())
      .finally(() => uiOff?.release());
  };

  try {
    uiOff = needsUiOff(config.app, env) ? await keepUiOff(home) : undefined;
    temporal = await connectTemporal({ home, env, announce: (message) => log.info(message) });

    const context = { config, store, sources: new Sources(home, config.secrets) };
    const running = await startWorker(temporal, context, taskQueue, log);

    const finished = running.finished.finally(release);
    finished.catch((error) => log.error({ err: error }, 'The worker has failed'));

    return { taskQueue, finished, stop: () => running.stop().finally(() => finished) };
  } catch (error) {
    await release();

    throw error;
  }
}
