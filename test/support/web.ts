import { request } from 'node:http';
import { webOptions } from '../../src/cli/web-options.js';
import { startWebServer } from '../../src/server/web-server.js';
import { onFinished } from './lifetime.js';

/** A project's web server, in this process, for one test. It always listens on loopback. */
export async function serveWeb(project, { isHealthy, ...flags } = {}) {
  const log = [];
  const cli = { home: project.home, env: project.env, options: { config: project.configFile } };
  const options = webOptions(cli, project.config(), { host: '127.0.0.1', port: 0, ...flags });

  const { url, close } = await startWebServer(
    options,
    { write: (line) => log.push(line) },
    isHealthy,
  );
  onFinished(close);

  const send = (method, path, { body, headers } = {}) =>
    new Promise((resolve, reject) => {
      // Unlike `fetch`, this lets a test set Host and Origin.
      const outgoing = request(`${url}${path}`, { method, headers }, async (reply) => {
        const text = Buffer.concat(await reply.toArray()).toString();
        const isJson = reply.headers['content-type']?.includes('json');

        resolve({
          status: reply.statusCode,
          headers: reply.headers,
          text,
          body: isJson ? JSON.parse(text) : undefined,
        });
      });

      outgoing.on('error', reject).end(typeof body === 'object' ? JSON.stringify(body) : body);
    });

  const get = async (path) => {
    const { status, text, body } = await send('GET', `/api${path}`);
    if (status !== 200) throw new Error(`GET ${path} gave ${status}: ${text}`);

    return body;
  };

  return { url, log, send, get, post: (path, body) => send('POST', `/api${path}`, { body }) };
}
