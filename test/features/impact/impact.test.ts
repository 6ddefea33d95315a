import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { COLUMNS, estateOf } from '../../support/estates.js';
import { forFile } from '../../support/lifetime.js';
import { Project, seeded } from '../../support/project.js';
import { ago, impactOf, only, recurringEstate, same } from './estate.js';

const job = (id) => ({ by: ['JOB', id], user: 'etl@example.com' });
const dashboard = (id) => ({ by: ['DASHBOARD_V3', id], user: 'viewer@example.com' });

function shop() {
  const tables = ['raw', 'mart', 'joined', 'narrow', 'opaque', 'after', 'copy', 'starred'];

  return recurringEstate(...tables.map((name) => `c.s.${name}`))
    .table('c.s.orders', COLUMNS, { owner: 'sales' })
    .table('c.s.open', ['id bigint'], {
      view: "SELECT id FROM c.s.orders WHERE note = 'open'",
      owner: 'finance',
    })
    .table('c.s.all', COLUMNS, { view: 'SELECT * FROM c.s.orders' })
    .table('c.s.ids', ['id bigint'], { view: 'SELECT id FROM c.s.orders' })
    .daily('c.s.raw', 'c.s.orders', { ...job('load'), columns: same('id', 'note') })
    .daily('c.s.orders', 'c.s.mart', {
      ...job('mart'),
      columns: [
        ['note', 'note'],
        ['id', 'id'],
      ],
    })
    .daily('c.s.orders', 'c.s.joined', {
      ...job('join'),
      columns: same('id'),
      sql: 'INSERT INTO c.s.joined (id) SELECT o.id FROM c.s.orders o JOIN c.s.raw r ON o.note = r.note',
    })
    .daily('c.s.orders', 'c.s.starred', {
      ...job('star'),
      sql: 'INSERT INTO c.s.starred SELECT * FROM c.s.orders',
    })
    .daily('c.s.orders', 'c.s.narrow', { ...job('narrow'), columns: same('id') })
    .daily('c.s.orders', 'c.s.opaque', job('udf'))
    .daily('c.s.opaque', 'c.s.after', { ...job('after'), columns: same('id') })
    .event('c.s.orders', 'c.s.copy', {
      by: ['NOTEBOOK', 'once'],
      columns: same('id', 'note'),
      sql: 'CREATE TABLE c.s.copy AS SELECT * FROM c.s.orders',
    })
    .daily('c.s.copy', null, dashboard('of-copy'))
    .daily('c.s.open', null, { ...dashboard('backlog'), columns: only('id') })
    .daily('c.s.all', null, { ...dashboard('by-view'), columns: only('id') })
    .daily('c.s.mart', null, { ...dashboard('notes'), columns: only('note') })
    .daily('c.s.mart', null, { ...dashboard('ids'), columns: only('id') })
    .daily('c.s.mart', null, {
      ...dashboard('filters'),
      columns: only('id'),
      sql: 'SELECT id FROM c.s.mart GROUP BY id, note',
    })
    .daily('c.s.orders', null, { by: ['NOTEBOOK', 'unknown'] })
    .daily('c.s.orders', null, { ...dashboard('via-ids'), more: { direct_access: false } })
    .daily('c.s.ids', null, { ...dashboard('via-ids'), columns: only('id') })
    .daily('c.s.orders', null, { ...dashboard('via-hidden'), more: { direct_access: false } })
    .statement('SELECT note FROM c.s.orders', { user: 'analyst@example.com' })
    .statement('SELECT count(*) FROM c.s.orders', { user: 'counter@example.com' });
}

const inShop = forFile(() => seeded(shop()));

