import { once } from 'node:events';
import type { ClientRequest } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { type ConnectionOptions, connect as connectTls } from 'node:tls';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { codeOf, messageOf } from '../model/errors.js';
import { isCertificateFault, ProxyError } from './failures.js';
import { isRetryableStatus } from './http-statuses.js';
import { type Destination, destinationOf } from './routes.js';
import { basicAuthOf, type ProxySetting, parseProxyAddress } from './settings.js';

/** The signal is aborted when connecting has taken too long. */
export type SocketOptions = ConnectionOptions & { signal: AbortSignal };

export async function openSocket(
  { isSecure, host, port }: Destination,
  options: SocketOptions,
): Promise<Socket> {
  const socket = isSecure
    ? connectTls({ ...options, host, port, servername: isIP(host) ? undefined : host })
    : connect({ host, port, signal: options.signal });

  await once(socket, isSecure ? 'secureConnect' : 'connect').catch((error: unknown) => {
    throw options.signal.aborted
      ? Object.assign(new Error('The connection timed out.'), { code: 'ETIMEDOUT' })
      : error;
  });

  return socket.setNoDelay();
}

export function openProxySocket(proxy: ProxySetting, options: SocketOptions): Promise<Socket> {
  const { protocol, hostname, port } = urlOf(proxy);

  return openSocket(destinationOf({ host: hostname, port }, protocol === 'https:'), options).catch(
    (error: unknown) => Promise.reject(unreachable(proxy, error, options)),
  );
}

/** A plain socket that the proxy has joined to the destination. Only the proxy resolves its name. */
export async function openTunnel(
  proxy: ProxySetting,
  request: ClientRequest,
  { host, port }: Destination,
  options: SocketOptions,
): Promise<Socket> {
  // The library's debug log prints the address that it is given, so that holds no password.
  const agent = new HttpsProxyAgent(urlOf(proxy).origin, {
    ...options,
    keepAlive: true,
    headers: authHeaders(proxy),
  });

  const [[{ statusCode: status }], socket] = await Promise.all([
    once(agent, 'proxyConnect'),
    agent.connect(request, { host, port, secureEndpoint: false }),
  ]).catch((error: unknown) => Promise.reject(unreachable(proxy, error, options)));

  // The library would pass a refusal on as the service's reply, where a 403 means a refused token.
  if (status === 200) return socket;
  if (status === 407) throw loginRefused(proxy);

  const detail = `connect to ${isIP(host) === 6 ? `[${host}]` : host}:${port} (HTTP ${status})`;

  throw isRetryableStatus(status)
    ? new ProxyError('PROXY_GATEWAY', `${nameOf(proxy)} could not ${detail}`)
    : new ProxyError('PROXY_REFUSED', `${nameOf(proxy)} refused to ${detail}`);
}

/** Proxies seldom allow a tunnel to a plain HTTP port, so such a request is sent to the proxy itself. */
export function forwardThrough(proxy: ProxySetting, request: ClientRequest): void {
  request.path = `http://${request.getHeader('host')}${request.path}`;
  for (const header of Object.entries(authHeaders(proxy))) request.setHeader(...header);

  // This listener runs first, so the caller gets the error before it sees the response.
  request.prependOnceListener('response', (response) => {
    if (response.statusCode === 407) request.emit('error', loginRefused(proxy));
  });
}

function authHeaders(proxy: ProxySetting): Record<string, string> {
  const url = parseProxyAddress(proxy.address);
  const login = url && basicAuthOf(url);

  return login === undefined ? {} : { 'proxy-authorization': `Basic ${login}` };
}

function loginRefused(proxy: ProxySetting): ProxyError {
  const what = 'proxy-authorization' in authHeaders(proxy) ? 'refused the' : 'wants a';

  return new ProxyError('PROXY_LOGIN', `${nameOf(proxy)} ${what} user and password (HTTP 407)`);
}

function unreachable(proxy: ProxySetting, error: unknown, { signal }: SocketOptions): ProxyError {
  const reason = signal.aborted ? 'ETIMEDOUT' : (codeOf(error) ?? messageOf(error));
  const name = nameOf(proxy);

  return isCertificateFault(reason)
    ? new ProxyError('PROXY_UNTRUSTED', `the certificate of ${name} is not trusted (${reason})`)
    : new ProxyError('PROXY_UNREACHABLE', `${name} does not answer (${reason})`);
}

function urlOf({ name, address }: ProxySetting): URL {
  const url = parseProxyAddress(address);
  if (url) return url;

  throw new ProxyError('PROXY_SETTING', `${name} is not the address of an HTTP or HTTPS proxy`);
}

function nameOf(proxy: ProxySetting): string {
  return `the proxy ${urlOf(proxy).host} in ${proxy.name}`;
}
