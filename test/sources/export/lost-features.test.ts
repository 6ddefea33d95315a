import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addForeignCatalog, estateOf, numbered } from '../../support/estates.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { harvested, Project } from '../../support/project.js';
import { saveFiles, wholeResult } from '../../support/saved-files.js';

const estate = () =>
  addForeignCatalog(
    estateOf('c.s.a', 'c.s.b')
      .event('c.s.a', 'c.s.b', { sql: 'INSERT INTO c.s.b TABLE c.s.a', columns: [['id', 'id']] })
      .primaryKey('c.s.a', 'id')
      .foreignKey('c.s.b', ['id'], 'c.s.a')
      .grant('c', 'analysts', 'SELECT')
      .group('analysts', 'ann@example.com'),
    'c',
    'POSTGRESQL',
    { database: 'shop' },
    { host: 'db.example.com' },
  );

const BROKEN_FILES = {
  'query_history.csv': 'statement_id,statement_text\n1,"SELECT',
  'column_lineage.csv': 'nothing,of,use\n',
  'group_membership.csv': 'group\nanalysts\n',
  'rest/catalogs.json': '[{',
  'rest/connections.json': '[{',
};

const unreadIn = (report) => report.unread.map(({ feature }) => feature).sort();

test('a broken file makes even a first run partial, as doctor foretells', async () => {
  const { 'rest/catalogs.json': _, ...files } = BROKEN_FILES;
  const project = saveFiles(files, new Project().writeExport(estate()));
  const report = await project.harvest();

  expect(report.status).toBe('partial');
  expect(unreadIn(report)).toEqual([
    'column_lineage',
    'foreign_catalogs',
    'group_membership',
    'query_history',
    'usage',
  ]);
  expect((await project.cli('doctor')).code).toBe(3);
});

test('files that break keep what was read from them', async () => {
  const { project } = await harvested(estate());
  const earlier = await wholeResult(project);

  expect((await saveFiles(BROKEN_FILES, project).harvest()).status).toBe('partial');
  expect(await wholeResult(project)).toEqual(earlier);
});

test('a file that only adds to others is missed once it has been read, until its loss is accepted', async () => {
  const { project } = await harvested(estate());
  const earlier = await wholeResult(project);

  for (const file of ['referential_constraints.csv', 'rest/connections.json'])
    rmSync(join(project.exportFolder, file));

  for (const _run of [2, 3])
    expect(unreadIn(await project.harvest())).toEqual(['foreign_catalogs', 'keys']);
  expect(await wholeResult(project)).toEqual(earlier);

  await project.harvest(undefined, { acceptRemovals: true });
  expect((await project.harvest()).status).toBe('complete');
});

test('an empty Glue file that could be the list of jobs makes the run partial', async () => {
  const table = { Name: 't', DatabaseName: 'd', CatalogId: '111122223333' };
  const project = saveFiles({
    'glue/eu-west-1/databases.json': JSON.stringify({
      DatabaseList: [{ Name: 'd', CatalogId: table.CatalogId }],
    }),
    'glue/eu-west-1/d.json': JSON.stringify({ TableList: [table] }),
    'glue/eu-west-1/jobs.json': '',
  });

  expect(unreadIn(await project.harvest())).toEqual(['jobs']);
});

test('a workspace that withholds what it gave before makes the run partial, until that is switched off', async () => {
  const warehouse = await FakeWarehouse.start(estate());
  const project = new Project().useWarehouse(warehouse);
  await project.harvest();

  warehouse.deny('system.query.history');
  const report = await project.harvest();

  expect(unreadIn(report)).toEqual(['query_history', 'usage']);
  expect(report.unread[0].reason).toMatch(/An earlier run read it\..*switch it off/);

  project.useWarehouse(warehouse, { store_sql: false, include_usage_statistics: false });
  expect((await project.harvest()).status).toBe('complete');
});

test('--resume reads all of an export whose files have changed, and no other whole source', async () => {
  const project = new Project();
  const source = (name) => ({ name, type: 'export', config: { path: name } });
  const write = (name, files) => project.writeExport(files, join(project.folder, name));

  project.configure({ sources: ['export', 'replaced', 'same'].map(source) });
  write('export', estateOf('a.s.t', 'a.s.dropped'));
  write('replaced', estateOf('b.s.t'));
  write('same', estateOf('c.s.t'));
  await saveFiles({ 'table_tags.csv': 'cut' }, project).harvest();

  write('export', estateOf('a.s.t', 'a.s.new').tag('a.s.t', 'pii'));
  write('replaced', estateOf('b.s.t', 'b.s.new'));

  expect(await project.harvest(undefined, { resume: true })).toMatchObject({
    status: 'complete',
    sources: ['export', 'replaced'],
  });
  expect(await project.tableNames()).toEqual(['a.s.new', 'a.s.t', 'b.s.new', 'b.s.t', 'c.s.t']);
});

test.each(['tables', 'columns'])(
  'a file of %s that is cut at the end of a row removes nothing, however little is lost',
  async (relation) => {
    const five = () => estateOf(...numbered('c.s.t', 5));
    const { project } = await harvested(five());
    const earlier = await wholeResult(project);

    const cut = five();
    const rows = cut.rows.get(relation).filter(({ table_name }) => table_name !== 't00004');
    cut.rows.set(relation, rows);

    expect((await project.harvest(cut)).unread).toMatchObject([
      { catalog: 'c', reason: expect.stringContaining('row limit') },
    ]);
    expect(await wholeResult(project)).toEqual(earlier);
  },
);

test('a table that is made between the two queries does not hold back one that was dropped', async () => {
  const { project } = await harvested(estateOf('c.s.kept', 'c.s.dropped'));
  const later = estateOf('c.s.kept', 'c.s.new');
  later.rows.get('tables').pop();

  expect((await project.harvest(later)).status).toBe('complete');
  expect(await project.tableNames()).toEqual(['c.s.kept']);
});
