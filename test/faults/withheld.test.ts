import { describe, expect, test } from 'vitest';
import { addForeignCatalog, COLUMNS, estateOf, FOREIGN, numbered } from '../support/estates.js';
import { FakeRest, FORBIDDEN } from '../support/fake-rest.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { Project } from '../support/project.js';
import { overRest, warningsOf } from '../support/rest.js';

const TEXT = "SELECT id FROM main.s.a WHERE note = 'secret'";

function withView() {
  return estateOf()
    .table('main.s.a', COLUMNS, { path: 's3://lake/a' })
    .table('main.s.v', ['id bigint'], { view: TEXT });
}

function rowOf(estate, relation, name) {
  return estate.rows.get(relation).find((row) => row.table_name === name);
}

describe('a reader that is left with BROWSE', () => {
  async function demoted() {
    const setting = await overRest(withView(), {
      profiling: { enabled: true, method: 'analyze' },
    });

    setting.rest.properties = { 'main.s.a': { 'spark.sql.statistics.numRows': '7' } };
    await setting.project.harvest();
    setting.rest.isBrowseOnly = true;

    return setting;
  }

  test('keeps paths, view text and statistics, is told so, and still sees changes', async () => {
    const { project, rest } = await demoted();
    rowOf(rest.estate, 'tables', 'a').comment = 'New';

    expect((await project.harvest()).warnings).toMatchObject([
      { code: 'browse_only', message: expect.stringMatching(/^2 tables that the reader can only/) },
    ]);
    expect(await project.everyTable()).toMatchObject([
      { comment: 'New', storage_path: 's3://lake/a', profiles: [{ row_count: 7 }] },
      { view_definition: TEXT },
    ]);
  });

  test('is not told by doctor that its lineage needs no calls', async () => {
    const { project } = await demoted();
    const { stdout } = await project.cli('doctor', '--format', 'json');

    expect(stdout).toContain('The calls for main cannot be counted');
  });

  test('does not give the old path to a table that was made again', async () => {
    const { project, rest } = await demoted();
    rowOf(rest.estate, 'tables', 'a').created = '2031-01-01T00:00:00Z';

    await project.harvest();

    expect((await project.json('show', 'main.s.a')).storage_path).toBeNull();
  });

  test('does not keep more SQL than the config now allows', async () => {
    const { project, rest } = await demoted();

    await project.useWarehouse(rest, { mask_sql_literals: true }).harvest();

    expect((await project.json('show', 'main.s.v')).view_definition).toBe(
      TEXT.replace('secret', '?'),
    );
  });
});

test('view text that information_schema shows only to owners comes over REST, or is kept', async () => {
  const warehouse = await FakeWarehouse.start(withView());
  const project = new Project().useWarehouse(warehouse);

  warehouse.rest = new FakeRest(withView());
  await warehouse.alter('UPDATE sys_views SET view_definition = NULL');

  expect(warningsOf(await project.harvest())).toEqual([]);
  expect(await project.mappingsInto('main.s.v')).toEqual(['main.s.a.id>id']);
  expect(warehouse.rest.asked('tables')).toEqual(['main.s']);

  warehouse.rest.intercept = ({ route }) => (route === 'tables' ? FORBIDDEN : undefined);

  expect(warningsOf(await project.harvest())).toEqual(['view_text_hidden']);
  expect((await project.json('show', 'main.s.v')).view_definition).toBe(TEXT);
});

test('view text that a snapshot lacks is kept, with a warning', async () => {
  const warehouse = await FakeWarehouse.start(withView());
  const project = new Project().useWarehouse(warehouse, { snapshot_schema: 'admin.snapshot' });
  await project.harvest();

  await warehouse.alter('UPDATE sys_views SET view_definition = NULL');

  expect(warningsOf(await project.harvest())).toContain('view_text_hidden');
  expect((await project.json('show', 'main.s.v')).view_definition).toBe(TEXT);
});

test('a path that information_schema no longer shows is kept, with a warning', async () => {
  const warehouse = await FakeWarehouse.start(withView());
  const project = new Project().useWarehouse(warehouse);
  await project.harvest();

  await warehouse.alter("UPDATE sys_tables SET storage_path = NULL, comment = 'New'");

  expect(warningsOf(await project.harvest())).toEqual(['storage_path_hidden']);
  expect(await project.json('show', 'main.s.a')).toMatchObject({
    comment: 'New',
    storage_path: 's3://lake/a',
  });
});

test('an entry that makes no sense removes nothing', async () => {
  const { project, rest } = await overRest(withView());
  await project.harvest();
  const before = await project.map();

  rowOf(rest.estate, 'tables', 'v').table_type = 7;
  rest.estate.add('schemata', { catalog_name: 'main', schema_name: 's' });
  for (const row of rest.estate.rows.get('schemata')) row.comment = 7;

  expect(warningsOf(await project.harvest())).toEqual(['row_skipped']);
  expect(await project.map()).toEqual(before);
});

test('nor does such a row of the system tables', async () => {
  const warehouse = await FakeWarehouse.start(estateOf('main.s.a', 'main.s.b'));
  const project = new Project().useWarehouse(warehouse);
  await project.harvest();

  await warehouse.alter("UPDATE sys_columns SET column_name = NULL WHERE table_name = 'a'");

  expect(warningsOf(await project.harvest())).toEqual(['row_skipped']);
  expect(await project.columnsOf('main.s.a')).toEqual(COLUMNS);
});

test.each([{ status: 500 }, FORBIDDEN])(
  '%j for the first table that the probe meets costs no other',
  async (fault) => {
    const estate = estateOf('main.s.a', 'main.s.b', 'main.s.z').event('main.s.a', 'main.s.b');
    const { project, rest } = await overRest(estate);
    rest.intercept = ({ name }) => (name === 'main.s.z' ? fault : undefined);

    expect((await project.harvest()).status).toBe('partial');
    expect(await project.flows()).toEqual(['main.s.a -> main.s.b']);
  },
);

test('a foreign database that is down costs only its catalog', async () => {
  const estate = addForeignCatalog(estateOf('main.s.a'), 'pg', 'POSTGRESQL');
  for (const name of numbered('pg.public.t', 5)) estate.table(name, COLUMNS, FOREIGN);

  const { project, rest } = await overRest(estate);
  await project.harvest();

  for (const isDown of [/^pg/, /^pg\./]) {
    rest.intercept = ({ name }) => (isDown.test(name) ? { status: 500 } : undefined);
    const { status, unread } = await project.harvest();

    expect([status, ...new Set(unread.map(({ catalog }) => catalog))]).toEqual(['partial', 'pg']);
    expect(await project.tableNames()).toHaveLength(6);
  }
});
