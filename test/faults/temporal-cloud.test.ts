import { once } from 'node:events';
import { connect, createSecureServer } from 'node:http2';
import { expect, onTestFinished, test } from 'vitest';
import { createCertificate } from '../support/certificate.js';
import { estateOf } from '../support/estates.js';
import { run } from '../support/processes.js';
import { Project } from '../support/project.js';
import { scratchFolder } from '../support/scratch.js';
import { useTemporal } from '../support/temporal.js';

const temporal = useTemporal();

const API_KEY = 'api-key-marker';
const UNAUTHENTICATED = '16';

/** Stands where Temporal Cloud's front end does: it takes TLS, and refuses a call without the key. */
async function startGateway(tlsOptions) {
  const upstream = connect(`http://${temporal.endpoint.address}`);
  const gateway = createSecureServer(tlsOptions);

  gateway.on('stream', (call, headers) => {
    call.on('error', () => {});

    if (headers.authorization !== `Bearer ${API_KEY}`) {
      call.respond(
        {
          'content-type': 'application/grpc',
          'grpc-status': UNAUTHENTICATED,
          'grpc-message': 'Request unauthorized',
        },
        { endStream: true },
      );
      return;
    }

    const forwarded = call.pipe(upstream.request({ ...headers, ':scheme': 'http' }));
    let trailers = {};

    forwarded.on('error', () => call.destroy());
    forwarded.on('trailers', (received) => {
      trailers = received;
    });

    forwarded.on('response', (response) => {
      if (call.destroyed) return;

      // An error comes as headers alone.
      const isError = 'grpc-status' in response;
      call.respond(response, { endStream: isError, waitForTrailers: !isError });
      if (!isError) forwarded.pipe(call);
    });

    call.on('wantTrailers', () => call.sendTrailers(trailers));
    call.on('close', () => forwarded.destroy());
  });

  await once(gateway.listen(0, '127.0.0.1'), 'listening');

  onTestFinished(() => {
    gateway.close();
    upstream.destroy();
  });

  return `127.0.0.1:${gateway.address().port}`;
}

test('the client and the worker both use an API key and mutual TLS', async () => {
  const server = await createCertificate(scratchFolder());
  const client = await createCertificate(scratchFolder());

  const project = new Project({
    TEMPORAL_ADDRESS: await startGateway({
      key: server.key,
      cert: server.cert,
      ca: client.cert,
      requestCert: true,
    }),
    TEMPORAL_API_KEY: API_KEY,
    TEMPORAL_TLS_SERVER_NAME: 'localhost',
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: server.certPath,
    TEMPORAL_TLS_CLIENT_CERT_PATH: client.certPath,
    TEMPORAL_TLS_CLIENT_KEY_PATH: client.keyPath,
  }).writeExport(estateOf('c.s.t'));

  expect(await run(project, 'harvest')).toMatchObject({ code: 0, json: { counts: { tables: 1 } } });

  project.env.TEMPORAL_NAMESPACE = 'other';
  expect(await run(project, 'harvest')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has no namespace other'),
  });

  project.env.TEMPORAL_API_KEY = 'wrong-key-marker';
  const refused = await run(project, 'harvest');

  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Cannot connect to Temporal.*TEMPORAL_API_KEY/),
  });
  expect(refused.stderr).not.toContain('marker');
});
