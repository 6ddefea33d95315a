import { expect, test } from 'vitest';
import { cleanupSql } from '../../../src/features/cleanup/plan-script.js';
import { putRowCheck } from '../../../src/features/verify/row-checks.js';
import { isoTime } from '../../../src/model/time.js';
import { forFile } from '../../support/lifetime.js';
import { serveWeb } from '../../support/web.js';
import { ago } from '../impact/estate.js';
import { company, planned, planOf } from './company.js';

const SOURCE = 'p.core.orders';
const TIB = 2 ** 20;

function estate(...without) {
  const built = company()
    .live(SOURCE, 'order')
    .sized(SOURCE, 4 * TIB);

  for (const [name, owner, mebibytes, details] of [
    ['p.a.big', 'ops', 2 * TIB],
    ['p.a.small', 'ops', TIB],
    ['q.b.outside', 'ops', 3 * TIB, { path: 's3://l/outside' }],
    ['q.b.unsized', '<b>@all|x</b>'],
    ['q.b.wanted', 'bi', TIB / 2],
  ]) {
    if (without.includes(name)) continue;

    built.copied(name, SOURCE, { owner, ...details });
    if (mebibytes) built.sized(name, mebibytes);
  }

  return built.read('q.b.wanted');
}

const shared = forFile(() => planned(estate(), { cleanup: { price_per_tib_month: 20 } }));

const liveStatements = async (project) =>
  (await project.cli('cleanup', '--format', 'sql')).stdout.match(/^(ALTER|DROP) TABLE \S+/gm);

test('the plan is ranked by what a DROP would save, and its totals count unknown sizes', () => {
  const { copies, totals } = shared.plan;

  expect(copies.map(({ table, monthly_cost }) => [table, monthly_cost])).toEqual([
    ['p.a.big', 40],
    ['p.a.small', 20],
    ['q.b.wanted', 10],
    ['q.b.unsized', null],
    ['q.b.outside', 0],
  ]);
  expect(totals['no use seen']).toEqual({
    tables: 4,
    freed_bytes: 3 * 2 ** 40,
    monthly_cost: 60,
    unknown_sizes: 1,
  });
});

test('a filter narrows the totals too, and a misspelt one is pointed out', async () => {
  const { project } = shared;
  const narrowed = await project.json('cleanup', '--owner', 'OPS', '--catalog', 'p');

  expect(narrowed.totals['no use seen']).toMatchObject({ tables: 2, unknown_sizes: 0 });
  expect((await project.json('cleanup', '--verdict', 'in use')).copies).toHaveLength(1);
  expect((await project.cli('cleanup', '--owner', 'opps')).stderr).toMatch(
    /nothing of the owner opps.*ops/,
  );
});

test("an owner's note has only their tables, and names stay text in it", async () => {
  const note = async (owner) =>
    (await shared.project.cli('cleanup', '--owner', owner, '--format', 'markdown')).stdout;

  expect(await note('ops')).toMatch(
    /^## For ops\n.*3 tables, 3\.0 TiB, \$60\.00 a month.*\| p\.a\.big \| 2\.0 TiB \|/s,
  );
  expect(await note('ops')).not.toContain('wanted');
  expect(await note('<b>@all|x</b>')).toContain('## For \\<b\\>@&#8203;all\\|x\\</b\\>');
});

test.each([
  [['p.a.big'], 'keep, asked or approved'],
  [['p.a.big', 'drop'], 'Allowed choices'],
  [['p.a.big', 'keep', '--undo'], 'keep, asked or approved'],
  [['p.a.bgi', 'keep'], 'There is no table'],
])('decide %j is refused with the cure', async (args, cure) => {
  expect(await shared.project.cli('decide', ...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cure),
  });
});

test('a decision outlasts runs, and later harvests say what became of its table', async () => {
  const { project } = await planned(estate());
  const states = async () =>
    Object.fromEntries((await project.json('decide')).map(({ table, state }) => [table, state]));

  for (const table of ['p.a.big', 'P.A.Small', 'q.b.wanted', 'q.b.outside'])
    await project.cli('decide', table, 'approved', '--reason', 'Agreed');
  await project.cli('decide', 'q.b.unsized', 'keep', '--reason', 'For the audit');

  expect((await planOf(project)).entry('q.b.unsized')).toMatchObject({
    verdict: 'held',
    why: expect.stringContaining('For the audit'),
    decision: { decision: 'keep', state: 'waiting' },
  });
  expect((await liveStatements(project)).filter((line) => line.startsWith('DROP'))).toEqual([
    'DROP TABLE `p`.`a`.`big`;',
    'DROP TABLE `p`.`a`.`small`;',
    'DROP TABLE `q`.`b`.`outside`;',
  ]);

  // One is dropped, one is read after all, and one is only filtered out.
  project.useExport({ table_pattern: { deny: ['.*outside'] } });
  await project.seed(estate('p.a.big').event('p.a.small', null, { at: Date.now() + 1000 }));

  expect(await states()).toMatchObject({
    'p.a.big': 'gone',
    'p.a.small': 'used again',
    'q.b.outside': 'waiting',
  });
  expect((await project.json('cleanup')).saved).toMatchObject({
    tables: 1,
    freed_bytes: 2 * 2 ** 40,
  });
  expect(await liveStatements(project)).toBeNull();

  // UNDROP brings it back, and the saving goes.
  await project.seed(estate());
  await project.cli('decide', 'q.b.unsized', '--undo');

  expect(await states()).toMatchObject({ 'p.a.big': 'waiting', 'p.a.small': 'used again' });
  expect((await planOf(project)).verdict('q.b.unsized')).toBe('no use seen');
  expect((await project.json('cleanup')).saved.tables).toBe(0);
});

