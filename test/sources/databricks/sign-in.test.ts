import pMap from 'p-map';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { authenticatedGet } from '../../../src/sources/databricks/warehouse/authenticated-get.js';
import { tokenFromCli } from '../../../src/sources/databricks/warehouse/cli-tokens.js';
import { Tokens } from '../../../src/sources/databricks/warehouse/tokens.js';
import { estateOf } from '../../support/estates.js';
import {
  AZURE_AUTH,
  fakeEntra,
  loginProfile,
  serveJson,
  standInCli,
  writeProfiles,
} from '../../support/fake-sign-in.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';
import { scratchFolder } from '../../support/scratch.js';
import { selectOne } from '../../support/warehouse-connection.js';

const EXPIRED = [403, { error_code: 403, message: 'Invalid access token. [ReqId: 1]' }];
const DENIED = [
  403,
  {
    error_code: 'PERMISSION_DENIED',
    message: "User does not have SELECT on Table 'a.b.expired token'.",
  },
];
const BARE = [403, ''];
const OK = [200, {}];

const ARM = {
  ARM_CLIENT_ID: 'app-1',
  ARM_CLIENT_SECRET: AZURE_AUTH.client_secret,
  ARM_TENANT_ID: 'tenant-1',
};

function configured(keys, env = {}, profiles = '') {
  const project = new Project(env).useWarehouse({ keys });
  writeProfiles(project, profiles);

  const { sources, secrets } = project.config();
  const { workspace } = sources[0];
  const watcher = { signal: new AbortController().signal, requested() {}, alive() {} };
  const tokens = new Tokens(workspace, secrets);

  const get = (path = '/') => authenticatedGet(workspace, { tokens, secrets, watcher }, path);

  return { workspace, secrets, tokens, get };
}

async function loggedIn(answer, script = undefined) {
  const server = await serveJson(answer);
  const cli = standInCli(script);
  const keys = { profile: 'my dev $x', ca_certificate_path: server.certificate };

  return {
    server,
    cli,
    ...configured(keys, { PATH: cli.folder }, loginProfile(keys.profile, server.url)),
  };
}

/** The statuses of many requests, sent ten at a time. */
async function statusesOf(get, count) {
  const paths = Array.from({ length: count }, (_, at) => `/${at}`);

  return new Set(await pMap(paths, async (path) => (await get(path)).status, { concurrency: 10 }));
}

describe('a login of the Databricks CLI', () => {
  test('signs the driver in, and a refused token is replaced at once', async () => {
    const warehouse = await FakeWarehouse.start(estateOf('c.s.t'));
    const cli = standInCli();
    const project = new Project({ DATABRICKS_CLI_PATH: cli.path }).useWarehouse(warehouse, {
      token: undefined,
      profile: 'dev',
    });

    writeProfiles(project, loginProfile('dev', warehouse.keys.workspace_url));
    warehouse.validTokens.add('cli-marker-2');

    await selectOne(project);

    expect(cli.calls()).toHaveLength(2);
  });

  test('is renewed before it expires, and each token is a secret', async () => {
    const { cli, tokens, secrets } = await loggedIn(() => OK);
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());

    const tokenAfter = async (minutes) => {
      vi.setSystemTime(Date.now() + minutes * 60_000);

      return (await tokens.current()).value;
    };

    expect([await tokenAfter(0), await tokenAfter(30), await tokenAfter(25)]).toEqual([
      'cli-marker-1',
      'cli-marker-1',
      'cli-marker-2',
    ]);
    expect(cli.calls()[0]).toEqual(['auth', 'token', '--profile', 'my dev $x']);
    expect(secrets.redact('cli-marker-1 cli-marker-2')).toBe('[redacted] [redacted]');
  });

  test("is found by host when the profile is another workspace's", async () => {
    const cli = standInCli();
    const { tokens } = configured(
      { workspace_url: 'b.localhost', profile: 'a' },
      { PATH: cli.folder },
      loginProfile('a', 'a.localhost'),
    );

    await tokens.current();

    expect(cli.calls()).toEqual([['auth', 'token', '--host', 'https://b.localhost']]);
  });

  const failing = (text) => `console.error(${JSON.stringify(text)}); process.exitCode = 1`;

  test.each([
    [
      failing('Error: the refresh token is invalid.'),
      'invalid',
      /Run `databricks auth login --profile 'my dev \$x'`.*refresh token is invalid/,
    ],
    [failing("Error: No such command 'auth'."), 'invalid', /too old.*Install/],
    [failing('Error: dial tcp: i/o timeout'), 'transient', /cannot reach/],
    [
      "console.log('dapi-marker')",
      'invalid',
      /^`databricks auth token` printed no token. Install[^:]*$/,
    ],
    ["give('two\\nlines')", 'invalid', /printed no token/],
    ["console.log('x'.repeat(2e6))", 'invalid', /printed no token/],
  ])('that runs %s gives the cause and the cure', async (script, kind, message) => {
    const { get } = await loggedIn(() => OK, script);

    await expect(get()).rejects.toMatchObject({ kind, message: expect.stringMatching(message) });
  });

  test('says when the CLI is missing or hangs', async () => {
    const { workspace, secrets } = await loggedIn(() => OK, 'setInterval(() => {}, 1000)');
    const { credential, origin } = workspace;
    const missing = { ...credential, env: { PATH: scratchFolder() } };

    await expect(tokenFromCli(missing, { origin, secrets })).rejects.toThrow(
      /was not found.*DATABRICKS_CLI_PATH/,
    );
    await expect(tokenFromCli(credential, { origin, secrets, timeoutMs: 200 })).rejects.toThrow(
      /gave no token in 0.2 s/,
    );
  });
});

