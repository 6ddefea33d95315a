// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the config's own variables.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hashConfig } from '../../src/config/config.js';
import { harvestKeys } from '../../src/config/top-level-keys.js';
import { unityCatalogKeys } from '../../src/sources/databricks/config/keys.js';
import { exportKeys } from '../../src/sources/export/config.js';
import { glueKeys } from '../../src/sources/glue/config/keys.js';
import { Project } from '../support/project.js';

const WORKSPACE = 'workspace_url: "https://127.0.0.1:1", warehouse_id: w, token: marker-secret';

function projectWith(yaml, env = {}) {
  const project = new Project(env);
  writeFileSync(project.configFile, yaml);

  return project;
}

const workspace = (keys) => `sources: [{ type: unity-catalog, config: { ${keys} } }]`;
const sourceOf = (yaml, env) => projectWith(yaml, env).config().sources[0];

describe('a bad config gives the file, the key and the cure, and changes nothing', () => {
  test.each([
    ['', /sources: must be a list of sources.*lakemap init/],
    ['- a', /expected keys such as "sources:"/],
    [
      'sources:\n  - type: glue\n\ttoken: marker-secret',
      /line 3, column 1: Tabs are not allowed.*with spaces/,
    ],
    ['name: a\nname: b', /line 2, column 1: name is already given on line 1/],
    [
      'sources: [{ type: snowflake }]',
      /sources\[0\]\.type: must be one of: unity-catalog, glue, export/,
    ],
    [
      'sources: [{ type: export, config: { pth: x } }]',
      /sources\[0\]\.config\.path: is required.*\n.*pth: unknown key.*Did you mean path\?/,
    ],
    [
      'sources: [{ type: export, config: { path: nowhere } }]',
      /config\.path: .*nowhere is not a folder/,
    ],
    [workspace(`${WORKSPACE}, catalogs: main`), /config\.catalogs: must be a list/],
    [workspace(`${WORKSPACE}, include_tags: maybe`), /include_tags: must be true or false/],
    [
      workspace(`${WORKSPACE}, lineage_lookback_days: 0`),
      /lineage_lookback_days: must be a whole number from 1 to 3650/,
    ],
    [
      workspace(`${WORKSPACE}, table_pattern: { deny: ["*_old"] }`),
      /table_pattern\.deny\[0\]: is not a valid regular expression.*"\.\*"/,
    ],
    [workspace(`${WORKSPACE}, snapshot_schema: one`), /snapshot_schema: must have two parts/],
    [
      workspace(`${WORKSPACE}, client_id: c, client_secret: s`),
      /both a token and a service principal/,
    ],
    [
      workspace(`${WORKSPACE}, ca_certificate_path: lakemap.yml`),
      /ca_certificate_path: .*holds no certificate/,
    ],
    [workspace(`${WORKSPACE}, profile: nope`), /profile: .*has no profile named nope/],
    [
      workspace('workspace_url: "http://workspace.invalid", warehouse_id: w, token: t'),
      /workspace_url: must be an address such as https:/,
    ],
    [workspace('workspace_url: 127.0.0.1, warehouse_id: w'), /token: no credential was found/],
    [workspace('token: "${NOT_SET}"'), /config\.token: the variable NOT_SET is not set/],
    [
      `${workspace(WORKSPACE)}\nstore: mysql://u:marker-secret@127.0.0.1/d`,
      /store: must be a URL such as postgres:/,
    ],
    [
      `${workspace(WORKSPACE)}\nduplicates: { threshold: 50 }`,
      /duplicates\.threshold: must be a number from 0.1 to 1/,
    ],
    [
      'sources: [{ type: export, config: { path: . } }, { type: export, config: { path: ./ } }]',
      /sources\[1\]\.name: two sources are called export:/,
    ],
  ])('%j', async (yaml, message) => {
    const project = projectWith(yaml);
    const { code, stdout, stderr } = await project.cli('harvest');

    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toContain(project.configFile);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/marker-secret|\n\s+at /);
    expect(existsSync(project.home)).toBe(false);
  });
});

test('a key that is unknown, or known and not implemented, gives a warning that names it', () => {
  const { warnings } = projectWith(
    `${workspace(`${WORKSPACE}, include_notebooks: true, include_tag: false`)}\nsinks: []`,
  ).config();

  expect(warnings.map((warning) => warning.replace(/.*yml: /, '')).sort()).toEqual([
    'sources[0].config.include_notebooks: not implemented, and ignored.',
    'sources[0].config.include_tag: unknown key, ignored. Did you mean include_tags?',
  ]);
});

