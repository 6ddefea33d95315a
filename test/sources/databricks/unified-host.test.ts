import { expect, test } from 'vitest';
import { Tokens } from '../../../src/sources/databricks/warehouse/tokens.js';
import { ONLY_ACCESS } from '../../support/access.js';
import { AwkwardFront, only } from '../../support/awkward-front.js';
import { estateOf } from '../../support/estates.js';
import { writeProfiles } from '../../support/fake-sign-in.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { CLIENT, TOKEN } from '../../support/fake-workspace.js';
import { richWorkspace } from '../../support/live-sources.js';
import { Project } from '../../support/project.js';

const HOST = 'https://127.0.0.1:1';
const ELSEWHERE = 'https://127.0.0.1:2';

function signIn(project) {
  const { sources, secrets } = project.config();

  return new Tokens(sources[0].workspace, secrets).current();
}

test.each([
  [{ workspace_url: `${HOST}/explore?o=11` }, {}, '11'],
  [{ workspace_url: `${HOST}/?o=11&w=7a99-b4` }, {}, '7a99-b4'],
  [{ workspace_url: `${HOST}?workspace_id=12` }, {}, '12'],
  [{ workspace_url: `${HOST}?o=tenant` }, {}, undefined],
  [{ workspace_url: HOST, warehouse_id: '/sql/1.0/warehouses/abc?o=13' }, {}, '13'],
  [{}, { DATABRICKS_HOST: `${HOST}/?o=14` }, '14'],
  [{ workspace_url: `${HOST}?o=11` }, { DATABRICKS_WORKSPACE_ID: '15' }, '11'],
  [{ profile: 'unified' }, {}, '16'],
  [{ profile: 'unified' }, { DATABRICKS_WORKSPACE_ID: '15' }, '15'],
  [{ profile: 'unified', workspace_url: ELSEWHERE }, {}, undefined],
])('%j with the variables %j means the workspace %s', (keys, env, id) => {
  const project = new Project(env).useWarehouse({ keys: { token: TOKEN } }, keys);

  writeProfiles(project, `[unified]\nhost = ${HOST}\nworkspace_id = 16\n`);

  expect(project.config().sources[0].workspace.workspaceId).toBe(id);
});

test('a unified host is signed in to where it says, and each request names the workspace', async () => {
  const warehouse = await FakeWarehouse.start(estateOf('c.s.t'));
  const { workspace_url, ca_certificate_path } = warehouse.keys;
  const front = await AwkwardFront.before(workspace_url, ca_certificate_path);

  warehouse.unified = { workspaceId: '11', accountId: 'acc-1' };

  const project = new Project().useWarehouse(warehouse, {
    ...ONLY_ACCESS,
    ...CLIENT,
    token: undefined,
    workspace_url: `${front.url}/?o=11&a=acc-1`,
    ca_certificate_path: front.certificatePath,
  });

  expect(await project.harvest()).toMatchObject({ status: 'complete', counts: { tables: 1 } });

  const signed = front.requests.filter(({ headers }) => /^Bearer/.test(headers.authorization));

  expect(new Set(signed.map(({ headers }) => headers['x-databricks-org-id']))).toEqual(
    new Set(['11']),
  );
  expect(signed.map(({ path }) => path)).toContain('/sql/1.0/warehouses/test?o=11');
});

test('a unified host that needs the account says where to give it', async () => {
  const { workspace, project } = await richWorkspace();

  workspace.unified = { workspaceId: '11', accountId: 'acc-1' };

  await expect(signIn(project)).rejects.toThrow(/\?a=.*DATABRICKS_ACCOUNT_ID/);
});

test.each([
  ['says nothing of signing in', { status: 404 }],
  ['names another host', { status: 200, body: `{"oidc_endpoint": "${ELSEWHERE}/oidc"}` }],
])('a workspace that %s is signed in to at the usual path', async (_, reply) => {
  const { front, project } = await richWorkspace();

  front.behaviour = only('/databricks-config', () => reply);

  await signIn(project);

  expect(front.requests.map(({ path }) => path)).toEqual([
    '/.well-known/databricks-config',
    '/oidc/v1/token',
  ]);
});

test('the workspaces of one host each have a Hive metastore of their own', () => {
  const sources = ['11', '12', '13'].map((id) => ({
    name: id,
    type: 'unity-catalog',
    config: { workspace_url: `${HOST}?o=${id}`, warehouse_id: 'test', token: TOKEN },
  }));
  const { sources: configured } = new Project().configure({ sources }).config();

  const probes = configured.map((source) =>
    source.completeProbe({ hive: {} }, { sources: configured, stored: [] }),
  );

  expect(new Set(probes.map(({ hive }) => hive.catalog)).size).toBe(3);
});