describe('a 403', () => {
  test.each([
    [EXPIRED],
    [[403, { error_code: 'PERMISSION_DENIED', message: 'Token is expired' }]],
    [[401, '']],
    [BARE],
  ])('for an expired token, as %j, leads to one shared renewal', async (refusal) => {
    const { get, cli } = await loggedIn(({ token }) => (token === 'cli-marker-1' ? refusal : OK));

    expect(await statusesOf(get, 20)).toEqual(new Set([200]));
    expect(cli.calls()).toHaveLength(2);
  });

  test('for an object renews nothing and is not sent again', async () => {
    const { get, cli, server } = await loggedIn(({ url }) => (url.endsWith('0') ? OK : DENIED));

    expect(await statusesOf(get, 40)).toEqual(new Set([200, 403]));
    expect([cli.calls().length, server.requests.length]).toEqual([1, 40]);
  });

  test('with no reason is tested with a new token once, not each time', async () => {
    const { get, cli } = await loggedIn(({ url }) => (url === '/open' ? OK : BARE));
    const statuses = [];

    for (const path of ['/open', '/a', '/open', '/b', '/open', '/c'])
      statuses.push((await get(path)).status);

    expect(statuses).toEqual([200, 403, 200, 403, 200, 403]);
    expect(await statusesOf(get, 20)).toEqual(new Set([403]));
    expect(cli.calls()).toHaveLength(2);
  });

  test('gets past the cache of the CLI', async () => {
    const { get } = await loggedIn(
      ({ token }) => (token === 'cached' ? EXPIRED : OK),
      "give(args.includes('--force-refresh') ? 'fresh' : 'cached')",
    );

    expect((await get()).status).toBe(200);
  });

  test('that outlasts a renewal is a failed login, and the CLI is not run again', async () => {
    const { get, cli } = await loggedIn(
      () => EXPIRED,
      "args.includes('--force-refresh') ? process.exit(1) : give('cached')",
    );
    const failure = { kind: 'invalid', message: expect.stringContaining('databricks auth login') };

    await expect(get()).rejects.toMatchObject(failure);
    await expect(get()).rejects.toMatchObject(failure);
    expect(cli.calls()).toHaveLength(3);
  });

  test('for a personal token is a failed login at once', async () => {
    const server = await serveJson(() => EXPIRED);
    const { get } = configured({
      workspace_url: server.url,
      ca_certificate_path: server.certificate,
      token: 'dapi-old',
    });

    await expect(get()).rejects.toMatchObject({
      kind: 'invalid',
      message: expect.stringContaining('Make a new token'),
    });
    expect(server.requests).toHaveLength(1);
  });
});

describe('an Entra service principal', () => {
  async function onAzure(keys, env = {}) {
    const entra = fakeEntra();
    const server = await serveJson((call) => {
      if (call.url !== '/') return entra(call);

      return call.token === 'entra-marker-2' ? OK : EXPIRED;
    });

    return configured(
      { workspace_url: server.url, ca_certificate_path: server.certificate, ...keys },
      { AZURE_AUTHORITY_HOST: `${server.url}/`, ...env },
    );
  }

  test.each([
    [{ azure_auth: AZURE_AUTH }, {}],
    [{}, ARM],
  ])('from %j and %j signs in, and is renewed', async (keys, env) => {
    const { get, secrets } = await onAzure(keys, env);

    expect((await get()).status).toBe(200);
    expect(secrets.redact(`${AZURE_AUTH.client_secret} entra-marker-2`)).toBe(
      '[redacted] [redacted]',
    );
  });

  test('that is refused gives the reason without the secret', async () => {
    const { get } = await onAzure({ azure_auth: { ...AZURE_AUTH, client_secret: 'wrong-marker' } });

    await expect(get()).rejects.toThrow(
      /Entra refused.*azure_auth.*AADSTS7000215: Invalid secret \[redacted\]\.$/,
    );
  });

  test.each([
    ['adb-1.2.azuredatabricks.net', 'https://login.microsoftonline.com'],
    ['adb-1.2.databricks.azure.us', 'https://login.microsoftonline.us'],
    ['adb-1.2.databricks.azure.cn', 'https://login.chinacloudapi.cn'],
  ])('in a profile for %s is read as one of %s', (host, authority) => {
    const profiles = `[DEFAULT]\nhost = ${host}\nazure_client_id = i\nazure_client_secret = s\nazure_tenant_id = t\n`;

    // Only the config is read. Nothing is sent.
    expect(
      configured({}, { AZURE_AUTHORITY_HOST: '' }, profiles).workspace.credential,
    ).toMatchObject({ kind: 'entra', tenantId: 't', authority });
  });

  test.each([
    [{ azure_auth: AZURE_AUTH, token: 'dapi' }, {}, /both a token and an Entra service principal/],
    [
      {},
      { ...ARM, DATABRICKS_TOKEN: 'dapi' },
      /DATABRICKS_AUTH_TYPE to pat or azure-client-secret/,
    ],
    [{}, { ...ARM, ARM_TENANT_ID: '' }, /has no tenant_id.*ARM_TENANT_ID/],
    [{ azure_auth: { ...AZURE_AUTH, tenant_id: 'a/b' } }, {}, /tenant_id that is not/],
    [
      { azure_auth: AZURE_AUTH },
      { AZURE_AUTHORITY_HOST: 'http://localhost' },
      /AZURE_AUTHORITY_HOST must be/,
    ],
  ])('from %j and %j is a config error', (keys, env, message) => {
    expect(() => configured({ workspace_url: 'localhost', ...keys }, env)).toThrow(message);
  });

  test("in the environment does not displace a profile's login", () => {
    expect(
      configured({}, ARM, loginProfile('DEFAULT', 'localhost')).workspace.credential,
    ).toMatchObject({ kind: 'cli', profile: 'DEFAULT' });
  });
});
