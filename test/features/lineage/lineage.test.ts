import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { COLUMNS, DAY, estateOf, RECENTLY } from '../../support/estates.js';
import { harvested, seeded } from '../../support/project.js';
import { overRest } from '../../support/rest.js';

const external = () =>
  estateOf('c.s.plain')
    .table('c.s.raw', COLUMNS, { path: 's3://lake/raw' })
    .table('c.s.out', COLUMNS, { path: 's3://lake/out/' });

const flowsOf = (edges) => edges.filter(({ kind }) => kind !== 'LOCATION');

describe('paths', () => {
  test('an edge reported by name and by path, on either side, is one edge with all its mappings', async () => {
    const estate = external()
      .event('c.s.raw', 'c.s.out', { columns: [['id', 'id']], sql: 'older', at: RECENTLY - DAY })
      .event('s3n://lake/raw/', 'c.s.out', { columns: [['note', 'note']] })
      .event('c.s.raw', 's3a://lake/out/day=1', { columns: [['amount', 'amount']], sql: 'newer' })
      .event('s3://lake/raw/y=1/m=2', 's3://lake/out', { columns: [['id', 'id']] });

    const { project } = await seeded(estate, { page_size: 1 });

    expect(flowsOf(await project.json('lineage'))).toMatchObject([
      {
        source: 'c.s.raw',
        target: 'c.s.out',
        sql: 'newer',
        columns: ['amount', 'id', 'note'].map((name) => ({ source: name, target: name })),
      },
    ]);
  });

  test('mappings that only column lineage reports by path join their edge, and make none alone', async () => {
    const estate = external()
      .event('s3://lake/raw', 'c.s.plain', { columns: [['id', 'id']] })
      .event('c.s.out', 'c.s.plain', { columns: [['id', 'id']] });
    estate.rows.delete('table_lineage');
    estate.event('c.s.raw', 'c.s.plain');

    const { project } = await seeded(estate);

    expect(flowsOf(await project.json('lineage'))).toMatchObject([
      { source: 'c.s.raw', columns: [{ source: 'id', target: 'id' }] },
    ]);
  });

  test('belong to the table in the nearest folder, and else stay as locations', async () => {
    const estate = external()
      .table('c.s.inner', COLUMNS, { path: 's3://lake/raw/inner' })
      .event('s3://lake/raw/inner/part-0.parquet', 'c.s.plain')
      .event('s3://lake/rawer/day=1', 'c.s.plain')
      .event('s3://lake/rawer/day=2', 'c.s.plain')
      .event('c.s.plain', 'abfs://Box@acct.dfs.core.windows.net/Drop/');

    const { project } = await seeded(estate);

    expect(await project.flows()).toEqual([
      'c.s.plain -> abfss://box@acct.dfs.core.windows.net/Drop',
      'c.s.inner -> c.s.plain',
      's3://lake/rawer -> c.s.plain',
    ]);
    expect(await project.json('lineage', 's3a://lake/rawer/')).toMatchObject([
      { source_kind: 'location' },
    ]);
  });

  test('each external table is linked to its location', async () => {
    const { project } = await seeded(
      external().table('c.s.managed', COLUMNS, { path: 's3://root/1', type: 'MANAGED' }),
    );

    expect(await project.json('lineage')).toMatchObject([
      { source: 's3://lake/out', target: 'c.s.out', kind: 'LOCATION' },
      { source: 's3://lake/raw', target: 'c.s.raw', kind: 'LOCATION' },
    ]);
  });

  test('a path that two tables share makes no edge between them', async () => {
    const estate = external()
      .table('c.s.also_raw', COLUMNS, { path: 's3://lake/raw' })
      .event('s3://lake/raw', 'c.s.raw');

    expect(await (await seeded(estate)).project.flows()).toEqual([]);
  });

  test('resolve against a table that a later run of another source brings', async () => {
    const { project } = await seeded(estateOf('c.s.t').event('s3://lake/raw/x', 'c.s.t'));
    expect(await project.flows()).toEqual(['s3://lake/raw/x -> c.s.t']);

    project.configure({ sources: [{ name: 'other', type: 'export', config: { path: 'export' } }] });
    await project.seed(estateOf().table('d.s.raw', COLUMNS, { path: 's3://lake/raw' }));

    expect(await project.flows()).toEqual(['d.s.raw -> c.s.t']);
  });
});

