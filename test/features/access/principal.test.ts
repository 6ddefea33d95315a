import { expect, test } from 'vitest';
import { withGrants } from '../../support/access.js';
import { ROBOT } from '../../support/consumer-estate.js';
import { COLUMNS, estateOf } from '../../support/estates.js';
import { forFile } from '../../support/lifetime.js';
import { ANN, BO, CY } from '../../support/people-estate.js';
import { seeded } from '../../support/project.js';
import { serveWeb } from '../../support/web.js';

const grants = () =>
  withGrants(estateOf('a.open.t', 'a.split.t', 'a.locked.t', 'b.s.t'))
    .table('a.open.own', COLUMNS, { owner: CY })
    .grant('a', 'account users', 'USE_CATALOG')
    .grant('a.open', 'account users', 'USE_SCHEMA')
    .grant('a.open.t', 'staff', 'SELECT')
    .grant('a.open.t', BO, 'MODIFY')
    .grant('a.split', 'users', 'USE_SCHEMA')
    .grant('a.split', 'selectors', 'SELECT')
    .grant('a.locked.t', ANN, 'SELECT')
    .grant('b', ROBOT, 'ALL_PRIVILEGES');

const company = forFile(() =>
  seeded(
    grants()
      .group('staff', 'selectors', CY)
      .group('selectors', ANN, BO)
      .group('users', ANN, ROBOT, 'ann@other.example.com'),
  ),
);

async function verdictsOf(project, principal) {
  const { tables } = await project.json('access', principal);

  return tables.map(({ table, read, write }) => `${table} ${read ? 'R' : ''}${write ? 'W' : ''}`);
}

test.each([
  [ANN, ['a.open.t R', 'a.split.t R']],
  ['BO@example.com', ['a.open.t RW']],
  ['cy', ['a.open.own RW', 'a.open.t R']],
  [ROBOT, ['b.s.t RW']],
  ['selectors', ['a.open.t R']],
  ['account users', []],
])('%s can use %j', async (principal, verdicts) => {
  expect(await verdictsOf(company.project, principal)).toEqual(verdicts);
});

test('it agrees with show on every table, and the API with both', async () => {
  const { project } = company;
  const web = await serveWeb(project);
  let compared = 0;

  for (const { full_name, access, combined_readers } of await project.everyTable()) {
    const rowOf = async (principal) =>
      (await web.get(`/access?principal=${principal}`)).tables.find(
        ({ table }) => table === full_name,
      );

    for (const { principal, read, write, via } of access.entries) {
      expect(await rowOf(principal)).toEqual(
        read || write ? { table: full_name, read, write, via } : undefined,
      );
      compared += 1;
    }

    for (const principal of combined_readers.names)
      expect(await rowOf(principal)).toMatchObject({ read: true });
  }

  expect(compared).toBeGreaterThan(10);
  expect(await web.get(`/access?principal=${ANN}`)).toEqual(await project.json('access', ANN));
  expect(await web.get(`/access/tables?principal=${ANN}&q=SPLIT`)).toMatchObject({
    readable: 2,
    total: 1,
  });
});

test('it names the grants and the groups', async () => {
  expect(await company.project.json('access', BO)).toMatchObject({
    type: 'user',
    groups: ['account users', 'selectors', 'staff'],
    is_complete: true,
    caveats: [],
  });
  expect((await company.project.cli('access', BO)).stdout).toContain(
    'READ, WRITE: 1 table\n  by MODIFY on the table\n  by SELECT on the table, through selectors > staff\n',
  );
});

test('a name that is misspelt or fits two people gets no confident answer', async () => {
  const { project } = company;

  expect(await project.cli('access', 'staf')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean staff?'),
  });
  expect((await project.cli('access', 'ann')).stderr).toContain(
    `could be any of ${ANN} and ann@other`,
  );
  expect(await project.json('access', 'anne@example.com')).toMatchObject({
    is_complete: false,
    caveats: [expect.stringContaining(`Did you mean ${ANN}? This is what everyone can do.`)],
  });
});

test('without the members of groups, the list is possibly incomplete', async () => {
  const { project } = await seeded(grants(), { sees_all_grants: true });

  expect(await project.json('access', BO)).toMatchObject({
    tables: [{ table: 'a.open.t', read: false, write: true }],
    is_complete: false,
    caveats: [expect.stringContaining('Group membership is unknown for selectors, staff, users')],
  });
});
