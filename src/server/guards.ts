import type { MiddlewareHandler } from 'hono';
import { basicAuth } from 'hono/basic-auth';
import { timingSafeEqual } from 'hono/utils/buffer';
import type { Environment } from '../config/environment.js';
import { LakemapError } from '../model/errors.js';

const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i;

/** On loopback anyone on the machine may look. Anywhere else it takes a token. */
export function accessGuard(host: string, env: Environment): MiddlewareHandler {
  const token = env.LAKEMAP_ACCESS_TOKEN;

  if (token)
    return basicAuth({
      realm: 'lakemap',
      verifyUser: (_, password) => timingSafeEqual(password, token),
    });
  if (LOOPBACK_HOST.test(host)) return refuseOtherHosts;

  throw new LakemapError(
    'usage',
    `Listening on ${host} would show the estate to the network. Set LAKEMAP_ACCESS_TOKEN, which visitors then give as their password.`,
  );
}

/** A web page can point a name of its own at 127.0.0.1, but its requests then carry that name. */
const refuseOtherHosts: MiddlewareHandler = async (context, next) =>
  LOOPBACK_HOST.test(new URL(context.req.url).hostname)
    ? next()
    : context.text('Use a loopback address.\n', 403);
