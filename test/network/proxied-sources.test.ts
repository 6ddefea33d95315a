import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { estateOf } from '../support/estates.js';
import { FakeAws, glueTable, OTHER, SECRET_KEY } from '../support/fake-aws.js';
import { FakeProxy, HOSTS } from '../support/fake-proxy.js';
import { CLIENT, FakeWarehouse } from '../support/fake-warehouse.js';
import { role } from '../support/glue.js';
import { Project } from '../support/project.js';
import { ONLY_TABLES, selectOne } from '../support/warehouse-connection.js';

async function behindProxy(type, keys = {}) {
  const proxy = await FakeProxy.start();
  const project = new Project(proxy.env);

  if (type === 'glue') {
    const aws = (await FakeAws.start()).database('sales', [glueTable('orders')]);
    const aws_endpoint_url = proxy.route(HOSTS.aws, aws.url);
    project.useGlue(aws, { aws_endpoint_url, aws_retry_num: 0, ...keys });

    return { proxy, project, aws };
  }

  const warehouse = await FakeWarehouse.start(estateOf('a.b.c'));
  const workspace_url = proxy.route(HOSTS.workspace, warehouse.keys.workspace_url);
  project.useWarehouse(warehouse, { ...ONLY_TABLES, workspace_url, ...keys });

  return { proxy, project, warehouse };
}

/** What doctor says of the connection. */
async function diagnosisOf(project) {
  const { code, stdout } = await project.cli('doctor', '--format', 'json');
  const { failure, message, cure } = JSON.parse(stdout).find(({ check }) => check === 'connection');

  expect(code).toBe(1);
  expect(stdout).not.toContain('marker');

  return `${failure}: ${message} ${cure}`;
}

const PRINCIPAL = { token: undefined, ...CLIENT };

describe.each([
  ['a token', 'unity-catalog', {}],
  ['a service principal', 'unity-catalog', PRINCIPAL],
  ['AWS', 'glue', {}],
])('with %s', (_, type, keys) => {
  test('each fault on the way is told apart, with its cure', async () => {
    const { proxy, project } = await behindProxy(type, keys);

    const cases = [
      [
        { HTTPS_PROXY: 'http://a:marker@127.0.0.1:1' },
        /^proxy_unreachable.*127.0.0.1:1 in HTTPS_PROXY/,
      ],
      [{ HTTPS_PROXY: proxy.host }, /^proxy_login.*wants a user.*407.*user:password@/],
      [{ HTTPS_PROXY: `a:marker@${proxy.host}` }, /^proxy_login.*refused the user/],
      [{ HTTPS_PROXY: 'socks5://a:marker@127.0.0.1:1' }, /^proxy_setting.*HTTPS_PROXY is not/],
      [{ NODE_EXTRA_CA_CERTS: '' }, /^certificate.*not trusted.*NODE_EXTRA_CA_CERTS/],
      [{ refusal: 403 }, /^proxy_refused.*refused to connect to \w+.lakemap.test:443.*NO_PROXY/],
      [{ refusal: 502 }, /^proxy_refused.*could not connect.*502/],
    ];

    for (const [{ refusal, ...env }, expected] of cases) {
      proxy.refusal = refusal;
      Object.assign(project.env, proxy.env, env);

      expect(await diagnosisOf(project)).toMatch(expected);
    }

    const { status, error } = await project.harvest();

    expect(status).toBe('failed');
    expect(error).toContain((await diagnosisOf(project)).replace(/^\w+: /, ''));

    proxy.refusal = undefined;
    expect((await project.harvest()).status).toBe('complete');
  });
});

test.each([
  ['unity-catalog', { token: 'wrong-marker' }, /^login.*refused the credential/],
  ['unity-catalog', { ...PRINCIPAL, client_secret: 'wrong-marker' }, /^login.*client_secret/],
  ['glue', { aws_access_key_id: 'unknown' }, /^login.*Check the keys/],
  ['glue', { aws_role: role(OTHER, 'Read') }, /^permission.*trust policy/],
  ['glue', { aws_endpoint_url: 'http://127.0.0.1:1' }, /^network.*ECONNREFUSED/],
])('%s with %j', async (type, keys, expected) => {
  expect(await diagnosisOf((await behindProxy(type, keys)).project)).toMatch(expected);
});

test('a good token with no right to the warehouse is a matter of permission', async () => {
  const { project, warehouse } = await behindProxy('unity-catalog');
  warehouse.intercept = () => ({ http: 403 });

  expect(await diagnosisOf(project)).toMatch(/^permission.*CAN USE/);
});

test("a proxy's authority can be given as ca_certificate_path", async () => {
  const { proxy, project, warehouse } = await behindProxy('unity-catalog');
  const keys = { workspace_url: `https://${HOSTS.workspace}`, ca_certificate_path: proxy.caPath };

  delete project.env.NODE_EXTRA_CA_CERTS;

  expect(await selectOne(project.useWarehouse(warehouse, keys))).toHaveLength(1);
});

test.each(['https', 'http'])('aws_proxy comes before the environment, for %s', async (scheme) => {
  const { proxy, project, aws } = await behindProxy('glue');
  const keys = { aws_endpoint_url: `${scheme}://${HOSTS.aws}` };

  Object.assign(project.env, { HTTPS_PROXY: '127.0.0.1:1', HTTP_PROXY: '127.0.0.1:1' });

  project.useGlue(aws, { ...keys, aws_proxy: { [scheme]: proxy.url } });
  expect(await project.harvest()).toMatchObject({ status: 'complete', counts: { tables: 1 } });
  expect(project.config().warnings).toEqual([]);

  project.useGlue(aws, { ...keys, aws_proxy: proxy.host });
  expect(await diagnosisOf(project)).toMatch(/^proxy_login.*in aws_proxy/);

  project.useGlue(aws, { ...keys, aws_proxy: { [scheme]: 'ftp://a:marker@127.0.0.1' } });
  expect(() => project.config()).toThrow(/aws_proxy.*must be an address/);
});

test('a role that the SDK assumes for a profile is asked for through the proxy', async () => {
  const keys = { aws_access_key_id: '', aws_secret_access_key: '', aws_profile: 'reader' };
  const { proxy, project, aws } = await behindProxy('glue', keys);
  const file = join(project.folder, 'aws-config');

  aws.roles.set(role(OTHER, 'Read'), { trusts: 'root' });
  writeFileSync(
    file,
    `[profile base]\naws_access_key_id = root\naws_secret_access_key = ${SECRET_KEY}\n` +
      `[profile reader]\nsource_profile = base\nrole_arn = ${role(OTHER, 'Read')}\n`,
  );

  // The SDK reads the process's own environment.
  vi.stubEnv('AWS_CONFIG_FILE', file);
  onTestFinished(() => vi.unstubAllEnvs());

  proxy.refusal = 403;
  expect(await diagnosisOf(project)).toMatch(/^proxy_refused.*signing in/);

  proxy.refusal = undefined;
  expect((await project.harvest()).status).toBe('complete');
  expect(aws.inputsOf('AssumeRole')).toHaveLength(1);
});
