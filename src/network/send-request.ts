import type { IncomingHttpHeaders } from 'node:http';
import type { RetryOptions } from 'got';
import { classifyNetworkError, type ServiceNames } from './failures.js';
import { basicAuthOf, type NetworkSettings } from './settings.js';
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
  target: ServiceNames;
}

export interface Reply {
  status: number;
  /** The names are in lower case. */
  headers: IncomingHttpHeaders;
  body: string;
}

/** A server can close an idle connection just as it is reused. Only then is a GET sent again. */
const RETRY_ON_STALE_SOCKET: Partial<RetryOptions> = {
  calculateDelay: ({ error: { code, options, request, response } }) =>
    Number(
      code === 'ECONNRESET' &&
        options.method === 'GET' &&
        request?.reusedSocket === true &&
        !response,
    ),
};

/**
 * Sends one HTTP request, through a proxy if the settings say so. Any status is a reply, and no
 * redirect is followed. With no reply it throws a classified error, or the signal's reason.
 */
export async function sendRequest(
  network: NetworkSettings,
  { url, method = 'GET', headers, body, timeoutMs, signal, tls, target }: OutboundRequest,
): Promise<Reply> {
  // These take 0.1 s to load, and most commands send nothing.
  const [{ got }, { sharedAgents }] = await Promise.all([import('got'), import('./agents.js')]);
  const { httpAgent, httpsAgent } = sharedAgents(network, tls);

  try {
    // got would send the user and password without decoding them.
    const login = basicAuthOf(new URL(url));

    const response = await got(Object.assign(new URL(url), { username: '', password: '' }), {
      method,
      headers: { 'user-agent': 'lakemap', authorization: login && `Basic ${login}`, ...headers },
      body,
      signal,
      agent: { http: httpAgent, https: httpsAgent },
      timeout: { request: timeoutMs },
      retry: RETRY_ON_STALE_SOCKET,
      followRedirect: false,
      throwHttpErrors: false,
    });

    return { status: response.statusCode, headers: response.headers, body: response.body };
  } catch (error) {
    signal?.throwIfAborted();

    // got wraps the error that it met, and gives a code to one that had none.
    const { name, cause = error } = error as Error;
    const failure = name === 'TimeoutError' ? `no answer in ${timeoutMs / 1000} s` : cause;

    throw classifyNetworkError(failure, target, network);
  }
}
