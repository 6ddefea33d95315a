import http, { type ClientRequest, type ClientRequestArgs } from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import type { SecureContext } from 'node:tls';
import { remembered } from '../model/collections.js';
import { bare, proxyFor, type RequestTarget } from './routes.js';
import type { NetworkSettings } from './settings.js';
import {
  loginHeaders,
  loginRefusal,
  openProxySocket,
  openSocket,
  openTunnel,
  startTls,
} from './sockets.js';
import { secureContextFor, type TlsSettings } from './trust.js';

export interface Agents {
  httpAgent: http.Agent;
  httpsAgent: https.Agent;
}

type Connected = (error: Error | null, socket?: Socket) => void;

/** What Node calls on an agent, and its types leave out. */
interface AgentHooks {
  addRequest(request: ClientRequest, options: ClientRequestArgs): void;
  createConnection(options: ClientRequestArgs, done: Connected): void;
}

/** An idle socket is kept this long, and does not keep the process alive. */
const POOLING = { keepAlive: true, timeout: 30_000 };

const contexts = new Map<string, SecureContext>();
const shared = new Map<string, Agents>();

/** One pool for all who have the same settings. Nobody may destroy it. */
export function sharedAgents(network: NetworkSettings, tls: TlsSettings = {}): Agents {
  return remembered(shared, JSON.stringify([network, tls]), () => createAgents(network, tls));
}

/**
 * Agents that choose the route anew for each host. The proxy libraries pass a refused CONNECT off
 * as the service's own reply, so that a proxy's 403 would read as a refused token.
 */
export function createAgents(network: NetworkSettings, tls: TlsSettings = {}): Agents {
  return { httpAgent: plainAgent(network, tls), httpsAgent: secureAgent(network, tls) };
}

function secureAgent(network: NetworkSettings, tls: TlsSettings): https.Agent {
  const open = async (destination: RequestTarget): Promise<Socket> => {
    const secureContext = contextFor(network, tls);
    const proxy = proxyFor(network, destination);

    const socket = await (proxy
      ? openTunnel(proxy, destination, contextForProxy(network, tls))
      : openSocket(destination.host, destination.port));

    return startTls(socket, destination.host, {
      secureContext,
      rejectUnauthorized: !tls.skipsVerification,
    });
  };

  const hooks: Pick<AgentHooks, 'createConnection'> = {
    createConnection: (options, done) => deliver(open(destinationOf(options, true)), done),
  };

  return Object.assign(new https.Agent(POOLING), hooks);
}

/** Proxies seldom allow a tunnel to a plain port, so the request itself is handed to them. */
function plainAgent(network: NetworkSettings, tls: TlsSettings): http.Agent {
  const agent = new http.Agent(POOLING) as http.Agent & AgentHooks;
  const enqueue = agent.addRequest.bind(agent);

  const open = async (destination: RequestTarget): Promise<Socket> => {
    const proxy = proxyFor(network, destination);

    return proxy
      ? openProxySocket(proxy, contextForProxy(network, tls))
      : openSocket(destination.host, destination.port);
  };

  const hooks: AgentHooks = {
    createConnection: (options, done) => deliver(open(destinationOf(options, false)), done),

    addRequest(request, options) {
      const proxy = proxyFor(network, destinationOf(options, false));

      if (proxy) {
        request.path = `http://${request.getHeader('host')}${request.path}`;
        for (const header of Object.entries(loginHeaders(proxy))) request.setHeader(...header);

        // The first outcome that a caller hears of is the one that counts.
        request.prependOnceListener('response', (response) => {
          if (response.statusCode === 407) request.emit('error', loginRefusal(proxy));
        });
      }

      enqueue(request, options);
    },
  };

  return Object.assign(agent, hooks);
}

function destinationOf({ host, port }: ClientRequestArgs, isSecure: boolean): RequestTarget {
  return { isSecure, host: bare(host ?? 'localhost'), port: Number(port) };
}

function deliver(opening: Promise<Socket>, done: Connected): void {
  opening.then((socket) => done(null, socket), done);
}

/** Parsing every authority takes longer than a handshake does, so it is done once. */
function contextFor(network: NetworkSettings, tls: TlsSettings): SecureContext {
  const key = JSON.stringify([network.extraCaPath, tls.caCertificate, tls.client]);

  return remembered(contexts, key, () => secureContextFor(network, tls));
}

/** A client certificate is meant for the service alone. */
function contextForProxy(network: NetworkSettings, { caCertificate }: TlsSettings): SecureContext {
  return contextFor(network, { caCertificate });
}
