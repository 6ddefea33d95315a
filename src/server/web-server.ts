import { createMcpHandler } from '@modelcontextprotocol/server';
import { RunCache } from '../cache/run-cache.js';
import { ambientSecrets } from '../config/config.js';
import { createMcpServer } from '../mcp/mcp-server.js';
import { createLogger } from '../monitoring/logger.js';
import { Sources } from '../sources/sources.js';
import { openStore } from '../store/store.js';
import { createApp } from './app.js';
import { type Listener, listen } from './listen.js';
import { RunWatch } from './run-watch.js';
import { Scans } from './scans.js';
import { Verifications } from './verifications.js';
import type { WebOptions } from './web-options.js';

/** The web app and its API. It needs only the store: Temporal is reached when a scan is asked for. */
export async function startWebServer(
  options: WebOptions,
  logTo: NodeJS.WritableStream,
  isHealthy: () => boolean = () => true,
): Promise<Listener> {
  const secrets = ambientSecrets(options.store, options.env);
  for (const secret of options.warehouses.flatMap((source) => source.secrets)) secrets.add(secret);

  const store = await openStore({
    home: options.home,
    url: options.store,
    announce: (message) => logTo.write(`${message}\n`),
  });
  const cache = new RunCache(store.db);
  const scans = new Scans(store, options);
  const verifications = new Verifications(store, options);
  const runWatch = new RunWatch(options);
  const sources = new Sources(options.home, secrets);
  const mcp = createMcpHandler(() => createMcpServer({ cache, options, secrets }));

  const release = async (): Promise<void> => {
    await mcp.close();
    cache.close();
    scans.close();
    verifications.close();

    return store.close();
  };

  try {
    const log = createLogger(logTo, secrets, options.env);
    const listener = await listen(
      createApp(
        { options, store, secrets, cache, scans, verifications, runWatch, sources, mcp },
        log,
        isHealthy,
      ),
      options,
    );

    cache.warm();

    return { url: listener.url, close: () => listener.close().finally(release) };
  } catch (error) {
    await release();

    throw error;
  }
}
