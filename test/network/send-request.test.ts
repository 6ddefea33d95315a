import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { createServer as createTcpServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { classifyNetworkError } from '../../src/network/failures.js';
import { sendRequest } from '../../src/network/send-request.js';
import { networkSettings } from '../../src/network/settings.js';
import { classifyDriverError } from '../../src/sources/databricks/warehouse/driver-errors.js';
import { classifyAwsError } from '../../src/sources/glue/aws/errors.js';
import { createCertificate } from '../support/certificate.js';
import { FakeProxy, HOSTS } from '../support/fake-proxy.js';
import { scratchFolder } from '../support/scratch.js';

const target = { name: 'the service', addressKey: 'server' };

const send = (env, url, more = {}) =>
  sendRequest(networkSettings(env), { url, timeoutMs: 60_000, target, ...more });

async function echo(request, response) {
  const body = Buffer.concat(await request.toArray());

  response.writeHead(201, { 'x-login': request.headers.authorization ?? '' });
  response.end(`${request.method} ${request.url} ${body}`.trim());
}

async function serve(handle = echo, tls = undefined) {
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  const served = { connections: 0 };

  server.on('connection', () => served.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  served.url = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;

  return served;
}

test.each([
  ['https', false],
  ['https', true],
  ['http', false],
  ['http', true],
])('%s goes through a proxy (itself on TLS: %s) on kept connections', async (scheme, isSecure) => {
  const [proxy, server] = [await FakeProxy.start({ isSecure }), await serve()];
  proxy.route(HOSTS.hooks, server.url);

  const post = (body) =>
    send(proxy.env, `${scheme}://me:p%40ss@${HOSTS.hooks}/a?b=1`, { method: 'POST', body });

  for (const body of ['é', 'b', 'c']) {
    expect(await post(body)).toMatchObject({
      status: 201,
      headers: { 'x-login': `Basic ${btoa('me:p@ss')}` },
      body: `POST /a?b=1 ${body}`,
    });
  }

  expect(proxy.asked).toEqual(
    scheme === 'https' ? [`${HOSTS.hooks}:443`] : Array(3).fill(`http://${HOSTS.hooks}/a?b=1`),
  );
});

test('loopback goes direct, and ten callers share ten connections', async () => {
  const [proxy, server] = [await FakeProxy.start(), await serve()];

  const caller = async () => {
    for (let call = 0; call < 5; call++) await send(proxy.env, server.url);
  };
  await Promise.all(Array.from({ length: 10 }, caller));

  expect(server.connections).toBe(10);
  expect(proxy.asked).toEqual([]);
});

test('a plain request that the proxy wants a login for is no reply', async () => {
  const proxy = await FakeProxy.start();

  await expect(send({ http_proxy: proxy.host }, `http://${HOSTS.hooks}/`)).rejects.toMatchObject({
    kind: 'invalid',
    diagnosis: { failure: 'proxy_login' },
  });
});

test.each([
  ['hangs up', (socket) => socket.end(), /does not answer/],
  ['stays silent', () => vi.advanceTimersByTime(20_000), /does not answer \(ETIMEDOUT\)/],
])('a proxy that %s after CONNECT is named as the cause', async (_, onConnect, message) => {
  const proxy = createTcpServer((socket) => socket.once('data', () => onConnect(socket)));

  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => {
    vi.useRealTimers();
    proxy.close();
  });

  const env = { HTTPS_PROXY: `127.0.0.1:${proxy.address().port}` };

  await expect(send(env, `https://${HOSTS.hooks}/`)).rejects.toMatchObject({
    message: expect.stringMatching(message),
    diagnosis: { failure: 'proxy_unreachable' },
  });
});

test('a GET on a connection that the server has dropped is sent again, and a POST is not', async () => {
  const used = new Set();
  const server = await serve(({ socket }, response) =>
    used.has(socket) ? socket.destroy() : used.add(socket) && response.end('fresh'),
  );

  await send({}, server.url);

  expect((await send({}, server.url)).body).toBe('fresh');
  await expect(send({}, server.url, { method: 'POST' })).rejects.toMatchObject({
    kind: 'transient',
  });
});

test('an authority of its own adds to NODE_EXTRA_CA_CERTS, and verification can be skipped', async () => {
  const [own, extra] = [
    await createCertificate(scratchFolder()),
    await createCertificate(scratchFolder()),
  ];
  const [proxy, server] = [await FakeProxy.start(), await serve(echo, own)];
  const tls = { caCertificate: own.cert };

  for (const url of [server.url, proxy.route(HOSTS.hooks, server.url)]) {
    expect((await send(proxy.env, url, { tls })).status).toBe(201);
  }

  expect((await send({}, server.url, { tls: { skipsVerification: true } })).status).toBe(201);
  await expect(send({ NODE_EXTRA_CA_CERTS: extra.certPath }, server.url)).rejects.toThrow(
    /not trusted/,
  );
  await expect(send({ NODE_EXTRA_CA_CERTS: extra.keyPath + 1 }, server.url)).rejects.toThrow(
    /not a readable PEM file/,
  );
});

test("a tunnel checks the host's name", async () => {
  const [proxy, server] = [await FakeProxy.start(), await serve()];

  await expect(send(proxy.env, proxy.route('other.lakemap.test', server.url))).rejects.toThrow(
    /for another host\. Check server/,
  );
});

test('a client certificate is presented', async () => {
  const { key, cert } = await createCertificate(scratchFolder());
  const server = await serve(echo, { key, cert, ca: cert, requestCert: true });
  const asClient = (client) => send({}, server.url, { tls: { caCertificate: cert, client } });

  expect((await asClient({ certificate: cert, key })).status).toBe(201);
  await expect(asClient(undefined)).rejects.toThrow(/the service/);
  await expect(asClient({ certificate: cert, key: 'no key' })).rejects.toThrow(/PEM format/);
});

test('a packed reply is unpacked', async () => {
  const server = await serve((_, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('packed')),
  );

  expect((await send({}, server.url)).body).toBe('packed');
});

test('a reply that never ends meets the timeout, or the signal', async () => {
  const server = await serve((_, response) => response.write('half'));
  const stop = new AbortController();

  await expect(send({}, server.url, { timeoutMs: 100 })).rejects.toThrow(/no answer in 0.1 s/);

  const sending = send({}, server.url, { signal: stop.signal });
  stop.abort(new Error('Cancelled'));

  await expect(sending).rejects.toThrow(/^Cancelled$/);
});

test.each(['ENOTFOUND', 'EAI_AGAIN'])('%s is a DNS failure, whoever meets it', async (code) => {
  const network = networkSettings({});
  const error = (name) => Object.assign(new Error(`getaddrinfo ${code} a.test`), { code, name });

  const failures = [
    classifyNetworkError(error('Error'), target, network),
    classifyAwsError(error('Error'), { action: 'glue:GetDatabases' }, { network }),
    await classifyDriverError(error('FetchError'), { workspace: { origin: 'a', network } }),
  ];

  for (const failure of failures) {
    expect(failure).toMatchObject({ kind: 'transient', diagnosis: { failure: 'dns' } });
    expect(failure.message).toMatch(/DNS.*set HTTPS_PROXY/);
  }
});
