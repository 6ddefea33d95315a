import { expect, test } from 'vitest';
import { accessTo, ONLY_ACCESS, withGrants } from '../../support/access.js';
import { COLUMNS, estateOf } from '../../support/estates.js';
import { FakeWarehouse, PRINCIPAL } from '../../support/fake-warehouse.js';
import { Project, seeded } from '../../support/project.js';

const OTHER = 'other@example.com';
const TABLE = { group_membership_table: 'admin.people.group_membership' };

function owned({ catalog = OTHER, schema = OTHER, table = OTHER, grantee = OTHER } = {}) {
  return withGrants(estateOf())
    .add('catalogs', { catalog_name: 'c', catalog_owner: catalog })
    .add('schemata', { catalog_name: 'c', schema_name: 's', schema_owner: schema })
    .table('c.s.t', COLUMNS, { owner: table })
    .grant('c.s.t', grantee, 'SELECT');
}

const inTeam = (row) =>
  owned({ grantee: 'team' }).add('group_membership', { group_name: 'team', ...row });

test.each([
  ["a stranger's grant on a stranger's table", true, owned()],
  ['its own grant', false, owned({ grantee: PRINCIPAL })],
  ['a grant to everyone', false, owned({ grantee: 'account users' })],
  ['a grant on its own table', false, owned({ table: PRINCIPAL })],
  ["a grant in an unknown group's schema", false, owned({ schema: 'stewards' })],
  ['a grant in a catalog of no known owner', false, owned({ catalog: null })],
  ['a grant to an unknown group', false, owned({ grantee: 'team' })],
  ['a grant to a group that it is not in', true, inTeam({ member_email: OTHER }), TABLE],
  ['a grant to its own group', false, inTeam({ member_email: PRINCIPAL }), TABLE],
  ['a grant to a group with a nameless member', false, inTeam({ member_id: '7' }), TABLE],
  ['its own grant, and its word', true, owned({ grantee: PRINCIPAL }), { sees_all_grants: true }],
  ['proof, against its word', false, owned(), { sees_all_grants: false }],
])('a live reader with %s sees all grants: %s', async (_, isComplete, estate, keys = {}) => {
  const project = new Project().useWarehouse(await FakeWarehouse.start(estate), {
    ...ONLY_ACCESS,
    ...keys,
  });
  await project.harvest();

  const { is_complete, caveats } = await accessTo(project, 'c.s.t');

  expect(is_complete).toBe(isComplete);
  expect(caveats.join().includes('sees_all_grants')).toBe(!isComplete);
});

const twoGroups = () => owned({ grantee: 'x' }).grant('c', 'y', 'USE_CATALOG');

test.each([
  ['one principal and everyone', false, owned().grant('c', 'account users', 'USE_CATALOG')],
  ['two groups', true, twoGroups()],
  ['two groups that share a member', false, twoGroups().group('x', OTHER).group('y', 'x')],
  ['two groups that share none', true, twoGroups().group('x', OTHER).group('y', 'b@example.com')],
  ['a user and their group', false, owned().grant('c', 'y', 'BROWSE').group('y', OTHER)],
])('an export that names %s is whole: %s', async (_, isComplete, estate) => {
  const { project } = await seeded(estate);

  expect((await accessTo(project, 'c.s.t')).is_complete).toBe(isComplete);
});

test('grants that could not be read make only their catalog incomplete', async () => {
  const warehouse = await FakeWarehouse.start(owned().table('d.s.t', COLUMNS));
  const project = new Project().useWarehouse(warehouse, { ...ONLY_ACCESS, sees_all_grants: true });
  await project.harvest();

  warehouse.deny('table_privileges', 'c');
  await project.harvest();

  expect(await accessTo(project, 'c.s.t')).toMatchObject({
    entries: [{ privileges: ['OWNER', 'SELECT'] }],
    is_complete: false,
    caveats: [expect.stringContaining("Could not read grants on tables, so an earlier run's")],
  });
  expect((await accessTo(project, 'd.s.t')).is_complete).toBe(true);
});

test.each(['include_grants', 'include_ownership'])('without %s, access says so', async (key) => {
  const { project } = await seeded(owned(), { sees_all_grants: true, [key]: false });

  expect(await accessTo(project, 'c.s.t')).toMatchObject({
    is_complete: false,
    caveats: [expect.stringContaining(`Set ${key}: true`)],
  });
});

test("a table's permissions and a diff are marked wherever access is", async () => {
  const { project } = await seeded(owned());
  const caveats = [expect.stringMatching(/^Run 1 did not see every grant/)];

  expect((await project.json('show', 'c.s.t')).permissions_are_complete).toBe(false);

  await project.seed(twoGroups());

  expect((await project.json('show', 'c.s.t')).permissions_are_complete).toBe(true);
  expect((await project.json('diff')).grants).toMatchObject({ is_complete: false, caveats });
  expect((await project.cli('diff')).stderr).toContain('grants are possibly incomplete');

  await project.seed();

  expect((await project.json('diff')).grants).toMatchObject({ is_complete: true, caveats: [] });
  expect((await project.cli('diff')).stderr).toBe('');
});
