import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { connect as connectTls, TLSSocket } from 'node:tls';
import { generate } from 'selfsigned';
import { onFinished } from './lifetime.js';
import { scratchFolder } from './scratch.js';

let issued;

/** Names that only the proxy knows. `.test` is reserved, so no DNS has them. */
export const HOSTS = {
  workspace: 'workspace.lakemap.test',
  aws: 'aws.lakemap.test',
  storage: 'storage.lakemap.test',
  hooks: 'hooks.lakemap.test',
};

export const PROXY_LOGIN = { user: 'corp\\ana', password: 'proxy-marker p@ss/3e1' };

/**
 * A company's proxy: it wants a login, opens TLS with a certificate from its own authority, and
 * passes what it finds to the loopback server that `route` gave for the host. It refuses other hosts.
 */
export class FakeProxy {
  /** Each "host:port" that a tunnel was asked for, and each plain request's address. */
  asked = [];
  /** The local ports of the connections that it has made. */
  ownPorts = new Set();
  /** A status with which to answer everything. */
  refusal = undefined;
  #routes = new Map();
  #sockets = new Set();
  #identity;

  static async start({ isSecure = false } = {}) {
    const proxy = new FakeProxy();
    issued ??= issueCertificate();
    const { authority, ...identity } = await issued;

    proxy.#identity = identity;
    proxy.caPath = join(scratchFolder(), 'proxy-ca.pem');
    writeFileSync(proxy.caPath, authority);

    const server = (isSecure ? createSecureServer(identity) : createServer())
      .on('connection', (socket) => proxy.#sockets.add(socket))
      .on('connect', (request, socket) => proxy.#tunnel(request, socket))
      .on('request', (request, response) => proxy.#forward(request, response));

    await once(server.listen(0, '127.0.0.1'), 'listening');
    onFinished(() => {
      server.close();
      for (const socket of proxy.#sockets) socket.destroy();
    });

    const login = [PROXY_LOGIN.user, PROXY_LOGIN.password].map(encodeURIComponent).join(':');
    proxy.host = `127.0.0.1:${server.address().port}`;
    proxy.url = `${isSecure ? 'https' : 'http'}://${login}@${proxy.host}`;

    return proxy;
  }

  get env() {
    return { HTTPS_PROXY: this.url, HTTP_PROXY: this.url, NODE_EXTRA_CA_CERTS: this.caPath };
  }

  /** Gives the address by which the proxy's users know a loopback server. */
  route(host, loopbackUrl) {
    this.#routes.set(host, new URL(loopbackUrl));

    return `https://${host}`;
  }

  #refusalOf(request, host) {
    const login = Buffer.from(`${PROXY_LOGIN.user}:${PROXY_LOGIN.password}`).toString('base64');

    this.asked.push(request.url);
    if (request.headers['proxy-authorization'] !== `Basic ${login}`) return 407;

    return this.refusal ?? (this.#routes.has(host) ? undefined : 403);
  }

  #dial(host) {
    const { protocol, port } = this.#routes.get(host);
    const socket = connect(Number(port), '127.0.0.1', () => this.ownPorts.add(socket.localPort));
    this.#sockets.add(socket);

    return protocol === 'https:' ? connectTls({ socket, rejectUnauthorized: false }) : socket;
  }

  #tunnel(request, socket) {
    const [host] = request.url.split(':');
    const refusal = this.#refusalOf(request, host);

    socket.on('error', () => {});
    if (refusal) return socket.end(`HTTP/1.1 ${refusal} No\r\ncontent-length: 0\r\n\r\n`);

    return socket.write('HTTP/1.1 200 Connection established\r\n\r\n', () => {
      const opened = new TLSSocket(socket, { isServer: true, ...this.#identity });

      pipeline(opened, this.#dial(host), opened, () => {});
    });
  }

  #forward(request, response) {
    const { hostname, pathname, search } = new URL(request.url);
    const refusal = this.#refusalOf(request, hostname);
    if (refusal) return response.writeHead(refusal).end();

    const { method, headers } = request;
    const onward = forward(
      { method, headers, path: pathname + search, createConnection: () => this.#dial(hostname) },
      (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );

    return pipeline(request, onward, () => {});
  }
}

async function issueCertificate() {
  const options = { algorithm: 'sha256', keyType: 'ec' };

  const authority = await generate([{ name: 'commonName', value: 'Proxy authority' }], {
    ...options,
    extensions: [{ name: 'basicConstraints', cA: true }],
  });

  const names = Object.values(HOSTS).map((value) => ({ type: 2, value }));
  const issued = await generate([{ name: 'commonName', value: 'proxy' }], {
    ...options,
    ca: { key: authority.private, cert: authority.cert },
    extensions: [{ name: 'subjectAltName', altNames: [...names, { type: 7, ip: '127.0.0.1' }] }],
  });

  return { authority: authority.cert, key: issued.private, cert: issued.cert };
}