describe('patterns apply after paths resolve', () => {
  const estate = () =>
    external()
      .table('hr.s.pay', COLUMNS, { path: 's3://lake/pay' })
      .event('s3://lake/pay/2026', 'c.s.plain')
      .event('c.s.plain', 's3://lake/pay')
      .event('c.s.plain', 's3://lake/out');

  test('so a denied table shows neither by name nor as a location', async () => {
    const { project } = await seeded(estate(), { catalog_pattern: { deny: ['hr'] } });

    expect(await project.flows()).toEqual(['c.s.plain -> c.s.out']);
    expect(JSON.stringify(await project.json('lineage'))).not.toContain('pay');
  });

  test('and a table that was merely not asked for stays as a marked upstream', async () => {
    const { project } = await seeded(estate(), { catalogs: ['c'] });

    expect(await project.flows()).toEqual(['c.s.plain -> c.s.out', 'hr.s.pay -> c.s.plain']);
    expect((await project.json('lineage', 'hr.s.pay'))[0].source_kind).toBe('missing');
  });
});

test('an end that the inventory lacks is kept and marked', async () => {
  const { project } = await seeded(
    estateOf('c.s.t').event('c.s.dropped', 'c.s.t').event('c.s.t', 'far.s.t'),
  );

  expect(await project.json('lineage')).toMatchObject([
    { source: 'c.s.dropped', source_kind: 'missing', target_kind: 'table' },
    { target: 'far.s.t', source_kind: 'table', target_kind: 'missing' },
  ]);
  expect((await project.cli('lineage')).stdout).toContain('c.s.dropped [not in inventory]');
});

test('a table read through a view is in use, but is no direct parent', async () => {
  const estate = estateOf('c.s.base', 'c.s.t').event('c.s.base', 'c.s.t', {
    by: ['JOB', '1'],
    more: { direct_access: false },
  });
  const { project } = await seeded(estate);

  expect(await project.flows()).toEqual([]);
  expect((await project.json('show', 'c.s.base')).consumers).toBe(1);
});

test('consumers count once across names and paths, and need no target', async () => {
  const estate = external()
    .event('c.s.raw', null, { by: ['DASHBOARD_V3', 'a'] })
    .event('s3://lake/raw/', null, { by: ['DASHBOARD_V3', 'a'] })
    .event('s3://lake/raw/x', 'c.s.plain', { by: ['JOB', 'b'], at: RECENTLY - DAY })
    .event('c.s.raw', null)
    .event(null, 's3://lake/raw', { at: RECENTLY - 2 * DAY });

  expect(await (await seeded(estate)).project.json('show', 'c.s.raw')).toMatchObject({
    consumers: 2,
    last_read: new Date(RECENTLY).toISOString(),
    last_write: new Date(RECENTLY - 2 * DAY).toISOString(),
  });
});

test('a MERGE into a table is no read of it', async () => {
  const estate = estateOf('c.s.a', 'c.s.b')
    .event('c.s.a', 'c.s.b', { by: ['JOB', 'merge'] })
    .event('c.s.b', 'c.s.b', { by: ['JOB', 'merge'] });

  for (const { project } of [await harvested(estate), await overRest(estate)]) {
    await project.harvest();

    expect(await project.json('show', 'c.s.a')).toMatchObject({ consumers: 1 });
    expect(await project.json('show', 'c.s.b')).toMatchObject({ consumers: 0, last_read: null });
  }
});

