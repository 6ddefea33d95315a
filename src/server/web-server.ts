import { ambientSecrets } from '../config/config.js';
import { secretsOf } from '../config/config-secrets.js';
import { createLogger } from '../monitoring/logger.js';
import { openStore } from '../store/store.js';
import { createApp } from './app.js';
import { type Listener, listen } from './listen.js';
import { Snapshots } from './run-cache.js';
import { RunWatch } from './run-watch.js';
import { Scans } from './scans.js';
import type { WebOptions } from './services.js';

/** The web app and its API. It needs only the store: Temporal is reached when a scan is asked for. */
export async function startWebServer(
  options: WebOptions,
  logTo: NodeJS.WritableStream,
  isHealthy: () => boolean = () => true,
): Promise<Listener> {
  const secrets = ambientSecrets(options.store, options.env);
  for (const secret of options.warehouses.flatMap(secretsOf)) secrets.add(secret);

  const store = await openStore({ home: options.home, url: options.store });
  const snapshots = new Snapshots(store.db);
  const scans = new Scans(store, options);
  const runWatch = new RunWatch(options);

  const release = (): Promise<void> => {
    snapshots.close();
    scans.close();

    return store.close();
  };

  try {
    const log = createLogger(logTo, secrets, options.env);
    const listener = await listen(
      createApp({ options, store, secrets, snapshots, scans, runWatch }, log, isHealthy),
      options,
    );

    snapshots.warm();

    return { url: listener.url, close: () => listener.close().finally(release) };
  } catch (error) {
    await release();

    throw error;
  }
}
