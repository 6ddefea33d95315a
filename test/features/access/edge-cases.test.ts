import { expect, test } from 'vitest';
import { accessTo, withGrants } from '../../support/access.js';
import { COLUMNS, estateOf, numbered } from '../../support/estates.js';
import { seeded } from '../../support/project.js';

test('tables at one path are aliases, one below them overlaps, and a longer name does not', async () => {
  const paths = { a: 's3://l/a', slash: 's3://l/a/', nested: 's3://l/a/y=1', ab: 's3://l/ab' };
  const estate = estateOf();
  for (const [name, path] of Object.entries(paths)) estate.table(`c.s.${name}`, COLUMNS, { path });

  const { project } = await seeded(estate);

  expect(await project.json('show', 'c.s.a')).toMatchObject({
    aliases: ['c.s.slash'],
    storage_overlaps: [{ table: 'c.s.nested', relation: 'inside' }],
  });
  expect(await project.json('show', 'c.s.nested')).toMatchObject({
    aliases: [],
    storage_overlaps: [
      { table: 'c.s.a', relation: 'contains' },
      { table: 'c.s.slash', relation: 'contains' },
    ],
  });
  expect(await project.json('show', 'c.s.ab')).toMatchObject({ aliases: [], storage_overlaps: [] });
  expect((await project.cli('show', 'c.s.nested')).stdout).toMatch(
    /Stored within +c.s.a, c.s.slash/,
  );
});

test('a table at the root of a bucket lists only the first tables inside it', async () => {
  const estate = estateOf().table('c.s.root', COLUMNS, { path: 's3://l/' });
  for (const name of numbered('t', 60))
    estate.table(`c.s.${name}`, COLUMNS, { path: `s3://l/${name}` });

  const { project } = await seeded(estate);

  expect((await project.json('show', 'c.s.root')).storage_overlaps).toHaveLength(50);
});

test('SELECT on a catalog is inherited, and reads only the schemas that may be used', async () => {
  const { project } = await seeded(
    withGrants(estateOf('c.s.t', 'c.other.t'))
      .grant('c', 'analysts', 'SELECT', 'USE CATALOG')
      .grant('c.s', 'analysts', 'USE SCHEMA'),
  );

  expect((await accessTo(project, 'c.s.t')).entries).toEqual([
    {
      principal: 'analysts',
      type: 'group',
      read: true,
      write: false,
      privileges: ['SELECT', 'USE_CATALOG', 'USE_SCHEMA'],
      via: [
        { privilege: 'USE_SCHEMA', level: 'schema', on: 'c.s', through: [] },
        { privilege: 'SELECT', level: 'catalog', on: 'c', through: [] },
        { privilege: 'USE_CATALOG', level: 'catalog', on: 'c', through: [] },
      ],
      missing: [],
    },
  ]);
  expect((await accessTo(project, 'c.other.t')).entries).toMatchObject([
    { principal: 'analysts', read: false, missing: ['USE_SCHEMA'] },
  ]);
  expect((await project.cli('show', 'c.other.t')).stdout).toMatch(
    /analysts +none +lacks USE_SCHEMA/,
  );
});
