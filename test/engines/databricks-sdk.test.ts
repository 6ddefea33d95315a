import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { COLUMNS, numbered } from '../support/estates.js';
import { writeProfiles } from '../support/fake-sign-in.js';
import { CLIENT, TOKEN } from '../support/fake-workspace.js';
import { richEstate, richWorkspace } from '../support/live-sources.js';
import { execute, fromCondaForge } from '../support/programs.js';

// Databricks' own client checks the fakes, which all other tests take on trust.

const SCRIPT = fileURLToPath(new URL('../support/databricks-sdk.py', import.meta.url));
const UNIFIED = { workspaceId: '11', accountId: 'acc-1' };
const SERVICE_PRINCIPAL = `client_id = ${CLIENT.client_id}\nclient_secret = ${CLIENT.client_secret}`;

let python;

beforeAll(async () => {
  python = join(await fromCondaForge('databricks-sdk', 'databricks-sdk=0.102.0'), 'bin', 'python');
});

/** With no type of sign-in named, the client would go on to try the clouds' metadata services. */
async function askSdk(question, { project, front }, authType) {
  const { stdout } = await execute(python, [SCRIPT, question], {
    env: {
      ...project.env,
      HOME: project.folder,
      REQUESTS_CA_BUNDLE: front.certificatePath,
      DATABRICKS_AUTH_TYPE: authType,
    },
  });

  return JSON.parse(stdout);
}

/** The entries of a page, or else the reply as one object. */
function objectsIn({ body }, path) {
  const reply = JSON.parse(body);
  if (!/max_results|startIndex/.test(path)) return [reply];

  const { schemas: _, ...scimPage } = reply;

  return Object.values(path.includes('/scim/') ? scimPage : reply).find(Array.isArray) ?? [];
}

test.each([
  ["a workspace's own host", undefined, ''],
  [
    'a unified host',
    UNIFIED,
    'workspace_id = 11\naccount_id = acc-1\nexperimental_is_unified_host = true',
  ],
])(
  'on %s, the client signs in and knows every field that the fakes send',
  async (_, unified, ids) => {
    const estate = richEstate().foreignKey('shop.spare.left', ['id'], 'shop.sales.orders');

    for (const name of numbered('lab.many.t', 7))
      estate.table(name, COLUMNS).statement(`SELECT * FROM ${name}`);

    const source = await richWorkspace({}, { estate });
    const { workspace, front, project } = source;
    const sent = [];

    workspace.unified = unified;
    writeProfiles(project, `[DEFAULT]\nhost = ${front.url}\n${SERVICE_PRINCIPAL}\n${ids}\n`);

    front.behaviour = async ({ path }, forward) => {
      const reply = await forward();
      if (path.startsWith('/api/')) sent.push(...objectsIn(reply, path));

      return reply;
    };

    const understood = await askSdk('objects', source, 'oauth-m2m');
    const tables = understood
      .filter(({ table_type }) => table_type)
      .map(({ full_name }) => full_name);

    expect(understood).toEqual(expect.arrayContaining(sent));
    expect(new Set(tables).size).toBe(estate.rows.get('tables').length);
  },
);

test('lakemap and the client take the same settings from the same profiles and variables', async () => {
  const source = await richWorkspace();
  const { project, front } = source;
  const host = `host = ${front.url}`;

  const profiles = [
    `[DEFAULT]\n${host}\ntoken = ${TOKEN}\nwarehouse_id = of-default`,
    `; A comment.\n[bare]\nhost = ${front.url.replace('https://', '')}/\ntoken = other`,
    `[robot]\n${host}/\n${SERVICE_PRINCIPAL}\nWarehouse_ID=of-robot`,
    `[prod.eu]\n${host}\ntoken = dotted\nworkspace_id = 11\naccount_id = acc-1`,
  ].join('\n\n');

  const cases = [
    ['pat', {}],
    ['pat', { DATABRICKS_CONFIG_PROFILE: 'bare' }],
    ['oauth-m2m', { DATABRICKS_CONFIG_PROFILE: 'robot' }],
    ['pat', { DATABRICKS_CONFIG_PROFILE: 'prod.eu' }],
    [
      'pat',
      {
        DATABRICKS_CONFIG_PROFILE: 'prod.eu',
        DATABRICKS_TOKEN: 'own',
        DATABRICKS_WORKSPACE_ID: '12',
      },
    ],
    ['pat', { DATABRICKS_HOST: front.url, DATABRICKS_TOKEN: 'own' }],
    ['pat', {}, '[__settings__]\ndefault_profile = prod.eu'],
  ];

  const ambient = { ...project.useWarehouse({ keys: {} }).env };

  for (const [authType, variables, settings = ''] of cases) {
    project.env = { ...ambient, ...variables };
    writeProfiles(project, `${profiles}\n${settings}\n`);

    const { origin, credential, warehouseId, workspaceId, accountId } =
      project.config().sources[0].workspace;
    const theirs = await askSdk('settings', source, authType);

    expect(theirs, JSON.stringify(variables)).toEqual({
      host: origin,
      token: credential.token ?? null,
      client_id: credential.clientId ?? null,
      client_secret: credential.clientSecret ?? null,
      warehouse_id: warehouseId ?? null,
      workspace_id: workspaceId ?? null,
      account_id: accountId ?? null,
    });
  }
});
