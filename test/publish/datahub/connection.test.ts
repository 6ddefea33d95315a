import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileKeys, restKeys } from '../../../src/publish/datahub/config/sink.js';
import { urnProblem } from '../../../src/publish/datahub/delivery/urn-rules.js';
import { datasetUrn, fieldUrn, tagUrn } from '../../../src/publish/datahub/urns.js';
import { createCertificate } from '../../support/certificate.js';
import { estateOf } from '../../support/estates.js';
import { FakeGms, GMS_TOKEN } from '../../support/fake-gms.js';
import { FakeProxy, HOSTS } from '../../support/fake-proxy.js';
import { FakeReceiver } from '../../support/fake-receiver.js';
import { Project } from '../../support/project.js';
import { scratchFolder } from '../../support/scratch.js';

const HERE = 'http://127.0.0.1:1';

function recipe(sink, env = {}) {
  return new Project(env)
    .configure({ source: { type: 'export', config: { path: 'export' } }, sink })
    .writeExport(estateOf('c.s.t'));
}

const rest = (config) => ({ type: 'datahub-rest', config });

async function doctorOf(sink, env) {
  const { code, stdout } = await recipe(sink, env).cli('doctor', '--format', 'json');

  return { code, ...JSON.parse(stdout).find(({ check }) => check === 'sink') };
}

test.each([
  ['http://acme.acryl.io', 'https://acme.acryl.io/gms'],
  ['https://acme.acryl.io:8080/api/gms/', 'https://acme.acryl.io/gms'],
  ['http://notacryl.io:9002/api/gms/', 'http://notacryl.io:9002/api/gms'],
])('the server %s is read as %s', (server, url) => {
  expect(recipe(rest({ server })).config().sinks[0].server.url).toBe(url);
});

test("the environment's token goes to the environment's server alone", () => {
  const env = { DATAHUB_GMS_URL: HERE, DATAHUB_GMS_TOKEN: 'ambient' };
  const headersOf = (keys) => recipe(rest(keys), env).config().sinks[0].server.headers;

  expect(headersOf(undefined)).toEqual({ authorization: 'Bearer ambient' });
  expect(headersOf({ token: 'own' })).toEqual({ authorization: 'Bearer own' });
  expect(headersOf({ server: 'http://127.0.0.1:2' })).toEqual({});
  expect(recipe(undefined, env).config().warnings).toEqual([
    expect.stringContaining('nothing is published'),
  ]);
});

test.each([
  [
    { type: 'datahub-kafka', config: { connection: {} } },
    /no datahub-kafka sink. Use datahub-rest/,
  ],
  [{ type: 'console' }, /no console sink. Use file/],
  [{ type: 'blackhole' }, /no blackhole sink. Remove/],
  [{ config: {} }, /sink.type: must be one of/],
  [rest({}), /server: is required.*DATAHUB_GMS_URL/],
  [rest({ server: 'localhost:8080' }), /server: must be an http/],
  [rest({ server: HERE, mode: 'fast' }), /mode: must be one of: ASYNC_BATCH/],
  [rest({ server: HERE, max_per_batch: 201 }), /max_per_batch: .* 1 to 200/],
  [rest({ server: HERE, extra_headers: { 'X Y': 'z' } }), /extra_headers: has a name/],
  [rest({ server: HERE, token: 'two\nlines' }), /token: must be one line/],
  [rest({ server: HERE, client_key_path: 'lakemap.yml' }), /holds no private key/],
])('the sink %j is refused with its cure', (sink, message) => {
  expect(() => recipe(sink).config()).toThrow(message);
});

test("docs/reference/sinks.md describes every key of DataHub's sinks", () => {
  const manual = readFileSync(new URL('../../../docs/reference/sinks.md', import.meta.url), 'utf8');
  const keys = Object.keys({ ...restKeys.shape, ...fileKeys.shape });

  expect(keys.filter((key) => !manual.includes(`\`${key}\``))).toEqual([]);
});

test('a key that has no effect gives a warning that names it', () => {
  const keys = { server: HERE, auth: { type: 'oidc' }, max_pending_requests: 5 };

  expect(recipe(rest(keys)).config().warnings).toEqual([
    expect.stringContaining('sink.config.auth: not implemented'),
    expect.stringContaining('sink.config.max_pending_requests: not implemented'),
  ]);
});

