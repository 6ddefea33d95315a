import { expect, test } from 'vitest';
import { COLUMNS, estateOf } from '../support/estates.js';
import { FakeAws, glueTable, linkTable, OWN } from '../support/fake-aws.js';
import { usePostgres } from '../support/postgres.js';
import { Project } from '../support/project.js';

const postgres = usePostgres();

/** Harvests twice, which must change nothing, and gives all that a reader then sees. */
async function seenOn(env, setUp) {
  const project = setUp(new Project(env));

  await project.harvest();
  const { status, error, warnings } = await project.harvest();

  expect({ status, error }).toEqual({ status: 'complete', error: null });

  return {
    warnings,
    ...(await project.map()),
    shown: await project.everyTable(),
    queries: await project.json('queries'),
    diff: await project.json('diff'),
  };
}

async function seenOnBoth(setUp) {
  const onSqlite = await seenOn({}, setUp);

  expect(await seenOn({ LAKEMAP_STORE: await postgres.newDatabase() }, setUp)).toEqual(onSqlite);

  return onSqlite;
}

test('a NUL in any text of an export gives the same map on PostgreSQL as on SQLite', async () => {
  const estate = estateOf('c.s.a', 'c.s.b')
    .table('c.s.odd', COLUMNS, { type: 'EXTER\0NAL', path: 's3://lake/o\0dd', owner: 'o\0' })
    .table('c.s.v', ['id bigint'], { view: 'SELECT id FROM c.s.`x\0y` JOIN c.s.a' })
    .statement('INSERT INTO c.s.b SELECT id FROM c.s.`x\0y`', { user: 'u\0' })
    .statement('INSERT INTO c.s.`x\0y` SELECT id FROM delta.`s3://lake/\0`')
    .event('c.s.a', 'c.s.b', { by: ['J\0B', '\0'], sql: 'SELECT \0', columns: [['\0', 'id']] })
    .event('c.s.x\0y', 'c.s.a', { sql: 'SELECT 1' })
    .tag('c.s.a', 'k\0', 'v\0')
    .grant('c.s.a', 'g\0', 'SELECT')
    .group('g\0', 'm\0@example.com');

  const { edges } = await seenOnBoth((project) => project.writeExport(estate));

  expect(edges).toContainEqual(expect.objectContaining({ source: 'c.s.x\0y', target: 'c.s.b' }));
});

test('half a surrogate pair in a name from Glue is kept as it is by both stores', async () => {
  const names = ['t\ud800', 't\ud801', 't\uffff0000'];
  const aws = await FakeAws.start();

  aws.database('sales', [
    ...names.map((name) => glueTable(name, ['id bigint'], { Location: `s3://lake/${name}` })),
    linkTable('link', OWN, 'sales', names[0]),
  ]);

  const { shown } = await seenOnBoth((project) => project.useGlue(aws));

  expect(shown.map(({ name }) => name).sort()).toEqual(['link', ...names]);
});
