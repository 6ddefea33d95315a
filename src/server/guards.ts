import type { Context, MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import type { Environment } from '../config/environment.js';
import type { AppSettings } from '../config/top-level-keys.js';
import { LakemapError } from '../model/errors.js';
import { refusal } from './refusal.js';

const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i;
const READING_METHODS = ['GET', 'HEAD'];
const READING_POSTS = ['/api/catalog/cache-load', '/mcp'];

export function isInDatabricksApps(env: Environment): boolean {
  return Boolean(env.DATABRICKS_APP_PORT);
}

/** Listening on any address but loopback needs an access token, or Databricks Apps' proxy. */
export function requireTokenOnNetwork(host: string, env: Environment): void {
  if (env.LAKEMAP_ACCESS_TOKEN || LOOPBACK_HOST.test(host) || isInDatabricksApps(env)) return;

  throw new LakemapError(
    'usage',
    `Listening on ${host} would show the estate to the network. Set LAKEMAP_ACCESS_TOKEN, which visitors then give as their password.`,
  );
}

export function guard(host: string, settings: AppSettings, env: Environment): MiddlewareHandler {
  requireTokenOnNetwork(host, env);

  const token = env.LAKEMAP_ACCESS_TOKEN;
  const allowed = new Set(settings.allowed_hosts.map((name) => name.toLowerCase()));
  const takesAnyHost = allowed.size === 0 && !LOOPBACK_HOST.test(host);

  return async (context, next) => {
    const { hostname } = new URL(context.req.url);
    const isWrite = !READING_METHODS.includes(context.req.method);

    // A web page can point a name of its own at 127.0.0.1, but its requests then carry that name.
    if (!takesAnyHost && !LOOPBACK_HOST.test(hostname) && !allowed.has(hostname)) {
      throw refusal(403, `${hostname} is not a name of this server. Add it to app.allowed_hosts.`);
    }

    if (token && !(await offersToken(context, token))) {
      context.header('www-authenticate', 'Basic realm="lakemap"');

      throw refusal(401, 'Give the access token as the password, or as a bearer token.');
    }

    // Another site may link to a page, but even its reads of the API can cost a warehouse query.
    if ((isWrite || context.req.path.startsWith('/api/')) && isCrossSite(context, allowed)) {
      throw refusal(403, 'Requests from other sites are refused.');
    }

    if (isWrite && settings.read_only && !READING_POSTS.includes(context.req.path)) {
      throw refusal(
        403,
        'This server is read-only. Use the command line, or turn off app.read_only.',
      );
    }

    await next();
  };
}

/** Some clients send a letter such as é in UTF-8, and others in Latin-1. */
async function offersToken(context: Context, token: string): Promise<boolean> {
  const [, scheme = '', value = ''] =
    /^(\w+) +(.+)$/.exec(context.req.header('authorization') ?? '') ?? [];

  const offered =
    scheme.toLowerCase() === 'basic'
      ? Buffer.from(value, 'base64')
          .toString('latin1')
          .replace(/^[^:]*:/, '')
      : value;

  return (
    (await timingSafeEqual(offered, token)) ||
    timingSafeEqual(offered, Buffer.from(token).toString('latin1'))
  );
}

/** A program sends neither header. A browser sends the first only over HTTPS or to loopback. */
function isCrossSite({ req }: Context, allowed: ReadonlySet<string>): boolean {
  const site = req.header('sec-fetch-site');
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';

  const origin = req.header('origin');
  if (origin === undefined) return false;
  if (!URL.canParse(origin)) return true;

  const { host, hostname } = new URL(origin);

  return host !== new URL(req.url).host && !allowed.has(hostname);
}