test('doctor signs in to DataHub with the extra headers, and writes nothing', async () => {
  const gms = await FakeGms.start();

  expect(await doctorOf(gms.sink({ extra_headers: { 'X-Team': 'data' } }))).toMatchObject({
    code: 0,
    status: 'ok',
    message: expect.stringContaining('v1.6.0'),
  });
  expect(gms.requests).toMatchObject(
    Array(2).fill({ method: 'GET', headers: { 'x-team': 'data' } }),
  );

  expect(await doctorOf(gms.sink({ token: 'expired' }))).toMatchObject({
    code: 3,
    failure: 'login',
  });
  expect(await doctorOf(gms.sink({ server: `${gms.url}/web` }))).toMatchObject({
    code: 3,
    message: expect.stringContaining('/api/gms'),
  });
});

test('a server with its own authority, which asks for a certificate, is reached by the TLS keys', async () => {
  const [own, client] = [
    await createCertificate(scratchFolder()),
    await createCertificate(scratchFolder()),
  ];
  const gms = await FakeGms.start({ ...own, ca: client.cert, requestCert: true });

  const both = join(scratchFolder(), 'both.pem');
  writeFileSync(both, `${client.key}\n${client.cert}`);

  const trusting = { ca_certificate_path: own.certPath };
  const signing = { client_certificate_path: client.certPath, client_key_path: client.keyPath };
  const statusWith = async (keys) => (await doctorOf(gms.sink(keys))).status;

  expect(await statusWith({ ...trusting, ...signing })).toBe('ok');
  expect(await statusWith({ disable_ssl_verification: true, client_certificate_path: both })).toBe(
    'ok',
  );
  expect(await statusWith(trusting)).toBe('failed');
  expect(await statusWith(signing)).toBe('failed');
});

test('a server is reached through the proxy', async () => {
  const [gms, proxy] = [await FakeGms.start(), await FakeProxy.start()];
  proxy.route(HOSTS.hooks, gms.url);

  const sink = rest({ server: `https://${HOSTS.hooks}`, token: GMS_TOKEN });

  expect(await doctorOf(sink, proxy.env)).toMatchObject({ status: 'ok' });
});

test('doctor looks at files and OpenLineage receivers too', async () => {
  const receiver = await FakeReceiver.start();
  const toFile = (filename) => ({ type: 'file', config: { filename } });
  const expired = { ...receiver.sink, config: { ...receiver.sink.config, token: 'expired' } };

  expect(await doctorOf(toFile('new/out.json'))).toMatchObject({ code: 0, status: 'ok' });
  expect(await doctorOf(toFile('lakemap.yml/out.json'))).toMatchObject({ code: 3 });
  expect(await doctorOf(receiver.sink)).toMatchObject({ code: 0, status: 'ok' });
  expect(await doctorOf(expired)).toMatchObject({ code: 3, failure: 'login' });
  expect(receiver.events).toEqual([]);
});

const dataset = (name) => datasetUrn({ platform: 'hive', name, env: 'PROD' });

test.each([
  dataset('a (b), 100% ü'),
  fieldUrn(dataset('t'), `[version=2.0].${'x'.repeat(600)}`),
  tagUrn('class.phone', 'a/b, (c)'),
  tagUrn('x'.repeat(512 - 'urn%3Ali%3Atag%3A'.length)),
  'urn:li:dataJob:(urn:li:dataFlow:(glue,job,PROD),node)',
  'urn:li:dataPlatformInstance:(urn:li:dataPlatform:glue,eu)',
])('%s is a URN', (urn) => {
  expect(urnProblem(urn)).toBeUndefined();
});

test.each([
  ['ann', /no URN/],
  [tagUrn('x'.repeat(513 - 'urn%3Ali%3Atag%3A'.length)), /512 bytes/],
  [fieldUrn(dataset('x'.repeat(600)), 'id'), /512 bytes/],
  ['urn:li:tag:a ', /white space/],
  ['urn:li:tag:a\u241fb', /U\+241F/],
  ['urn:li:tag:a,b', /bare comma/],
  ['urn:li:dataJob:(urn:li:dataFlow:(glue,a,b,PROD),node)', /part too many/],
  [dataset(''), /empty/],
])('%s is not', (urn, fault) => {
  expect(urnProblem(urn)).toMatch(fault);
});
