import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { estateOf, numbered } from '../../support/estates.js';
import { harvested, Project, seeded } from '../../support/project.js';

const SALES = numbered('sales.s.t', 8);
const estateWith = (count) => estateOf('hr.s.people', ...SALES.slice(0, count));

describe('the fail-safe', () => {
  test('lets a catalog lose exactly the threshold', async () => {
    const { project } = await seeded(estateWith(8));

    expect((await project.seed(estateWith(2))).status).toBe('complete');
    expect(await project.tableNames()).toHaveLength(3);
  });

  test.each([
    ['loses more', 1, /no longer lists 7 of its 8 tables/],
    ['vanishes', 0, /no longer listed/],
  ])('holds back a catalog that %s, until removals are accepted', async (_, left, cause) => {
    const { project, report: first } = await seeded(estateWith(8));
    const report = await project.seed(estateWith(left).table('hr.s.new', ['id int']));

    expect(report).toMatchObject({
      status: 'partial',
      unread: [
        {
          catalog: 'sales',
          reason: expect.stringMatching(cause),
          last_good_read: first.started_at,
        },
      ],
    });
    expect(await project.tableNames()).toEqual(['hr.s.new', 'hr.s.people', ...SALES]);
    expect((await project.cli('tables')).stderr).toContain('Could not read the catalog sales');

    expect((await project.seed()).unread).toMatchObject([{ last_good_read: first.started_at }]);

    expect((await project.seed(undefined, { acceptRemovals: true })).status).toBe('complete');
    expect(await project.tableNames()).toHaveLength(2 + left);
    expect((await project.cli('tables')).stderr).toBe('');
  });

  test('holds back a catalog whose tables have all lost their columns', async () => {
    const { project } = await seeded(estateWith(8));
    const withoutColumns = estateWith(8);
    withoutColumns.rows.set('columns', []);

    expect(await project.seed(withoutColumns)).toMatchObject({
      status: 'partial',
      counts: { columns: 27 },
    });
  });

  test('holds back the changes to a catalog along with its losses', async () => {
    const { project } = await seeded(estateWith(8).grant('sales', 'analysts', 'SELECT'));
    const before = await project.json('show', SALES[0]);

    await project.seed(
      estateOf('hr.s.people').table(SALES[0], ['other int']).add('catalog_privileges'),
    );

    expect(await project.json('show', SALES[0])).toEqual({
      ...before,
      access: {
        ...before.access,
        caveats: expect.arrayContaining([expect.stringContaining('no longer lists')]),
      },
      unread: [expect.objectContaining({ catalog: 'sales' })],
    });
  });

  test.each([
    [{ fail_safe_threshold: 10 }, 7, 'partial'],
    [{ stateful_ingestion: { fail_safe_threshold: 100 } }, 0, 'complete'],
  ])('follows %j', async (keys, left, status) => {
    const { project } = await seeded(estateWith(8), keys);

    expect((await project.seed(estateWith(left))).status).toBe(status);
  });

  test.each([{ table_pattern: { deny: ['sales'] } }, { catalogs: ['hr'] }])(
    'does not count what %j now excludes',
    async (keys) => {
      const { project } = await seeded(estateWith(8));

      expect((await project.useExport(keys).seed()).status).toBe('complete');
      expect(await project.tableNames()).toEqual(['hr.s.people']);
    },
  );
});