describe('dropping a column', () => {
  test('breaks what takes, filters, joins or groups on it, and may break what is unknown', async () => {
    expect((await impactOf(inShop.project, 'c.s.orders', '--column', 'NOTE')).sort()).toEqual([
      'c.s.after possible',
      'c.s.all sure',
      'c.s.joined sure',
      'c.s.mart sure',
      'c.s.opaque possible',
      'c.s.open sure',
      'c.s.starred sure',
      'dashboard backlog sure',
      'dashboard by-view possible',
      'dashboard filters sure',
      'dashboard notes sure',
      'dashboard via-hidden possible',
      'job after possible',
      'job join sure',
      'job load sure',
      'job mart sure',
      'job star sure',
      'job udf possible',
      'notebook unknown possible',
      'user analyst@example.com possible',
    ]);
  });

  test('gives each entry its owner and a reason, and names the copies and the blind spots', async () => {
    const report = await inShop.project.json('impact', 'c.s.orders', '--column', 'note');

    expect(report.tables).toContainEqual({
      table: 'c.s.open',
      kind: 'table',
      table_type: 'VIEW',
      columns: [],
      depth: 1,
      owner: 'finance',
      certainty: 'sure',
      reason: 'Its SQL depends on c.s.orders.note, as in a filter or a join.',
    });
    expect(report.tables.find(({ table }) => table === 'c.s.mart').columns).toEqual(['note']);
    expect(report.consumers.find(({ id }) => id === 'mart')).toMatchObject({
      last_user: 'etl@example.com',
      last_seen: new Date(ago(0)).toISOString(),
      reason: 'Reads c.s.orders.note to write c.s.mart.',
    });
    expect(report.one_off_copies).toMatchObject([{ table: 'c.s.copy', from: 'c.s.orders' }]);
    expect(report.blind_spots).toContainEqual(
      expect.stringMatching(/SQL that was not seen.*c\.s\.narrow/),
    );
  });

  test('is refused if the table has no such column', async () => {
    expect(await inShop.project.cli('impact', 'c.s.orders', '--column', 'nte')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('c.s.orders has no column nte. Did you mean note?'),
    });
  });
});

describe('a column that is used less plainly', () => {
  const shared = (id, column) => ({ ...job(id), columns: same(column) });
  const inWorkspace = (workspace_id) => ({ by: ['JOB', '42'], more: { workspace_id } });

  const tricky = forFile(() => {
    const targets = ['both', 'changed', 'stopped', 'retired', 'merged', 'final'];

    const estate = recurringEstate('c.s.bands', ...targets.map((name) => `c.s.${name}`))
      .table('c.s.p', [...COLUMNS, 'band string'], { path: 's3://lake/p' })
      .daily('c.s.p', null, dashboard('mixed'))
      .event('c.s.p', null, { ...dashboard('mixed'), at: ago(9), columns: only('id') })
      .daily('s3://lake/p', null, {
        ...dashboard('by-path'),
        sql: "SELECT id FROM delta.`s3://lake/p` WHERE band = 'A'",
      })
      .daily('c.s.p', null, {
        ...dashboard('inner'),
        sql: "SELECT amount FROM c.s.p WHERE id IN (SELECT id FROM c.s.bands WHERE band = 'A')",
      })
      .daily('c.s.p', 'c.s.both', shared('takes-it', 'band'))
      .daily('c.s.p', 'c.s.both', shared('takes-id', 'id'))
      .daily('c.s.p', 'c.s.changed', job('changed'))
      .event('c.s.p', 'c.s.changed', { ...shared('changed', 'id'), at: ago(9) })
      .event('c.s.p', 'c.s.stopped', { ...shared('stopped', 'band'), at: ago(71) })
      .event('c.s.p', 'c.s.stopped', { ...shared('stopped', 'band'), at: ago(70) })
      .daily('c.s.p', 'c.s.retired', shared('deleted', 'band'))
      .daily('c.s.p', 'c.s.merged', {
        ...shared('merge', 'id'),
        sql: 'MERGE INTO c.s.merged m USING c.s.p p ON m.id = p.id WHEN MATCHED THEN UPDATE SET *',
      })
      .daily('c.s.p', 'c.s.final__tmp', shared('dbt', 'band'))
      .daily('c.s.final__tmp', 'c.s.final', shared('dbt', 'band'))
      .daily('c.s.p', null, { ...inWorkspace('1'), columns: only('band') })
      .daily('c.s.p', null, { ...inWorkspace('2'), columns: only('id') })
      .add('jobs', {
        workspace_id: '1000000000000001',
        job_id: 'deleted',
        change_time: new Date(ago(0)).toISOString(),
        delete_time: new Date(ago(0)).toISOString(),
      });

    for (const row of estate.rows.get('column_lineage')) row.workspace_id = null;

    return seeded(estate);
  });

  test('is sure only where the evidence is, and is never hidden by an older or a partial record', async () => {
    expect((await impactOf(tricky.project, 'c.s.p', '--column', 'band')).sort()).toEqual([
      'c.s.both sure',
      'c.s.changed possible',
      'c.s.final sure',
      'c.s.final__tmp possible',
      'c.s.merged possible',
      'c.s.stopped possible',
      'dashboard by-path sure',
      'dashboard inner possible',
      'dashboard mixed possible',
      'job 42 possible',
      'job 42 possible',
      'job changed possible',
      'job dbt sure',
      'job merge possible',
      'job stopped possible',
      'job takes-it sure',
    ]);
  });
});