test('an unquoted id keeps its digits, and variables can give numbers and flags', () => {
  const yaml = workspace(
    'workspace_url: 127.0.0.1, token: $T, warehouse_id: 0123e45678901234, page_size: "${N:-7}", include_views: "${V}"',
  );

  expect(sourceOf(yaml, { T: 'from-env', V: 'False' })).toMatchObject({
    workspace: { warehouseId: '0123e45678901234', credential: { token: 'from-env' } },
    pageSize: 7,
    reads: { switchedOff: ['views'] },
  });
});

test('a source with no name is known by its place, but an export wherever it is', () => {
  const project = projectWith('sources: [{ type: export, config: { path: export } }]');

  expect(project.config().sources[0].id).toBe('export');
  expect(sourceOf(workspace(`${WORKSPACE}, platform_instance: eu`)).id).toBe(
    'unity-catalog:127.0.0.1:1:eu',
  );
});

test('the hash ignores credentials, and notices what is read', () => {
  const hashOf = (keys) => hashConfig(projectWith(workspace(keys)).config());

  expect(hashOf(WORKSPACE.replace('marker-secret', 'rotated'))).toBe(hashOf(WORKSPACE));
  expect(hashOf(`${WORKSPACE}, catalogs: [a]`)).not.toBe(hashOf(WORKSPACE));
});

test("commands that only read do not need the sources' variables", async () => {
  expect((await projectWith(workspace('token: "${NOT_SET}"')).cli('tables')).code).toBe(0);
});

describe("Databricks' own settings", () => {
  const PROFILES = `[DEFAULT]\r\nhost = https://default.localhost/\r\ntoken = default-token\r\nwarehouse_id = d\r\n
[adb-1.localhost]\nhost = named.localhost:8443\nclient_id = id\nclient_secret = secret\nwarehouse_id = n\n`;

  function workspaceWith(keys, env = {}, profiles = PROFILES) {
    const project = projectWith(workspace(keys), env);

    project.env.DATABRICKS_CONFIG_FILE = join(project.folder, 'databrickscfg');
    writeFileSync(project.env.DATABRICKS_CONFIG_FILE, profiles);

    return project.config().sources[0].workspace;
  }

  const NAMED = {
    origin: 'https://named.localhost:8443',
    warehouseId: 'n',
    credential: { kind: 'service-principal', clientId: 'id' },
  };

  test('come from the default profile when nothing else is set', () => {
    expect(workspaceWith('')).toMatchObject({
      origin: 'https://default.localhost',
      credential: { token: 'default-token' },
    });
  });

  test('come from a named profile, which inherits nothing', () => {
    expect(workspaceWith('profile: adb-1.localhost')).toMatchObject(NAMED);
    expect(workspaceWith('', { DATABRICKS_CONFIG_PROFILE: 'adb-1.localhost' })).toMatchObject(
      NAMED,
    );
    expect(
      workspaceWith('', {}, `${PROFILES}[__settings__]\ndefault_profile = adb-1.localhost\n`),
    ).toMatchObject(NAMED);
  });

  test('come from the config before the environment', () => {
    const env = {
      DATABRICKS_HOST: 'env.localhost',
      DATABRICKS_TOKEN: 'env-token',
      DATABRICKS_WAREHOUSE_ID: 'e',
    };

    expect(
      workspaceWith('client_id: id, client_secret: s, warehouse_id: /sql/1.0/warehouses/abc', env),
    ).toMatchObject({
      origin: 'https://env.localhost',
      warehouseId: 'abc',
      credential: { kind: 'service-principal' },
    });
  });

  test("never send the default profile's token to another host", () => {
    expect(() => workspaceWith('workspace_url: other.localhost, warehouse_id: w')).toThrow(
      'no credential was found',
    );
  });

  test("send a profile's token to another host only if the config names both", () => {
    const profiles = '[a]\nhost = a.localhost\ntoken = of-a\n';
    const env = { DATABRICKS_CONFIG_PROFILE: 'a' };
    const tokenFor = (keys) => workspaceWith(keys, env, profiles).credential.token;

    expect(() => tokenFor('workspace_url: b.localhost')).toThrow('no credential was found');
    expect(tokenFor('workspace_url: a.localhost')).toBe('of-a');
    expect(tokenFor('workspace_url: b.localhost, profile: a')).toBe('of-a');
  });
});

test('docs/reference/config.md describes every key', () => {
  const manual = readFileSync(new URL('../../docs/reference/config.md', import.meta.url), 'utf8');
  const keys = [harvestKeys, unityCatalogKeys, exportKeys, glueKeys].flatMap((schema) =>
    Object.keys(schema.shape),
  );

  expect(keys.filter((key) => !manual.includes(`\`${key}`))).toEqual([]);
});
