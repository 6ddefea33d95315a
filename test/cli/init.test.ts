import { existsSync, readFileSync, rmSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { runCli } from '../../src/cli/program.js';
import { loginProfile, serveJson, standInCli, writeProfiles } from '../support/fake-sign-in.js';
import { Project } from '../support/project.js';

const FIRST_PAGE = {
  warehouses: [
    { id: 'cold', name: 'Classic', state: 'STOPPED' },
    { id: 'gone', name: 'Old', state: 'DELETED' },
    { name: 'No id' },
  ],
  next_page_token: 'a+b',
};
const LAST_PAGE = { warehouses: [{ id: '0123', name: 'Shared\u001b[2J', state: 'RUNNING' }] };

function listing({ url }) {
  if (url === '/api/2.0/sql/warehouses') return [200, FIRST_PAGE];

  return url === '/api/2.0/sql/warehouses?page_token=a%2Bb' ? [200, LAST_PAGE] : [404, {}];
}

/** A project with no config yet, whose profiles are all logins to one fake workspace. */
async function laptop(names, answer = listing) {
  const server = await serveJson(answer);
  const project = new Project({ DATABRICKS_CLI_PATH: standInCli().path });
  const args = ['init', '--ca-certificate-path', server.certificate];

  rmSync(project.configFile);
  writeProfiles(project, names.map((name) => loginProfile(name, server.url)).join(''));

  return {
    server,
    project,
    init: (...flags) => project.cli(...args, ...flags),
    typing: (...keys) => onTerminal(project, args, keys),
    written: () => project.config().sources[0].workspace,
  };
}

/** Types the next keys whenever a prompt appears. */
async function onTerminal(project, args, keys) {
  const [stdin, stderr] = [0, 1].map(() => Object.assign(new PassThrough(), { isTTY: true }));
  let screen = '';

  stderr.on('data', (chunk) => {
    screen += chunk;
    if (/(\[1\]|address): /.test(chunk)) setImmediate(() => stdin.write(keys.shift() ?? ''));
  });

  const code = await runCli(project.args(...args), {
    stdin,
    stdout: stderr,
    stderr,
    env: project.env,
  });

  return { code, screen };
}

describe('with no terminal, init', () => {
  test('takes the default profile and a running warehouse, and names the others', async () => {
    const { init, written, project } = await laptop(['dev', 'DEFAULT']);
    const { stderr } = await init();

    expect(stderr).toMatch(
      /profile DEFAULT. Others, for --profile: dev.*Shared.*0123.*Classic \(cold/s,
    );
    expect(stderr).not.toContain('\u001b');
    expect(stderr).not.toContain('gone');
    expect(written()).toMatchObject({ warehouseId: '0123', credential: { profile: 'DEFAULT' } });
    expect(readFileSync(project.configFile, 'utf8')).not.toContain('marker');
  });

  test('does not guess among several profiles', async () => {
    const { init, written } = await laptop(['dev', 'prod']);

    expect(await init()).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--profile: dev, prod'),
    });

    await init('--profile', 'prod');
    expect(written().credential.profile).toBe('prod');
  });

  test('prefers the variables, and leaves the token in them', async () => {
    const { init, written, project, server } = await laptop(['dev']);
    Object.assign(project.env, { DATABRICKS_HOST: server.url, DATABRICKS_TOKEN: 'dapi-marker' });

    expect((await init()).stderr).toContain('To use a profile (dev)');
    expect(written()).toMatchObject({ warehouseId: '0123', credential: { token: 'dapi-marker' } });
    expect(readFileSync(project.configFile, 'utf8')).not.toContain('marker');
  });

  test('finds the profile of a pasted address, and keeps its workspace id', async () => {
    const { init, written, server } = await laptop(['dev']);
    await init('--workspace-url', `${server.url}/explore?o=1`);

    expect(written()).toMatchObject({
      origin: server.url,
      workspaceId: '1',
      credential: { profile: 'dev' },
    });
  });

  test("keeps the environment's warehouse, unless told to use none", async () => {
    const { init, written, project, server } = await laptop(['dev']);
    project.env.DATABRICKS_WAREHOUSE_ID = 'named';

    await init();
    expect(written().warehouseId).toBe('named');

    await init('--force', '--no-warehouse');
    expect(written().warehouseId).toBeUndefined();
    expect(server.requests).toEqual([]);
  });

  test.each([
    [[200, {}], 'none that you may use'],
    [[403, { error_code: 'PERMISSION_DENIED' }], 'was denied'],
    [[502, '<html>'], 'HTTP 502'],
  ])('writes a config with no warehouse after the reply %j', async (reply, remark) => {
    const { init, written } = await laptop(['dev'], () => reply);

    expect(await init()).toMatchObject({ code: 0, stderr: expect.stringContaining(remark) });
    expect(written().warehouseId).toBeUndefined();
  });

  test('writes a config when it cannot connect', async () => {
    const { project, written } = await laptop(['dev']);

    expect(await project.cli('init')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('certificate'),
    });
    expect(written().credential.profile).toBe('dev');
  });

  test('says how to sign in when it finds nothing', async () => {
    const { init } = await laptop([]);

    expect(await init()).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(
        /No Databricks workspace.*databricks auth login.*DATABRICKS_TOKEN.*--from DIR/s,
      ),
    });
  });
});

describe('on a terminal, init', () => {
  test('asks for the profile and the warehouse until it understands', async () => {
    const { typing, written } = await laptop(['dev', 'prod']);
    const { screen } = await typing('9\r', '2\r', '2\r');

    expect(screen).toContain('Type a number from 1 to 3.');
    expect(written()).toMatchObject({ warehouseId: 'cold', credential: { profile: 'prod' } });
  });

  test('asks for an address when there is no profile, and takes no warehouse for an answer', async () => {
    const { typing, written, project, server } = await laptop([]);
    project.env.DATABRICKS_TOKEN = 'dapi-marker';

    await typing('not an address\r', `${server.url}/\r`, '3\r');
    project.env.DATABRICKS_WAREHOUSE_ID = 'later';

    expect(written()).toMatchObject({ origin: server.url, warehouseId: undefined });
  });

  test.each(['\u0003', '\u0004'])('writes nothing after %j', async (key) => {
    const { typing, project } = await laptop(['dev']);

    expect(await typing('\r', key)).toMatchObject({
      code: 1,
      screen: expect.stringContaining('nothing was written'),
    });
    expect(existsSync(project.configFile)).toBe(false);
  });
});
