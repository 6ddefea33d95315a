import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { refusal } from './refusal.js';

const FOLDER = join(dirname(createRequire(import.meta.url).resolve('#package')), 'dist', 'web');

/** A plain file name, so that no request can climb out of the folder. */
const FILE = '{[\\w-][\\w.-]*\\.[a-z0-9]+}';

/** The built web app. It does its own routing, so every path that is not a file gets index.html. */
export function pageRoutes(): Hono {
  return new Hono()
    .get(`/assets/:file${FILE}`, ({ req }) =>
      send(join('assets', req.param('file')), 'private, max-age=31536000, immutable'),
    )
    .get('/assets/*', () => Promise.reject(refusal(404, 'There is no such file.')))
    .get(`/:file${FILE}`, ({ req }) => send(req.param('file'), 'no-cache'))
    .get('*', () => send('index.html', 'no-cache'));
}

async function send(path: string, caching: string): Promise<Response> {
  const content = await readFile(join(FOLDER, path)).catch(() => {
    throw refusal(
      404,
      path === 'index.html'
        ? 'The web app is not built. Run `npm run build`.'
        : 'There is no such file.',
    );
  });

  return new Response(content, {
    headers: {
      'content-type': getMimeType(path) ?? 'application/octet-stream',
      'cache-control': caching,
    },
  });
}
