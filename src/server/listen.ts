import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { USUAL_APP_PORT } from '../config/top-level-keys.js';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';

export interface ListenOptions {
  host: string;
  /** 0 means any free port. The default is the usual port, or any other if that is taken. */
  port?: number;
}

export interface Listener {
  url: string;
  close(): Promise<void>;
}

export async function listen(app: Hono, { host, port }: ListenOptions): Promise<Listener> {
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const bind = (to: number): Promise<unknown> => once(server.listen(to, host), 'listening');

  try {
    await bind(port ?? USUAL_APP_PORT).catch((error) => {
      if (port !== undefined || codeOf(error) !== 'EADDRINUSE') throw error;

      return bind(0);
    });
  } catch (error) {
    throw new LakemapError(
      'usage',
      `Cannot listen on ${host}:${port ?? USUAL_APP_PORT} (${codeOf(error) ?? messageOf(error)}). Choose another --port or --host.`,
    );
  }

  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,

    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();

      await closed;
    },
  };
}