describe('a relation of an export', () => {
  const tagged = () => estateOf('c.s.t').tag('c.s.t', 'team', 'growth');
  const TAGS = [{ name: 'team', value: 'growth' }];

  test('that was never there is not provided, which is no failure', async () => {
    const { project, report } = await seeded(estateOf('c.s.t'));

    expect(report).toMatchObject({ status: 'complete', warnings: [] });
    expect((await project.json('show', 'c.s.t')).not_provided).toContain('table_grants');
    expect((await project.cli('show', 'c.s.t')).stdout).toContain(
      'unknown: not provided by the source',
    );
    expect((await project.cli('lineage')).stderr).toContain('Lineage is unknown');
  });

  test('that an earlier run had is unread, until removals are accepted', async () => {
    const { project } = await harvested(tagged());
    rmSync(join(project.exportFolder, 'table_tags.csv'));

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      unread: [{ feature: 'table_tags' }],
    });
    expect((await project.json('show', 'c.s.t')).tags).toEqual(TAGS);

    await project.harvest(undefined, { acceptRemovals: true });
    expect((await project.json('show', 'c.s.t')).tags).toEqual([]);
    expect((await project.harvest()).status).toBe('complete');
  });

  test('that is broken costs only itself', async () => {
    const { project } = await harvested(tagged());

    project.writeExport(tagged().table('c.s.new', ['id int']));
    writeFileSync(join(project.exportFolder, 'table_tags.csv'), 'catalog_name,schema_name\nc,s\n');

    expect((await project.harvest()).unread).toMatchObject([
      { reason: expect.stringContaining('table_tags.csv: line 1: it has no column table_name') },
    ]);
    expect(await project.tableNames()).toHaveLength(2);
    expect((await project.json('show', 'c.s.t')).tags).toEqual(TAGS);
  });

  test('that is switched off loses its data', async () => {
    const { project } = await seeded(tagged());

    expect((await project.useExport({ include_tags: false }).seed()).status).toBe('complete');
    expect((await project.json('show', 'c.s.t')).tags).toEqual([]);
  });

  test('that is required fails the run, and the last good run stays', async () => {
    const { project } = await harvested(tagged());
    rmSync(join(project.exportFolder, 'columns.csv'));

    expect(await project.harvest()).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('has no file for columns'),
    });
    expect(await project.tableNames()).toEqual(['c.s.t']);
  });
});

describe('sources own their rows', () => {
  const sourcesNamed = (...names) => ({
    sources: names.map((name) => ({ name, type: 'export', config: { path: name } })),
  });

  async function twoSources() {
    const project = new Project().configure(sourcesNamed('one', 'two'));

    project.writeExport(
      estateOf('c.s.one', 'c.s.shared').event('c.s.one', 'c.s.shared'),
      join(project.folder, 'one'),
    );
    project.writeExport(estateOf('c.s.two').table('c.s.shared', []), join(project.folder, 'two'));

    return { project, report: await project.seed() };
  }

  test('a table that two report is one table, in its fuller form, and lives while either does', async () => {
    const { project, report } = await twoSources();

    expect(report.counts).toMatchObject({ catalogs: 1, tables: 3, columns: 9 });
    expect(await project.json('show', 'c.s.shared')).toMatchObject({
      columns_known: true,
      sources: ['one', 'two'],
    });

    project.writeExport(estateOf('c.s.one').add('table_lineage'), join(project.folder, 'one'));
    await project.seed();

    expect(await project.json('show', 'c.s.shared')).toMatchObject({
      columns_known: false,
      sources: ['two'],
    });
  });

  test('a source that the config no longer names is left as it is', async () => {
    const { project } = await twoSources();
    const before = await project.map();

    await project.configure(sourcesNamed('two')).seed();

    expect(await project.map()).toEqual(before);
  });

  test('a source that cannot be read costs only itself, and --resume then reads it alone', async () => {
    const { project } = await twoSources();
    rmSync(join(project.folder, 'one'), { recursive: true });

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      unread: [{ source: 'one', catalog: null }],
    });
    expect(await project.tableNames()).toHaveLength(3);

    project.writeExport(
      estateOf('c.s.one', 'c.s.new').event('c.s.one', 'c.s.new'),
      join(project.folder, 'one'),
    );

    expect(await project.harvest(undefined, { resume: true })).toMatchObject({
      status: 'complete',
      sources: ['one'],
    });
    expect(await project.flows()).toContain('c.s.one -> c.s.new');
  });

  test('forgetting one drops its tables and its lineage', async () => {
    const { project } = await twoSources();
    await project.seed(undefined, { forget: 'one' });

    expect(await project.tableNames()).toEqual(['c.s.shared', 'c.s.two']);
    expect(await project.flows()).toEqual([]);
  });
});
