import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveWorkspace } from './https-server.js';
import { onFinished } from './lifetime.js';
import { scratchFolder } from './scratch.js';

export const AZURE_AUTH = {
  client_id: 'app-1',
  client_secret: 'entra+marker/5d~2=',
  tenant_id: 'tenant-1',
};

/** A loopback server that notes each request. `answer` gives a status and a body. */
export async function serveJson(answer) {
  const requests = [];

  const server = await serveWorkspace((request, bytes, response) => {
    const { url, headers } = request;
    const call = {
      url,
      headers,
      token: headers.authorization?.split(' ')[1],
      form: new URLSearchParams(String(bytes)),
    };
    requests.push(call);

    const [status, body] = answer(call);
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  onFinished(() => server.close());

  return { requests, url: server.keys.workspace_url, certificate: server.keys.ca_certificate_path };
}

/** Answers as Entra's token endpoint does. Its tokens are `entra-marker-1`, `entra-marker-2` and so on. */
export function fakeEntra() {
  let issued = 0;

  return ({ url, token, form }) => {
    const [id, secret] = String(Buffer.from(token, 'base64')).split(':');
    const given = new URLSearchParams(`id=${id}&secret=${secret}`);

    const isRight =
      url === `/${AZURE_AUTH.tenant_id}/oauth2/v2.0/token` &&
      given.get('id') === AZURE_AUTH.client_id &&
      given.get('secret') === AZURE_AUTH.client_secret &&
      form.get('grant_type') === 'client_credentials' &&
      form.get('scope') === '2ff814a6-3304-4ab8-85cb-cd0e6f879c1d/.default';

    if (!isRight) {
      return [
        401,
        {
          error_description: `AADSTS7000215: Invalid secret ${given.get('secret')}.\r\nTrace ID: 1`,
        },
      ];
    }

    issued += 1;

    return [200, { access_token: `entra-marker-${issued}`, expires_in: 3599 }];
  };
}

/**
 * A stand-in for the Databricks CLI, in a folder to put on PATH. `script` is JavaScript, which sees
 * `args`, the number of this `call`, and `give(token)`.
 */
export function standInCli(script = "give('cli-marker-' + call)") {
  const folder = scratchFolder();
  const [path, log] = [join(folder, 'databricks'), join(folder, 'calls')];

  writeFileSync(log, '');
  writeFileSync(
    path,
    `#!${process.execPath}
    const fs = require('node:fs');
    const args = process.argv.slice(2);
    fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(args) + '\\n');

    const call = fs.readFileSync(${JSON.stringify(log)}, 'utf8').split('\\n').length - 1;
    const expiry = new Date(Date.now() + 3600_000).toISOString().replace('Z', '123456+00:00');
    const give = (access_token) => console.log(JSON.stringify({ access_token, expiry }, null, 2));
    ${script}`,
    { mode: 0o755 },
  );

  const calls = () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));

  return { folder, path, calls };
}

export function writeProfiles(project, text) {
  project.env.DATABRICKS_CONFIG_FILE = join(project.folder, 'databrickscfg');
  writeFileSync(project.env.DATABRICKS_CONFIG_FILE, text);
}

export function loginProfile(name, host) {
  return `[${name}]\nhost = ${host}\nauth_type = databricks-cli\n`;
}
