import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hashConfig } from '../../../src/config/config.js';
import { accessTo, membersOf, ONLY_ACCESS, verdictsOn, withGrants } from '../../support/access.js';
import { estateOf } from '../../support/estates.js';
import { CLIENT, FakeWarehouse, TOKEN } from '../../support/fake-warehouse.js';
import { Project, runInProcess, seeded } from '../../support/project.js';

const ROBOT = '0a1b2c3d-0000-4000-8000-000000000002';
const ADMIN_TOKEN = 'dapi-admin-marker-52c1';

const granted = () =>
  withGrants(estateOf('c.s.t'))
    .grant('c', 'staff', 'USE_CATALOG', 'USE_SCHEMA')
    .grant('c.s.t', ROBOT, 'SELECT');

const grouped = () => granted().group('staff', 'robots', 'a@example.com').group('robots', ROBOT);

const namesIn = async (project, group) => (await membersOf(project, group)).map(({ name }) => name);

async function checkOf(project) {
  const { stdout } = await project.cli('doctor', '--format', 'json');

  return JSON.parse(stdout).find(({ check }) => check === 'group_membership');
}

describe('in an export', () => {
  test('its absence is not remarked on, but its loss is, and keeps the members', async () => {
    const { project, report } = await seeded(granted(), { catalogs: ['c'] });

    expect(report.status).toBe('complete');
    expect(JSON.stringify(report)).not.toContain('group_membership');

    await project.seed(grouped());

    expect((await project.seed(granted())).unread).toMatchObject([{ feature: 'group_membership' }]);
    expect(await namesIn(project, 'staff')).toEqual([ROBOT, 'a']);

    await project.seed(granted(), { acceptRemovals: true });

    expect(await namesIn(project, 'staff')).toEqual([]);
  });

  test.each([
    ['group_name,member_email\nstaff,a@example.com\n', ['a@example.com']],
    ['group_name,member_display\nstaff,inner\ninner,Clerk\n', ['Clerk']],
    [
      'group_id,group_name,member_id,member_display,member_type\n1,staff,2,old name,GROUP\n2,inner,3,Clerk,USER\n2,inner,4,Clerk,USER\n',
      ['Clerk', 'Clerk'],
    ],
  ])('it needs few columns: %j', async (text, names) => {
    const project = new Project().writeExport(granted());
    writeFileSync(join(project.exportFolder, 'group_membership.csv'), text);

    expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
    expect(await namesIn(project, 'staff')).toEqual(names);
  });

  test('a member who leaves is removed, and a group outlives a catalog of its name', async () => {
    const { project } = await seeded(grouped().table('staff.s.t', ['id int']));
    await project.seed(granted().group('staff', 'a@example.com'), { acceptRemovals: true });

    expect(await namesIn(project, 'staff')).toEqual(['a']);
    expect(await namesIn(project, 'robots')).toEqual([]);
  });
});

describe('in a table', () => {
  const named = { ...ONLY_ACCESS, group_membership_table: 'admin.people.group_membership' };
  const snapshot = { ...ONLY_ACCESS, snapshot_schema: 'admin.snapshot' };

  test.each([named, snapshot])('it is read, and kept when denied: %j', async (keys) => {
    const warehouse = await FakeWarehouse.start(grouped());
    const project = new Project().useWarehouse(warehouse, keys);

    expect((await project.harvest()).warnings).toEqual([]);

    warehouse.deny('group_membership');

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      warnings: [
        { message: expect.stringMatching(/GRANT SELECT ON TABLE admin.\w+.group_membership/) },
      ],
    });
    expect((await verdictsOn(project, 'c.s.t'))[ROBOT]).toBe('R');
  });

  test('it must exist only if the config names it', async () => {
    const warehouse = await FakeWarehouse.start(granted());

    expect(await new Project().useWarehouse(warehouse, snapshot).harvest()).toMatchObject({
      warnings: [],
      not_provided: [],
    });
    expect(await checkOf(new Project().useWarehouse(warehouse, named))).toMatchObject({
      status: 'warning',
      cure: expect.stringContaining('group_membership_table'),
    });
  });

  test.each(['probe', 'other'])(
    'a view that fails costs only itself, in the %s read',
    async (kind) => {
      const warehouse = await FakeWarehouse.start(grouped());
      warehouse.intercept = ({ method, statement }) =>
        method === 'ExecuteStatement' &&
        statement.kind === kind &&
        statement.text.includes('admin.people')
          ? { sqlError: '[CAST_INVALID_INPUT] The value cannot be cast.' }
          : undefined;

      expect(await new Project().useWarehouse(warehouse, named).harvest()).toMatchObject({
        status: 'complete',
        warnings: [{ message: expect.stringContaining('CAST_INVALID_INPUT') }],
      });
    },
  );

  test('sql export names it only in a comment', async () => {
    const { stdout } = await runInProcess(['sql', 'export']);

    expect(stdout).toMatch(/^-- .*group_membership/m);
    expect(stdout.replace(/^--.*/gm, '')).not.toMatch(/group_/);
  });
});

