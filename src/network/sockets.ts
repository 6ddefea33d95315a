import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { type ConnectionOptions, connect as connectTls, type SecureContext } from 'node:tls';
import { codeOf, messageOf } from '../model/errors.js';
import { isCertificateFault, ProxyError } from './failures.js';
import { bare, type RequestTarget } from './routes.js';
import { basicLoginOf, type ProxySetting, parseProxyAddress } from './settings.js';

/** A firewall that drops packets would otherwise hold each attempt for minutes. */
const CONNECT_TIMEOUT_MS = 20_000;

/** Shorter than the AWS SDK's own limit, which would hide that the proxy is at fault. */
const PROXY_TIMEOUT_MS = 8000;

export function openSocket(host: string, port: number, ms = CONNECT_TIMEOUT_MS): Promise<Socket> {
  return whenReady(connect({ host, port, noDelay: true }), 'connect', ms);
}

export function startTls(
  socket: Socket,
  host: string,
  options: ConnectionOptions,
): Promise<Socket> {
  const servername = isIP(host) ? undefined : host;
  const secured = connectTls({ ...options, socket, host, servername });

  return whenReady(secured, 'secureConnect', CONNECT_TIMEOUT_MS);
}

export async function openProxySocket(
  proxy: ProxySetting,
  secureContext: SecureContext,
): Promise<Socket> {
  const url = addressOf(proxy);
  const host = bare(url.hostname);
  const isSecure = url.protocol === 'https:';

  try {
    const port = Number(url.port || (isSecure ? 443 : 80));
    const socket = await openSocket(host, port, PROXY_TIMEOUT_MS);

    return isSecure ? await startTls(socket, host, { secureContext }) : socket;
  } catch (error) {
    const reason = codeOf(error) ?? messageOf(error);

    throw isCertificateFault(reason)
      ? new ProxyError(
          'PROXY_UNTRUSTED',
          `the certificate of ${nameOf(proxy)} is not trusted (${reason})`,
        )
      : new ProxyError('PROXY_UNREACHABLE', `${nameOf(proxy)} does not answer (${reason})`);
  }
}

/** A socket that the proxy has joined to the destination. Only the proxy looks its name up. */
export async function openTunnel(
  proxy: ProxySetting,
  { host, port }: RequestTarget,
  secureContext: SecureContext,
): Promise<Socket> {
  const socket = await openProxySocket(proxy, secureContext);
  const authority = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;

  const asking = request({
    method: 'CONNECT',
    path: authority,
    headers: { host: authority, connection: 'keep-alive', ...loginHeaders(proxy) },
    createConnection: () => socket,
  }).end();

  const signal = AbortSignal.timeout(CONNECT_TIMEOUT_MS);
  const status = await once(asking, 'connect', { signal }).then(
    ([reply]) => (reply as IncomingMessage).statusCode ?? 0,
    (error) => (signal.aborted ? 'ETIMEDOUT' : (codeOf(error) ?? messageOf(error))),
  );

  if (typeof status === 'number' && status >= 200 && status < 300) return socket;

  asking.on('error', () => {});
  socket.destroy();

  throw tunnelFailure(proxy, authority, status);
}

export function loginHeaders(proxy: ProxySetting): Record<string, string> {
  const url = parseProxyAddress(proxy.address);
  const login = url && basicLoginOf(url);

  return login === undefined ? {} : { 'proxy-authorization': `Basic ${login}` };
}

export function loginRefusal(proxy: ProxySetting): ProxyError {
  const what = 'proxy-authorization' in loginHeaders(proxy) ? 'refused the' : 'wants a';

  return new ProxyError('PROXY_LOGIN', `${nameOf(proxy)} ${what} user and password (HTTP 407)`);
}

function tunnelFailure(
  proxy: ProxySetting,
  authority: string,
  status: number | string,
): ProxyError {
  if (status === 407) return loginRefusal(proxy);

  if (typeof status === 'string') {
    return new ProxyError(
      'PROXY_UNREACHABLE',
      `${nameOf(proxy)} gave no answer to CONNECT (${status})`,
    );
  }

  return status >= 500 || status === 408 || status === 429
    ? new ProxyError(
        'PROXY_GATEWAY',
        `${nameOf(proxy)} could not connect to ${authority} (HTTP ${status})`,
      )
    : new ProxyError(
        'PROXY_REFUSED',
        `${nameOf(proxy)} refused to connect to ${authority} (HTTP ${status})`,
      );
}

function addressOf({ name, address }: ProxySetting): URL {
  const url = parseProxyAddress(address);
  if (url) return url;

  throw new ProxyError('PROXY_SETTING', `${name} is not the address of an HTTP or HTTPS proxy`);
}

function nameOf(proxy: ProxySetting): string {
  return `the proxy ${addressOf(proxy).host} in ${proxy.name}`;
}

async function whenReady(socket: Socket, event: string, timeoutMs: number): Promise<Socket> {
  const timer = setTimeout(() => {
    socket.destroy(Object.assign(new Error('The connection timed out.'), { code: 'ETIMEDOUT' }));
  }, timeoutMs);

  try {
    await once(socket, event);

    return socket;
  } catch (error) {
    socket.destroy();

    throw error;
  } finally {
    clearTimeout(timer);
  }
}