describe('changing a table', () => {
  test('breaks everything downstream but a one-off copy and its readers', async () => {
    const listed = await impactOf(inShop.project, 'c.s.orders');

    expect(listed).toEqual(
      expect.arrayContaining([
        'c.s.after sure',
        'c.s.narrow sure',
        'dashboard ids sure',
        'dashboard via-ids sure',
        'job load sure',
      ]),
    );
    expect(listed.join()).not.toMatch(/copy|once|c\.s\.raw/);
  });

  test('says what could not be seen when nothing depends on it', async () => {
    const { code, stdout } = await inShop.project.cli(
      'impact',
      'c.s.ids',
      '--column',
      'id',
      '--check',
    );
    const empty = await seeded(estateOf('c.s.a'));

    expect(code).toBe(5);
    expect(stdout).toMatch(/Tell viewer@example.com\n {2}sure +dashboard via-ids/);
    expect(await empty.project.cli('impact', 'c.s.a', '--check')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(
        /Nothing that was seen depends on it.*Not seen.*Not provided.*lineage/s,
      ),
    });
  });

  test('judges a write that was seen once by who made it and when', async () => {
    const estate = estateOf('c.s.a', 'c.s.new_job', 'c.s.old_job', 'c.s.by_hand', 'c.s.long_ago')
      .table('c.s.shallow', COLUMNS, { type: 'MANAGED_SHALLOW_CLONE', alteredAt: ago(30) })
      .event('c.s.a', 'c.s.new_job', { by: ['JOB', '1'] })
      .event('c.s.a', 'c.s.old_job', { by: ['JOB', '2'], at: ago(60) })
      .event('c.s.a', 'c.s.by_hand', { by: ['NOTEBOOK', '3'], at: ago(3) })
      .event('c.s.a', 'c.s.long_ago', { by: ['NOTEBOOK', '4'], at: ago(30) })
      .event('c.s.a', 'c.s.shallow', { by: ['NOTEBOOK', '5'], at: ago(30) });

    expect(await impactOf((await seeded(estate)).project, 'c.s.a')).toEqual([
      'c.s.by_hand possible',
      'c.s.new_job sure',
      'c.s.old_job possible',
      'c.s.shallow sure',
      'job 1 sure',
      'job 2 possible',
      'notebook 3 possible',
    ]);
  });

  test('goes through aliases and metric views, and ends on a cycle', async () => {
    const yaml =
      'version: 1.1\nsource: c.s.b\nfilter: amount > 0\nmeasures:\n- {name: n, expr: count(id)}';

    const estate = recurringEstate('c.s.b')
      .table('c.s.a', COLUMNS, { path: 's3://lake/a' })
      .table('c.t.same', COLUMNS, { path: 's3://lake/a' })
      .table('c.s.metrics', ['n bigint'], { type: 'METRIC_VIEW', view: yaml })
      .daily('c.t.same', 'c.s.b', { ...job('1'), columns: same('amount') })
      .daily('c.s.b', 'c.s.a', { ...job('2'), columns: same('amount') });

    expect(await impactOf((await seeded(estate)).project, 'c.s.a', '--column', 'amount')).toEqual([
      'c.t.same sure',
      'c.s.b sure',
      'c.s.metrics sure',
      'job 1 sure',
      'job 2 sure',
    ]);
  });

  test('is never checked against an empty map', async () => {
    expect((await new Project().cli('impact', 'c.s.a', '--check')).code).toBe(2);
  });
});

