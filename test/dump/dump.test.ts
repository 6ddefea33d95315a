import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/config/report-settings.js';
import { sampleLakehouse } from '../../src/demo/sample-estate.js';
import { exactPath } from '../../src/duckdb/quoting.js';
import { DUMP_TABLES, writeDump } from '../../src/dump/write-dump.js';
import { committedView } from '../../src/engine/runs.js';
import { estateOf, RECENTLY } from '../support/estates.js';
import { peopleEstate } from '../support/people-estate.js';
import { harvested, Project, seeded } from '../support/project.js';
import { openDuckDb } from '../support/system-tables.js';

const FILES = Object.keys(DUMP_TABLES)
  .map((name) => `${name}.parquet`)
  .sort();

async function dumped(project, name = 'dump') {
  const folder = join(project.folder, name);
  const files = await project.json('dump', folder);
  const { connection } = await openDuckDb();

  const rowsOf = async (table, where = 'true') => {
    const path = exactPath(join(folder, `${table}.parquet`));

    return (
      await connection.runAndReadAll(`FROM read_parquet(${path}) WHERE ${where}`)
    ).getRowObjectsJS();
  };

  return { folder, files, rowsOf };
}

test('a dump of the demo agrees with the commands', async () => {
  const { project, report } = await harvested(sampleLakehouse(RECENTLY));
  const { files, rowsOf } = await dumped(project);

  const rows = Object.fromEntries(
    Object.keys(DUMP_TABLES).map((name, at) => [name, files[at].rows]),
  );
  const { tables, columns, edges, column_edges } = report.counts;

  expect(rows).toMatchObject({ tables, columns, edges, column_edges });

  const name = 'school.gold.dim_students';
  const shown = await project.json('show', name);
  const own = `full_name = '${name}'`;

  expect(await rowsOf('tables', own)).toMatchObject([
    { owner: shown.owner, bytes: BigInt(shown.bytes), last_read: new Date(shown.last_read) },
  ]);
  expect(await rowsOf('columns', `${own} AND name = 'date_of_birth'`)).toMatchObject([
    { tags: ['pii=high'] },
  ]);
  expect((await rowsOf('consumers', `${own} AND role = 'read'`)).map(({ id }) => id)).toEqual(
    shown.read_by.map(({ id }) => id),
  );
  expect(await rowsOf('grants', `securable = '${name}'`)).toContainEqual({
    securable: name,
    level: 'table',
    principal: 'reporting_team',
    privilege: 'SELECT',
  });

  const { copies } = await project.json('cleanup');
  const groups = await project.json('duplicates', '--all');

  expect(
    (await rowsOf('cleanup')).map((row) => [row.full_name, row.verdict, row.monthly_cost]),
  ).toEqual(copies.map((copy) => [copy.table, copy.verdict, copy.monthly_cost]));
  expect((await rowsOf('duplicates')).map((row) => row.full_name)).toEqual(
    groups.flatMap((group) => group.tables),
  );
});

test('each table says whether its grants are all there is', async () => {
  const whole = await dumped((await seeded(peopleEstate())).project);
  const none = await dumped((await seeded(estateOf('c.s.a'))).project);

  expect(await whole.rowsOf('tables')).toMatchObject([{ access_is_complete: true }]);
  expect(await none.rowsOf('tables')).toMatchObject([{ access_is_complete: false }]);
});

test('text stays text, a table with no rows keeps its columns, and any folder will do', async () => {
  const comment = '2026-01-31 "a",\n\\ 😀';
  const { project } = await seeded(estateOf().table('c.s.007', ['id int'], { comment }));
  const { folder, rowsOf } = await dumped(project, "it's [a]=* dump");

  expect(await rowsOf('tables')).toMatchObject([{ name: '007', comment, bytes: null, tags: [] }]);
  expect(await rowsOf('cleanup', 'monthly_cost > 0')).toEqual([]);
  expect(readdirSync(folder).sort()).toEqual(FILES);
});

test('a dump that is interrupted, or has no map, leaves the last one as it was', async () => {
  const { project } = await seeded(estateOf('c.s.a'));
  const { folder } = await dumped(project);

  const contents = () =>
    readdirSync(folder).map((file) => readFileSync(join(folder, file), 'base64'));
  const before = contents();

  await project.seed(estateOf('c.s.a', 'c.s.b'));

  const view = await committedView((await project.store()).db);
  const stop = new AbortController();
  const settings = {
    ...DEFAULT_SETTINGS,
    get keep() {
      stop.abort(new Error('Stopped at the last file'));

      return [];
    },
  };

  await expect(writeDump(view, settings, folder, stop.signal)).rejects.toThrow(
    'Stopped at the last',
  );
  expect(await new Project().cli('dump', folder)).toMatchObject({ code: 2 });
  expect(contents()).toEqual(before);
});

test('only their owner can read the files', async () => {
  const { project } = await seeded(estateOf('c.s.a'));
  const { files } = await dumped(project);

  expect(files.map(({ file }) => statSync(file).mode & 0o777)).toEqual(FILES.map(() => 0o600));
});

test('a folder that cannot be made is named', async () => {
  const { project } = await seeded(estateOf('c.s.a'));
  writeFileSync(join(project.folder, 'taken'), '');

  expect(await project.cli('dump', join(project.folder, 'taken'))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Cannot write to .*taken .* Choose another folder/),
  });
});
