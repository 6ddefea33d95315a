import { once } from 'node:events';
import { createServer } from 'node:https';
import { commonCertificate } from './certificate.js';
import { makeFolder, removeFolder } from './scratch.js';

/** A loopback HTTPS server, with the config keys that make lakemap trust and use it. */
export async function serveWorkspace(handle) {
  const folder = makeFolder();
  const { key, cert, certPath } = await commonCertificate(folder);

  const server = createServer({ key, cert }, async (request, response) => {
    try {
      await handle(request, Buffer.concat(await request.toArray()), response);
    } catch (error) {
      if (error.code !== 'ECONNRESET') console.error(error);
      response.destroy();
    }
  });

  // On a busy machine, an idle socket can time out just as a request is sent on it.
  server.keepAliveTimeout = 0;

  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    keys: {
      workspace_url: `https://127.0.0.1:${server.address().port}`,
      warehouse_id: 'test',
      ca_certificate_path: certPath,
    },

    close() {
      server.close();
      server.closeAllConnections();
      removeFolder(folder);
    },
  };
}