describe('SQL', () => {
  const sqlOf = async (estate, keys = {}) =>
    (await (await seeded(estate, keys)).project.json('lineage'))[0].sql;
  const pair = () => estateOf('c.s.a', 'c.s.b');

  test('is the newest statement that has text', async () => {
    const estate = pair()
      .event('c.s.a', 'c.s.b', { sql: 'oldest', at: RECENTLY - 5 * DAY })
      .event('c.s.a', 'c.s.b', { sql: 'newest with text', at: RECENTLY - 4 * DAY })
      .event('c.s.a', 'c.s.b', { sql: ' \n\t', at: RECENTLY - 3 * DAY })
      .event('c.s.a', 'c.s.b', { sql: '<redacted>', at: RECENTLY - 2 * DAY })
      .event('c.s.a', 'c.s.b');

    expect(await sqlOf(estate)).toBe('newest with text');
  });

  test('is stored byte for byte if masking is off', async () => {
    const sql =
      '  -- naïve 🦆 "quoted", \'single\' \\n :p1 $p1\r\nINSERT\tINTO `b`\0 SELECT * FROM a;\n\n';

    expect(await sqlOf(pair().event('c.s.a', 'c.s.b', { sql }), { mask_sql_literals: false })).toBe(
      sql,
    );
  });

  test('is found when it began the day before the window', async () => {
    const firstMidnight = Math.floor(RECENTLY / DAY) * DAY - 7 * DAY;
    const estate = pair()
      .event('c.s.a', 'c.s.b', { sql: 'overnight', at: firstMidnight + 1000 })
      .event('c.s.a', null);

    expect(await sqlOf(estate, { lineage_lookback_days: 7 })).toBe('overnight');
  });

  test("is not taken from another workspace's statement of the same id", async () => {
    const estate = pair().event('c.s.a', 'c.s.b', { sql: 'theirs', more: { workspace_id: '2' } });

    expect(await sqlOf(estate)).toBeNull();
  });

  test('leaves the store once store_sql is off', async () => {
    const { project } = await seeded(pair().event('c.s.a', 'c.s.b', { sql: 'private' }));

    await project.useExport({ store_sql: false }).seed();
    expect(await project.json('lineage')).toMatchObject([{ sql: null }]);

    await project.seed();
    expect(await (await project.store()).db.selectFrom('statement').selectAll().execute()).toEqual(
      [],
    );
  });
});

describe('the window', () => {
  const tables = () => estateOf('c.s.a', 'c.s.b', 'c.s.c');

  test("ends at an export's newest event, however old that is", async () => {
    const longAgo = Date.parse('2021-06-30T12:00:00Z');
    const estate = tables()
      .event('c.s.a', 'c.s.b', { at: longAgo - 10 * DAY })
      .event('c.s.a', 'c.s.c', { at: longAgo - 11 * DAY })
      .event('c.s.b', 'c.s.c', { at: longAgo });

    expect(await (await seeded(estate, { lineage_lookback_days: 10 })).project.flows()).toEqual([
      'c.s.a -> c.s.b',
      'c.s.b -> c.s.c',
    ]);
  });

  test('keeps what a later export omits until it has aged, mapping by mapping', async () => {
    const on = (day, columns) => ({ at: RECENTLY - (30 - day) * DAY, columns });
    const first = tables()
      .event('c.s.a', 'c.s.b', on(0, [['id', 'id']]))
      .event('c.s.a', 'c.s.c', on(0));
    const { project } = await seeded(first, { lineage_lookback_days: 10 });

    await project.seed(tables().event('c.s.a', 'c.s.b', on(5, [['note', 'note']])));
    expect((await project.json('lineage')).map(({ columns }) => columns.length)).toEqual([2, 0]);

    await project.seed(tables().event('c.s.b', 'c.s.c', on(12, [['id', 'id']])));
    expect(await project.json('lineage')).toMatchObject([
      { source: 'c.s.a', target: 'c.s.b', columns: [{ source: 'note' }] },
      { source: 'c.s.b', target: 'c.s.c' },
    ]);
  });

  test('expires nothing after a read that failed', async () => {
    const { project } = await harvested(
      tables().event('c.s.a', 'c.s.b', { at: RECENTLY - 400 * DAY }),
    );
    rmSync(join(project.exportFolder, 'table_lineage.csv'));

    expect((await project.harvest()).status).toBe('partial');
    expect(await project.flows()).toEqual(['c.s.a -> c.s.b']);
  });
});

test('--depth follows edges both ways, and ends on a cycle', async () => {
  const estate = estateOf('c.s.a', 'c.s.b', 'c.s.c', 'c.s.d', 'c.s.sibling');
  for (const [source, target] of ['ab', 'bc', 'cd', 'da'])
    estate.event(`c.s.${source}`, `c.s.${target}`);

  const { project } = await seeded(estate.event('c.s.sibling', 'c.s.c'));

  expect(await project.flows('c.s.b')).toEqual(['c.s.a -> c.s.b', 'c.s.b -> c.s.c']);
  expect(await project.flows('c.s.b', '--depth', '2')).toHaveLength(4);
  expect(await project.flows('c.s.b', '--depth', '999')).toHaveLength(5);
});