describe('a migration', () => {
  async function check(sql, ...args) {
    const project = inShop.project;
    const file = join(project.folder, 'migration.sql');

    writeFileSync(file, sql);

    return project.cli('impact', '--sql', file, '--check', ...args);
  }

  test('fails the check if something is sure to break, with a comment for the pull request', async () => {
    const sql = ['ALTER TABLE $', '{db}.s.mart RENAME COLUMN note TO remark'].join('');
    const { code, stdout } = await check(sql, '--var', 'db=c', '--format', 'markdown');

    expect(code).toBe(5);
    expect(stdout).toMatch(/^## Sure to break: 3 consumers\.\n\n- Line 1: /);
    expect(stdout).toContain('### viewer@example.com\n');
    expect(stdout).toContain('| sure | dashboard | notes | Reads c.s.mart.note. |');
  });

  test.each([
    ['adds a column', 'ALTER TABLE c.s.orders ADD COLUMN extra int'],
    ['drops a column that nothing uses', 'ALTER TABLE c.s.mart DROP COLUMN amount'],
    ['only widens a type', 'ALTER TABLE c.s.orders ALTER COLUMN id TYPE decimal(38, 0)'],
    ['drops a table that may be missing', 'DROP TABLE IF EXISTS c.s.gone'],
    ['adds a column to a table that is newer than the map', 'ALTER TABLE c.s.new ADD COLUMN a int'],
    ['drops a table of its own', 'CREATE OR REPLACE TABLE c.s.work (a int); DROP TABLE c.s.work'],
  ])('passes if it %s', async (_, sql) => {
    expect((await check(sql)).code).toBe(0);
  });

  test.each([
    'DROP TABLE c.s.ordres',
    'ALTER TABLE c.s.ordres DROP COLUMN note',
    'ALTER TABLE c.s.ordres RENAME TO c.s.sales',
  ])('does not pass %s, whose table the map lacks', async (sql) => {
    const { code, stderr } = await check(sql);

    expect(code).toBe(2);
    expect(stderr).toContain('The map has no table c.s.ordres');
  });

  test('does not count a view that it mends itself', async () => {
    const sql = `ALTER TABLE c.s.orders DROP COLUMN note;
      CREATE OR REPLACE VIEW c.s.open AS SELECT id FROM c.s.orders WHERE amount > 0`;
    const { tables, consumers } = JSON.parse((await check(sql, '--format', 'json')).stdout);

    expect(tables.map(({ table }) => table)).not.toContain('c.s.open');
    expect(consumers.find(({ id }) => id === 'backlog').certainty).toBe('possible');
  });
});

test('names stay text in Markdown and in CSV', async () => {
  const name = '=[x](http://127.0.0.1)|<b>@team';
  const { project } = await seeded(recurringEstate('c.s.a').daily('c.s.a', null, dashboard(name)));
  const as = async (format) => (await project.cli('impact', 'c.s.a', '--format', format)).stdout;

  expect(await as('markdown')).toContain(
    String.raw`=\[x\](http:&#8203;//127.0.0.1)\|\<b\>@&#8203;team`,
  );
  expect(await as('csv')).toContain(`,'${name},`);
});
