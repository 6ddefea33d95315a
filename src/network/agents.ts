import type { ClientRequest, ClientRequestArgs } from 'node:http';
import type { Socket } from 'node:net';
import { Agent } from 'agent-base';
import { getOrCreate } from '../model/collections.js';
import { destinationOf, proxyFor } from './routes.js';
import type { NetworkSettings } from './settings.js';
import {
  forwardThrough,
  openProxySocket,
  openSocket,
  openTunnel,
  type SocketOptions,
} from './sockets.js';
import { secureContextFor, type TlsSettings } from './trust.js';

export interface Agents {
  httpAgent: Agent;
  httpsAgent: Agent;
}

/** A firewall that drops packets would otherwise hold each attempt for minutes. */
const CONNECT_TIMEOUT_MS = 20_000;

const shared = new Map<string, Agents>();

/** One pool of connections for all callers with the same settings, so none may destroy it. */
export function sharedAgents(network: NetworkSettings, tls: TlsSettings = {}): Agents {
  return getOrCreate(shared, JSON.stringify([network, tls]), () => ({
    httpAgent: new RoutingAgent('http:', network, tls),
    httpsAgent: new RoutingAgent('https:', network, tls),
  }));
}

/** Connects directly or through a proxy, as the settings say for each host. */
class RoutingAgent extends Agent {
  readonly #network: NetworkSettings;
  readonly #tls: TlsSettings;

  constructor(protocol: string, network: NetworkSettings, tls: TlsSettings) {
    // An idle socket is kept for this long, and does not keep the process alive.
    super({ keepAlive: true, timeout: 30_000 });
    this.protocol = protocol;
    this.#network = network;
    this.#tls = tls;
  }

  /** The library would guess this from the call stack. */
  override isSecureEndpoint(): boolean {
    return this.protocol === 'https:';
  }

  /** Node calls this for every request, including those that reuse a socket. */
  addRequest(request: ClientRequest, options: ClientRequestArgs): void {
    const proxy =
      !this.isSecureEndpoint() && proxyFor(this.#network, destinationOf(options, false));
    if (proxy) forwardThrough(proxy, request);

    // @ts-expect-error Node's types leave this method out.
    super.addRequest(request, options);
  }

  async connect(request: ClientRequest, options: ClientRequestArgs): Promise<Socket> {
    const destination = destinationOf(options, this.isSecureEndpoint());
    const proxy = proxyFor(this.#network, destination);
    const { caCertificate, skipsVerification } = this.#tls;

    const deadline = new AbortController();
    const { signal } = deadline;
    const timer = setTimeout(() => deadline.abort(), CONNECT_TIMEOUT_MS);

    // A client certificate is meant for the service alone, so the proxy is not shown it.
    const toProxy = (): SocketOptions => ({
      signal,
      secureContext: secureContextFor(this.#network, { caCertificate }),
    });

    try {
      if (!destination.isSecure) {
        return await (proxy
          ? openProxySocket(proxy, toProxy())
          : openSocket(destination, { signal }));
      }

      return await openSocket(destination, {
        signal,
        secureContext: secureContextFor(this.#network, this.#tls),
        rejectUnauthorized: !skipsVerification,
        socket: proxy && (await openTunnel(proxy, request, destination, toProxy())),
      });
    } finally {
      clearTimeout(timer);
    }
  }
}