test('a comparison of the rows proves a copy, holds it or takes it out of the plan', async () => {
  const built = company().live(SOURCE, 'order');
  const results = {
    same: 'identical',
    edited: 'contained',
    part: 'overlapping',
    other: 'different',
  };

  built.idle('p.same.orders', 'order').copied('p.edited.orders', SOURCE);
  built.event(null, 'p.edited.orders', { at: ago(40) });
  built.copied('p.part.orders', SOURCE).copied('p.other.orders', SOURCE);

  const { project } = await planned(built);

  const { db } = await project.store();

  for (const [schema, result] of Object.entries(results)) {
    const counts = { rows: 1, keeper_rows: 1, reason: '', checked_at: isoTime(Date.now()) };

    await putRowCheck(db, { table: `p.${schema}.orders`, keeper: SOURCE, result, ...counts });
  }

  const { verdict } = await planOf(project);

  expect(Object.keys(results).map((schema) => verdict(`p.${schema}.orders`))).toEqual([
    'no use seen',
    'no use seen',
    'held',
    undefined,
  ]);
});

test('a job is no dead end once somebody decides to keep what it leads to', async () => {
  const { project, plan } = await planned(
    company()
      .idle('p.dr.staged', 'staged')
      .idle('p.dr.standby', 'order')
      .loaded('p.dr.staged')
      .loaded('p.dr.standby', 'p.dr.staged'),
  );
  expect(plan.dead_ends.jobs).toHaveLength(2);

  await project.cli('decide', 'p.dr.standby', 'keep');
  expect((await project.json('cleanup')).dead_ends.jobs).toEqual([]);
});

test('an approval does not outlast a finding of rows of its own, and a rename saves nothing', async () => {
  const { project } = await planned(estate());
  const { db } = await project.store();

  for (const table of ['p.a.big', 'p.a.small']) await project.cli('decide', table, 'approved');

  const found = { rows: 2, keeper_rows: 1, reason: '', checked_at: isoTime(Date.now() + 1) };
  await putRowCheck(db, { table: 'p.a.small', keeper: SOURCE, result: 'different', ...found });

  await project.seed(
    estate('p.a.big')
      .idle('p.a.big_old', SOURCE, { days: 50 })
      .event(null, SOURCE, { at: Date.now() + 1000 }),
  );
  const { plan, entry } = await planOf(project);

  expect(entry('p.a.small')).toMatchObject({ verdict: 'held', row_check: null });
  expect(plan.saved).toMatchObject({ tables: 1, freed_bytes: 0 });
});

test('a script that spans two metastores drops nothing', () => {
  const approved = { decision: 'approved', state: 'waiting' };
  const [copy] = shared.plan.copies;
  const script = (...tables) =>
    cleanupSql({
      ...shared.plan,
      copies: tables.map((table) => ({ ...copy, table, decision: approved })),
    });

  expect(script('us:p.a.big')).toMatch(/^DROP TABLE/m);
  expect(script('us:p.a.big', 'p.a.big')).not.toMatch(/^DROP TABLE/m);
});

test('the API decides on all that match a filter, sees the CLI, and refuses when read-only', async () => {
  const { project } = await planned(estate());
  const web = await serveWeb(project);
  const approved = async () => (await web.get('/cleanup/entries?decision=approved')).total;

  await project.cli('decide', 'q.b.outside', 'keep');
  await web.post('/decisions', { matching: { owner: 'ops' }, decision: 'approved' });
  expect(await approved()).toBe(2);

  await project.cli('decide', 'p.a.big', '--undo');
  expect(await approved()).toBe(1);

  const partly = { tables: ['p.a.big', 'p.a.nosuch'], decision: 'approved' };
  expect((await web.post('/decisions', partly)).status).toBe(404);
  expect((await web.post('/decisions', { decision: 'approved' })).status).toBe(422);

  const readOnly = await serveWeb(project, { readOnly: true });
  expect(
    (await readOnly.post('/decisions', { tables: ['p.a.big'], decision: 'keep' })).status,
  ).toBe(403);
  expect(await approved()).toBe(1);

  await web.post('/decisions', { matching: {}, decision: null });
  expect(await approved()).toBe(0);
  expect((await web.get('/cleanup/entries?decision=keep')).total).toBe(1);
});
