import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { glueTable, OWN, REGION } from '../../support/fake-aws.js';
import { withGlue } from '../../support/glue.js';

// The copy that the SDK's own credential provider loads.
const { SSOClient } = createRequire(import.meta.url)('@aws-sdk/nested-clients/sso');

const SSO_REGION = 'us-east-2';
const IN_AN_HOUR = Date.now() + 3_600_000;

async function serveSso() {
  const roleCredentials = {
    accessKeyId: 'root',
    secretAccessKey: 'dummy-secret',
    sessionToken: 'dummy-session',
    expiration: IN_AN_HOUR,
  };
  const server = createServer((_, response) => response.end(JSON.stringify({ roleCredentials })));

  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  return `http://127.0.0.1:${server.address().port}`;
}

/** What `aws sso login` leaves in a home folder. */
function logIn(home) {
  const cache = join(home, '.aws', 'sso', 'cache');

  mkdirSync(cache, { recursive: true });
  writeFileSync(
    join(cache, `${hash('sha1', 'company')}.json`),
    JSON.stringify({ accessToken: 'dummy-token', expiresAt: new Date(IN_AN_HOUR) }),
  );
  writeFileSync(
    join(home, '.aws', 'config'),
    [
      `[profile lake]\nsso_session = company\nsso_account_id = ${OWN}\nsso_role_name = Reader`,
      `[sso-session company]\nsso_region = ${SSO_REGION}\nsso_start_url = https://127.0.0.1/start`,
    ].join('\n'),
  );
}

test("single sign-on is asked in its own region and at its own endpoint, not Glue's", async () => {
  const { aws, project } = await withGlue({
    aws_profile: 'lake',
    aws_access_key_id: undefined,
    aws_secret_access_key: undefined,
  });

  aws.database('db', [glueTable('t')]);
  logIn(project.folder);

  vi.stubEnv('HOME', project.folder);
  vi.stubEnv('AWS_CONFIG_FILE', join(project.folder, '.aws', 'config'));
  vi.stubEnv('AWS_ENDPOINT_URL_SSO', await serveSso());

  // The request is not signed, so only its client can say which region it is for.
  const send = vi.spyOn(SSOClient.prototype, 'send');

  onTestFinished(() => {
    vi.unstubAllEnvs();
    send.mockRestore();
  });

  const report = await project.harvest();

  expect(await send.mock.contexts[0].config.region()).toBe(SSO_REGION);
  expect(report).toMatchObject({ status: 'complete', counts: { tables: 1 } });
  expect(new Set(aws.calls.map(({ region }) => region))).toEqual(new Set([REGION]));
});
