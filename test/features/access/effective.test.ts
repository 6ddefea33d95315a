import { describe, expect, test } from 'vitest';
import { sampleLakehouse } from '../../../src/demo/sample-estate.js';
import {
  accessTo,
  extraReaders,
  membersOf,
  READ,
  verdictsOn,
  withGrants,
} from '../../support/access.js';
import { COLUMNS, estateOf, RECENTLY } from '../../support/estates.js';
import { seeded } from '../../support/project.js';

const ROBOT = '0a1b2c3d-0000-4000-8000-000000000002';
const WHOLE = { sees_all_grants: true };

test('owning a table needs USE to be of use, and owning a parent gives only USE', async () => {
  const { project } = await seeded(
    withGrants(estateOf())
      .add('catalogs', { catalog_name: 'c', catalog_owner: 'platform' })
      .add('schemata', { catalog_name: 'c', schema_name: 's', schema_owner: 'stewards' })
      .table('c.s.t', COLUMNS, { owner: 'author@example.com' })
      .table('c.s.u', COLUMNS, { owner: 'stewards' })
      .grant('c', 'stewards', 'USE_CATALOG')
      .grant('c', 'admins', 'ALL_PRIVILEGES')
      .grant('c.s', 'team', 'ALL_PRIVILEGES')
      .grant('c', ROBOT, 'USE_CATALOG', 'USE_SCHEMA', 'MODIFY')
      .grant('c.s.u', 'platform', 'SELECT'),
  );

  expect(await verdictsOn(project, 'c.s.t')).toEqual({
    admins: 'RW',
    platform: '',
    stewards: '',
    team: 'USE_CATALOG',
    [ROBOT]: 'W',
    'author@example.com': 'USE_CATALOG USE_SCHEMA',
  });
  expect(await verdictsOn(project, 'c.s.u')).toMatchObject({
    stewards: 'RW',
    platform: 'USE_SCHEMA',
  });
  expect((await accessTo(project, 'c.s.t')).entries.map(({ type }) => type)).toEqual([
    ...Array(4).fill('group'),
    'service_principal',
    'user',
  ]);
});

test('prerequisites come through nested groups, even in a cycle, and from account users', async () => {
  const { project } = await seeded(
    withGrants(estateOf('c.s.t'))
      .group('staff', 'analysts', 'clerk@example.com')
      .group('analysts', 'Analyst@example.com', 'staff')
      .group('vacant')
      .grant('c', 'account users', 'USE_CATALOG')
      .grant('c.s', 'staff', 'USE_SCHEMA')
      .grant('c.s.t', 'analyst@example.com', 'SELECT')
      .grant('c.s.t', 'vacant', 'SELECT'),
  );

  const { entries, caveats } = await accessTo(project, 'c.s.t');

  expect(entries.at(-1)).toMatchObject({
    principal: 'analyst@example.com',
    read: true,
    via: [
      { privilege: 'SELECT', level: 'table', on: 'c.s.t', through: [] },
      { privilege: 'USE_SCHEMA', level: 'schema', on: 'c.s', through: ['analysts', 'staff'] },
      { privilege: 'USE_CATALOG', level: 'catalog', on: 'c', through: ['account users'] },
    ],
  });
  expect(entries[2]).toMatchObject({ principal: 'vacant', type: 'group', missing: ['USE_SCHEMA'] });
  expect(caveats).toEqual([]);
  expect(await membersOf(project, 'analysts')).toEqual([
    { name: 'Analyst', email: 'Analyst@example.com' },
    { name: 'clerk', email: 'clerk@example.com' },
  ]);
});

test('a grant known only from the rows that inherit it keeps its level, and is incomplete', async () => {
  const table = { table_catalog: 'c', table_schema: 's', table_name: 't' };
  const { project } = await seeded(
    estateOf('c.s.t').add('table_privileges', {
      ...table,
      grantee: 'admins',
      privilege_type: 'ALL_PRIVILEGES',
      inherited_from: 'CATALOG',
    }),
    WHOLE,
  );

  expect(await accessTo(project, 'c.s.t')).toMatchObject({
    entries: [{ read: true, via: [{ level: 'catalog', on: 'c' }] }],
    is_complete: false,
    caveats: [
      expect.stringContaining('does not provide grants on catalogs, grants on schemas'),
      expect.stringContaining('membership is unknown for admins'),
    ],
  });
});

describe('a copy', () => {
  const twins = () => withGrants(estateOf('gold.s.t', 'copy.s.t'));

  test('has extra readers when more people read it, whatever the number of groups', async () => {
    const { project } = await seeded(
      twins()
        .group('x', 'a@example.com')
        .group('y', 'a@example.com')
        .group('wide', 'x', 'b@example.com')
        .grant('gold', 'x', ...READ)
        .grant('gold', 'y', ...READ)
        .grant('copy', 'wide', ...READ),
      WHOLE,
    );

    expect(await extraReaders(project, 'copy.s.t', 'gold.s.t')).toEqual(['b@example.com']);
    expect(await extraReaders(project, 'gold.s.t', 'copy.s.t')).toEqual([]);
  });

  test('counts someone who can read only by combining groups', async () => {
    const { project } = await seeded(
      twins()
        .group('users_of', 'both@example.com', 'a@example.com')
        .group('selectors', 'both@example.com', 'b@example.com')
        .grant('copy', 'users_of', 'USE_CATALOG', 'USE_SCHEMA')
        .grant('copy.s.t', 'selectors', 'SELECT'),
      WHOLE,
    );

    expect(await extraReaders(project, 'copy.s.t', 'gold.s.t')).toEqual(['both@example.com']);
    expect((await project.cli('show', 'copy.s.t')).stdout).toContain(
      'by combining the grants of several groups: both@example.com.',
    );
  });

  test('counts an unknown group as one, and account users as more than any list', async () => {
    const { project } = await seeded(
      twins()
        .table('open.s.t', COLUMNS)
        .table('other.s.t', COLUMNS)
        .grant('gold', 'x', ...READ)
        .grant('other', 'y', ...READ)
        .grant('copy', 'x', ...READ)
        .grant('copy', 'Y', ...READ)
        .grant('open', 'account users', ...READ),
    );

    expect(await extraReaders(project, 'copy.s.t', 'gold.s.t')).toEqual(['Y']);
    expect(await extraReaders(project, 'other.s.t', 'gold.s.t')).toEqual([]);
    expect(await extraReaders(project, 'open.s.t', 'copy.s.t')).toEqual(['account users']);
    expect(await extraReaders(project, 'copy.s.t', 'open.s.t')).toEqual([]);
  });

  test('is never flagged from access that may be incomplete', async () => {
    const { project } = await seeded(twins().grant('copy', 'account users', ...READ));

    expect(await extraReaders(project, 'copy.s.t', 'gold.s.t')).toEqual([]);
    expect((await project.cli('show', 'copy.s.t')).stdout).toContain(
      'Access (possibly incomplete)',
    );
  });
});

test('the sample is whole, but for its Glue tables', async () => {
  const { project } = await seeded(sampleLakehouse(RECENTLY));

  expect(await project.json('show', 'school.gold.dim_students')).toMatchObject({
    access: { is_complete: true, caveats: [] },
    group_members: expect.arrayContaining([
      expect.objectContaining({ group: 'analytics_team', count: 4 }),
    ]),
  });
  expect(await accessTo(project, 'glue:eu-west-2:111122223333.landing.inspections')).toEqual({
    entries: [],
    is_complete: false,
    caveats: [expect.stringContaining('Glue tables are not read')],
  });
});
