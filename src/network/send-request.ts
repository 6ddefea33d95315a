import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { codeOf } from '../model/errors.js';
import { sharedAgents } from './agents.js';
import { classifyNetworkError, type Target } from './failures.js';
import { basicLoginOf, type NetworkSettings } from './settings.js';
import type { TlsSettings } from './trust.js';

export interface OutboundRequest {
  /** A user and password in it are sent as Basic authentication. */
  url: string;
  method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  headers?: Record<string, string>;
  body?: string | Uint8Array | undefined;
  /** For the whole exchange, from connecting to the last byte. */
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  tls?: TlsSettings;
  target: Target;
}

export interface Reply {
  status: number;
  /** The names are in lower case. */
  headers: IncomingHttpHeaders;
  body: string;
}

/**
 * One HTTP request, by the route that the settings give and over a kept connection. Any status is
 * a reply, and no redirect is followed. With no reply it throws a classified error, or the
 * signal's reason.
 */
export async function sendRequest(
  network: NetworkSettings,
  request: OutboundRequest,
): Promise<Reply> {
  const { signal, timeoutMs, target } = request;
  signal?.throwIfAborted();

  const stop = new AbortController();
  const onAbort = (): void => stop.abort(signal?.reason);
  const timer = setTimeout(
    () => stop.abort(new Error(`no answer in ${timeoutMs / 1000} s`)),
    timeoutMs,
  );

  signal?.addEventListener('abort', onAbort);

  try {
    return await readReply(await start(network, request, stop.signal));
  } catch (error) {
    signal?.throwIfAborted();

    throw classifyNetworkError(stop.signal.reason ?? error, target, network);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
  }
}

function start(
  network: NetworkSettings,
  request: OutboundRequest,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const { method = 'GET', body } = request;
  const { httpAgent, httpsAgent } = sharedAgents(network, request.tls);

  const url = new URL(request.url);
  const login = basicLoginOf(url);
  url.username = '';
  url.password = '';

  const headers = {
    'user-agent': 'lakemap',
    'accept-encoding': 'gzip',
    ...(login !== undefined && { authorization: `Basic ${login}` }),
    ...(body !== undefined && { 'content-length': Buffer.byteLength(body) }),
    ...request.headers,
  };

  return new Promise((resolve, reject) => {
    const outgoing =
      url.protocol === 'https:'
        ? https.request(url, { method, headers, signal, agent: httpsAgent })
        : http.request(url, { method, headers, signal, agent: httpAgent });

    let isAnswered = false;

    // A request that is still waiting for its socket would not say that it was aborted.
    signal.addEventListener('abort', () => reject(signal.reason));

    outgoing.on('response', (response) => {
      isAnswered = true;

      // A refusal by the proxy has already been thrown, and nobody reads its page.
      resolve(response.statusCode === 407 ? response.resume() : response);
    });

    outgoing.on('error', (error) => {
      // The other side can close a kept connection just as it is used again.
      const wasStale = outgoing.reusedSocket && !isAnswered && codeOf(error) === 'ECONNRESET';

      if (wasStale && method === 'GET') resolve(start(network, request, signal));
      else reject(error);
    });

    outgoing.end(body);
  });
}

async function readReply(response: IncomingMessage): Promise<Reply> {
  const { statusCode: status = 0, headers } = response;

  const bytes = await buffer(response);
  const isPacked = headers['content-encoding'] === 'gzip' && bytes.length > 0;

  return { status, headers, body: String(isPacked ? await promisify(gunzip)(bytes) : bytes) };
}
