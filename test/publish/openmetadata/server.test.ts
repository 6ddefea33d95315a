import { expect, test } from 'vitest';
import { createSink } from '../../../src/publish/registry.js';
import { estateOf } from '../../support/estates.js';
import { S, withOpenMetadata } from '../../support/openmetadata.js';
import { OpenMetadataCatalog } from '../../support/openmetadata-catalog.js';
import { Project } from '../../support/project.js';

async function check(project) {
  const config = project.config();
  const { signal } = new AbortController();
  const watcher = { signal, alive() {}, requested() {}, waiting() {} };

  return (await createSink(config.sinks[0], { ...config, watcher })).check();
}

test.each(['', '/', '/api', '/api/v1/'])('the address may end in "%s"', async (ending) => {
  const { server, project } = await withOpenMetadata();
  project.useExport({}, { sinks: [server.sink({ server: server.keys.server + ending })] });

  expect(await check(project)).toContain('OpenMetadata 1.13.0');
  expect(server.callsLike(/^(?!GET)/)).toEqual([]);
});

test.each([
  ['token', () => ({ token: 'stale' }), /refused the credential/],
  ['address', ({ server }) => ({ server: `${server}/elsewhere` }), /Check the sink's server/],
])('a wrong %s fails the check and the sink, and says so', async (_, keysFor, cure) => {
  const { server, project, publish } = await withOpenMetadata();
  project.useExport({}, { sinks: [server.sink(keysFor(server.keys))] });

  await expect(check(project)).rejects.toThrow(cure);
  expect(await publish(estateOf('c.s.t').tag('c.s.t', 'pii'))).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(cure),
  });
});

test('a token that may only read fails the sink', async () => {
  const { server, publish } = await withOpenMetadata();

  await publish(estateOf('c.s.a'));
  server.intercept = ({ method }) => method !== 'GET' && 403;

  expect((await publish(estateOf('c.s.a', 'c.s.b'))).error).toMatch(/may not write tables/);
});

test.each([
  [{}, /server.*is required/],
  [{ server: 'localhost:8585' }, /server.*http:\/\//],
  [{ server: 'http://127.0.0.1:1', service_names: { s3: 'a::b' } }, /s3.*cannot hold/],
  [{ server: 'http://127.0.0.1:1', service_names: { s3: 'x', gcs: 'x' } }, /two services/],
])('the config %j is refused', (config, message) => {
  const project = new Project().useExport({}, { sinks: [{ type: 'openmetadata', config }] });

  expect(() => project.config()).toThrow(message);
});

const INT = { name: 'a', dataType: 'INT' };
const KEY = { ...INT, constraint: 'PRIMARY_KEY' };

test.each([
  [{ columns: [{ name: 'a', dataType: 'VARCHAR' }] }, /dataLength/],
  [{ columns: [{ name: 'a', dataType: 'ARRAY', dataTypeDisplay: 'array<int>' }] }, /arrayDataType/],
  [{ columns: [{ name: 'a', dataType: 'STRUCT', dataTypeDisplay: 'struct<>' }] }, /children/],
  [{ columns: [INT, INT] }, /repeated/],
  [{ columns: [{ name: 'a', dataType: 'DECIMAL', scale: 2 }] }, /precision/],
  [{ columns: [KEY, { ...KEY, name: 'b' }] }, /primary key/],
  [{ columns: [INT], tablePartition: { columns: [{ columnName: 'A' }] } }, /Invalid column/],
  [{ columns: [{ name: 'a', dataType: 'STRUCT', children: [] }] }, /dataTypeDisplay/],
])('the fake refuses %j, as the server does', (request, reason) => {
  const server = new OpenMetadataCatalog();

  server.put('services/databaseServices', { name: 'unity-catalog' });
  server.put('databases', { name: 'c', service: 'unity-catalog' });
  server.put('databaseSchemas', { name: 's', database: 'unity-catalog.c' });

  expect(() => server.put('tables', { name: 'odd', databaseSchema: S, ...request })).toThrow(
    reason,
  );
});
