import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accessTo, membersOf, ONLY_ACCESS, verdictsOn, withGrants } from '../../support/access.js';
import { estateOf } from '../../support/estates.js';
import { FakeWarehouse, TOKEN } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';

const ADMIN_TOKEN = 'dapi-admin-marker-52c1';
const ANN = 'ann@example.com';

const granted = () =>
  withGrants(estateOf('c.s.t'))
    .grant('c', 'staff', 'USE_CATALOG', 'USE_SCHEMA')
    .grant('c.s.t', ANN, 'SELECT');

/** Two configs for one store. Both call their source `lake`, as a copied config would. */
async function twoConfigs(estate = granted(), readerKeys = {}) {
  const warehouse = await FakeWarehouse.start(estate);
  const project = new Project();

  warehouse.validTokens.add(ADMIN_TOKEN);
  warehouse.scim.adminToken = ADMIN_TOKEN;
  warehouse.scim.lists.Groups = [{ id: '1', displayName: 'staff', members: [{ value: '10' }] }];
  warehouse.scim.lists.Users = [{ id: '10', userName: ANN, displayName: 'Ann' }];

  return {
    warehouse,
    project,
    asReader: () => project.useWarehouse(warehouse, { ...ONLY_ACCESS, ...readerKeys }),
    asAdmin: (keys = {}) =>
      project.useWarehouse(warehouse, { group_membership_only: true, token: ADMIN_TOKEN, ...keys }),
  };
}

test("its groups count for another config's tables, and each leaves the other's rows alone", async () => {
  const { warehouse, project, asReader, asAdmin } = await twoConfigs();
  const { counts } = await asReader().harvest();

  expect((await verdictsOn(project, 'c.s.t'))[ANN]).toBe('USE_CATALOG USE_SCHEMA');

  warehouse.statements.length = 0;

  expect(await asAdmin().harvest()).toMatchObject({
    status: 'complete',
    sources: ['lake/groups'],
    counts,
    warnings: [],
    not_provided: [],
  });
  expect(warehouse.statements).toEqual([]);
  expect(project.config().sources[0].hive).toBe('off');
  expect((await verdictsOn(project, 'c.s.t'))[ANN]).toBe('R');
  expect((await project.cli('doctor')).code).toBe(0);

  expect(await asReader().harvest()).toMatchObject({ status: 'complete', counts, warnings: [] });
  expect((await verdictsOn(project, 'c.s.t'))[ANN]).toBe('R');
  expect(JSON.stringify(await project.cli('unused'))).not.toContain('lake/groups');

  const files = readdirSync(project.home, { withFileTypes: true, recursive: true })
    .filter((each) => each.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));

  expect(files.some((text) => text.includes(ANN))).toBe(true);
  expect(files.some((text) => text.includes(ADMIN_TOKEN))).toBe(false);
});

test('a run that cannot read them is partial and keeps them, until one can', async () => {
  const { warehouse, project, asReader, asAdmin } = await twoConfigs();
  const partial = { status: 'partial', unread: [{ feature: 'group_membership' }] };

  await asAdmin({ warehouse_id: undefined }).harvest();
  await asReader().harvest();

  expect(await asAdmin({ token: TOKEN }).harvest()).toMatchObject(partial);
  expect((await project.cli('doctor')).code).toBe(3);

  warehouse.scim.intercept = ({ list }) => (list === 'Users' ? { http: 403 } : undefined);

  expect(await asAdmin().harvest()).toMatchObject(partial);
  expect(await membersOf(project, 'staff')).toEqual([{ name: 'Ann', email: ANN }]);
  expect((await accessTo(project, 'c.s.t')).caveats.join()).toContain('the members of groups');

  warehouse.scim.intercept = () => undefined;
  warehouse.scim.lists.Users[0].displayName = 'Anne';

  expect(await asAdmin().harvest()).toMatchObject({ status: 'complete', warnings: [] });
  expect(await membersOf(project, 'staff')).toEqual([{ name: 'Anne', email: ANN }]);
});

test('a group that two sources report has the members of both', async () => {
  const { project, asReader, asAdmin } = await twoConfigs(
    granted().group('staff', 'bob@example.com'),
    { snapshot_schema: 'admin.snapshot' },
  );

  await asAdmin().seed();
  await asReader().seed();

  expect((await membersOf(project, 'staff')).map(({ name }) => name)).toEqual(['Ann', 'bob']);
});

test("its groups can show that a snapshot's grants are all one person's", async () => {
  const { project, asReader, asAdmin } = await twoConfigs(granted(), {
    snapshot_schema: 'admin.snapshot',
  });

  await asAdmin().seed();
  await asReader().seed();

  expect((await accessTo(project, 'c.s.t')).caveats.join()).toContain("all be one person's");
});

test.each([{ snapshot_schema: 'a.b' }, { group_membership_table: 'a.b.c' }, { scim: false }])(
  'it refuses %j',
  async (keys) => {
    const { asAdmin } = await twoConfigs();

    expect(() => asAdmin(keys).config()).toThrow(/is given along with group_membership_only/);
  },
);
