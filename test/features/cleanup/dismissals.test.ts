import { expect, test } from 'vitest';
import { columnsAbout, company, planned, planOf } from './company.js';

const idOf = async (project, name) =>
  String(
    (await project.json('duplicates', '--all')).find(({ tables }) => tables.includes(name))
      .group_id,
  );

test('dismissing a group settles what only looks alike, and holds its real copies in sight', async () => {
  const { project, verdict } = await planned(
    company()
      .live('p.a.orders', 'order')
      .idle('p.b.orders', 'order')
      .copied('p.a.orders_bak', 'p.a.orders'),
  );

  expect([verdict('p.b.orders'), verdict('p.a.orders_bak')]).toEqual(['unknown', 'no use seen']);

  await project.cli('dismiss', await idOf(project, 'p.a.orders'), '--reason', 'Two regions');

  expect((await planOf(project)).plan.copies).toMatchObject([
    {
      table: 'p.a.orders_bak',
      verdict: 'held',
      holds: [{ kind: 'decision', message: expect.stringContaining('Two regions') }],
    },
  ]);
});

test('dismissing some schemas holds for their tables, but not for a backup inside one', async () => {
  const estate = company();

  for (const subject of ['truck', 'driver', 'route'])
    estate.live(`p.ops.${subject}`, subject).copied(`p.ops_team.${subject}`, `p.ops.${subject}`);

  const { project, verdict } = await planned(estate.copied('p.ops.truck_bak', 'p.ops.truck'));
  expect(verdict('p.ops_team.truck')).toBe('no use seen');

  await project.cli('dismiss', 'p.ops_team', '--reason', 'The team needs its own');
  const after = await planOf(project);

  expect(after.holds('p.ops_team.truck')).toEqual(['decision']);
  expect(after.verdict('p.ops.truck_bak')).toBe('no use seen');
});

test('a dismissal holds for its tables when groups part and join, and each part is restored alone', async () => {
  const wider = [...columnsAbout('order'), 'coupon string', 'channel string'];
  const estate = () =>
    company()
      .live('p.a.orders', 'order')
      .idle('p.a.orders_bak', 'order')
      .live('p.b.orders', wider)
      .idle('p.b.orders_bak', wider);

  const { project } = await planned(estate());
  const rescored = async (threshold, built = estate()) => {
    await project.useExport({}, { duplicates: { threshold } }).seed(built);

    return planOf(project);
  };

  await project.cli('dismiss', await idOf(project, 'p.a.orders'), '--reason', 'Audit');

  expect((await rescored(0.99)).holds('p.b.orders_bak')).toEqual(['decision']);
  expect(await project.json('duplicates', '--all')).toHaveLength(2);

  await project.cli('dismiss', await idOf(project, 'p.b.orders'), '--undo');
  const { verdict } = await rescored(0.5, estate().idle('p.c.orders', 'order'));

  expect(['p.a.orders_bak', 'p.b.orders_bak'].map(verdict)).toEqual(['held', 'no use seen']);
});