describe('from SCIM', () => {
  async function connected(scim = true) {
    const warehouse = await FakeWarehouse.start(granted());

    warehouse.validTokens.add(ADMIN_TOKEN);
    warehouse.scim.lists = {
      Groups: [
        { id: '1', displayName: 'vacant' },
        {
          id: '2',
          displayName: 'staff',
          members: [{ value: '3', $ref: 'Groups/3' }, { value: '10' }],
        },
        {
          id: '3',
          displayName: 'robots',
          members: [{ value: '20', $ref: 'ServicePrincipals/20' }],
        },
      ],
      Users: [{ id: '10', userName: 'a@example.com', displayName: 'Analyst' }],
      ServicePrincipals: [{ id: '20', applicationId: ROBOT, displayName: 'Loader' }],
    };

    return {
      scim: warehouse.scim,
      warehouse,
      project: new Project().useWarehouse(warehouse, { ...ONLY_ACCESS, scim }),
    };
  }

  test('nothing is asked by default', async () => {
    const { scim, warehouse, project } = await connected();
    await project.useWarehouse(warehouse).harvest();

    expect(scim.requests).toEqual([]);
    expect((await checkOf(project)).status).toBe('off');
  });

  test('it is paged and paced, waits when throttled, and keeps its own token secret', async () => {
    const { scim, warehouse, project } = await connected({ token: ADMIN_TOKEN });
    scim.adminToken = ADMIN_TOKEN;
    scim.intercept = () =>
      scim.requests.length === 5 ? { http: 429, headers: { 'retry-after': '1' } } : undefined;

    expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
    expect(await membersOf(project, 'staff')).toEqual([
      { name: 'Analyst', email: 'a@example.com' },
      { name: 'Loader', email: null },
    ]);
    expect((await verdictsOn(project, 'c.s.t'))[ROBOT]).toBe('R');

    // The probe reads as far as the first member.
    const read = scim.requests.slice(3);

    expect(
      read.map(({ list, id, startIndex }) => (id ? `#${id}` : list[0] + startIndex)).join(' '),
    ).toBe('G1 #1 #1 #2 G3 #3 G4 U1 U2 S1 S2');
    expect(read[2].at - read[1].at).toBeGreaterThan(950);
    expect(read.at(-1).at - read[0].at).toBeGreaterThan(2000);

    const config = project.config();
    const files = readdirSync(project.home, { withFileTypes: true }).filter((each) =>
      each.isFile(),
    );

    expect(config.secrets.redact(ADMIN_TOKEN)).toBe('[redacted]');
    expect(hashConfig(config)).toBe(
      hashConfig(project.useWarehouse(warehouse, { ...ONLY_ACCESS, scim: true }).config()),
    );
    expect(files.map(({ name }) => readFileSync(join(project.home, name))).join()).not.toContain(
      ADMIN_TOKEN,
    );
  });

  test('a crash costs only the page in hand', async () => {
    const { scim, project } = await connected(CLIENT);
    const onCommit = () => {
      if (scim.requests.at(-1)?.list === 'Users') throw new Error('Simulated crash');
    };

    expect((await project.harvest(undefined, { onCommit })).status).toBe('failed');
    scim.requests.length = 0;

    expect((await project.harvest()).status).toBe('complete');
    expect(scim.requests[0]).toMatchObject({ list: 'Users', startIndex: 2 });
    expect(scim.requests.map(({ token }) => token)).not.toContain(TOKEN);
    expect(await namesIn(project, 'staff')).toEqual(['Analyst', 'Loader']);
  });

  test('groups shown without members, or an outage halfway, keep the earlier members', async () => {
    const { scim, project } = await connected();
    await project.harvest();

    scim.adminToken = ADMIN_TOKEN;

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      warnings: [{ message: expect.stringMatching(/lists no member.*workspace admin/) }],
    });
    expect(await checkOf(project)).toMatchObject({
      status: 'warning',
      cure: expect.stringContaining('workspace admin'),
    });

    scim.adminToken = undefined;
    scim.lists.Groups[1].members.pop();
    scim.intercept = ({ list }) => (list === 'Users' ? { http: 500 } : undefined);

    expect((await project.harvest()).warnings).toMatchObject([
      { message: expect.stringContaining('HTTP 500') },
    ]);
    expect(await namesIn(project, 'staff')).toEqual(['Analyst', 'Loader']);
    expect((await accessTo(project, 'c.s.t')).caveats).toContainEqual(
      expect.stringContaining('Could not read the members of groups'),
    );
  });

  test('a refused sign-in costs only membership', async () => {
    const { project } = await connected({ ...CLIENT, client_secret: 'wrong-marker' });

    expect(await project.harvest()).toMatchObject({
      status: 'complete',
      warnings: [{ message: expect.stringContaining('Check client_id and client_secret') }],
    });
  });

  test('its keys are checked', async () => {
    const { warehouse, project } = await connected();
    const configOf = (keys) => project.useWarehouse(warehouse, keys).config();

    project.env.DATABRICKS_CONFIG_FILE = join(project.folder, 'profiles');
    writeFileSync(
      project.env.DATABRICKS_CONFIG_FILE,
      `[admin]\ntoken = ${ADMIN_TOKEN}\n[far]\nhost = https://127.0.0.1:1\ntoken = ${ADMIN_TOKEN}\n`,
    );

    expect(
      configOf({ scim: { profile: 'admin' } }).sources[0].membership.own.credential.token,
    ).toBe(ADMIN_TOKEN);
    expect(configOf({ scim: false }).sources[0].membership).toBeUndefined();
    expect(() => configOf({ scim: { profile: 'far' } })).toThrow(/scim.profile.*another host/);
    expect(() => configOf({ scim: { client_id: 'x' } })).toThrow(/scim.client_secret.*required/);
    expect(() => configOf({ scim: 'maybe' })).toThrow(/scim.*true or false/);
    expect(() => configOf({ scim: true, group_membership_table: 'a.b.c' })).toThrow(/Remove one/);
  });
});
