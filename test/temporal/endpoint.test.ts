import { expect, test } from 'vitest';
import { endpointAt } from '../../src/temporal/endpoint.js';

const endpointOf = (env) => endpointAt('127.0.0.1:1', env);

test.each([
  [{}, false],
  [{ TEMPORAL_API_KEY: '', TEMPORAL_TLS_SERVER_NAME: '' }, false],
  [{ TEMPORAL_API_KEY: 'key' }, {}],
  [{ TEMPORAL_API_KEY: 'key', TEMPORAL_TLS: 'false' }, false],
  [{ TEMPORAL_TLS: '1' }, {}],
  [{ TEMPORAL_TLS_SERVER_CA_CERT_DATA: 'pem' }, { serverRootCACertificate: Buffer.from('pem') }],
])('with %j, TLS is %j', (env, tls) => {
  expect(endpointOf(env).tls).toEqual(tls);
});

test('TEMPORAL_GRPC_META_* variables are sent as headers', () => {
  expect(endpointOf({ TEMPORAL_GRPC_META_X_TEAM_ID: 'a' }).metadata).toEqual({ 'x-team-id': 'a' });
});

test('a certificate that cannot be read is a usage error', () => {
  expect(() => endpointOf({ TEMPORAL_TLS_CLIENT_KEY_PATH: import.meta.dirname })).toThrow(
    /TEMPORAL_\* variables cannot be used/,
  );
});
