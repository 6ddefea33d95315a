import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { dayOf } from '../../../src/model/time.js';
import { estateOf } from '../../support/estates.js';
import { ago } from '../impact/estate.js';
import { columnsAbout, company, planned } from './company.js';

test('a copy is in use if it was read, under any name or long ago, or if it feeds a table', async () => {
  const { entry, verdict } = await planned(
    company()
      .live('c.s.orders', 'order')
      .idle('c.s.orders_old', 'order', { owner: 'sales' })
      .read('c.s.orders_old', 80)
      .idle('c.s.orders_bak', 'order', { path: 's3://l/bak' })
      .idle('c.tmp.orders_bak', 'order', { path: 's3://l/bak' })
      .read('c.tmp.orders_bak')
      .idle('c.s.orders_copy', 'order')
      .idle('c.s.totals', 'total')
      .loaded('c.s.totals', 'c.s.orders_copy'),
  );

  expect(verdict('c.s.orders_bak')).toBe('in use');
  expect(entry('c.s.orders_copy')).toMatchObject({ verdict: 'in use', downstream: ['c.s.totals'] });
  expect(entry('c.s.orders_old')).toMatchObject({
    verdict: 'in use',
    owner: 'sales',
    readers: ['viewer'],
    last_use: dayOf(ago(80)),
    bytes: null,
  });
});

const READ = 'SELECT * FROM c.s.orders';

const withBackup = () =>
  estateOf()
    .table('c.s.orders', columnsAbout('order'), { alteredAt: ago(600) })
    .table('c.s.orders_bak', columnsAbout('order'), { alteredAt: ago(200) });

const readSince = (days) =>
  withBackup()
    .event('c.s.orders', null, { sql: READ })
    .event('c.s.orders', null, { sql: READ, at: ago(days) });

test.each([
  ['there is neither usage nor lineage', () => withBackup(), {}],
  ['there is no usage', () => withBackup().event('c.s.orders', null), {}],
  [
    'there is no lineage',
    () =>
      withBackup()
        .statement(READ, { at: ago(60) })
        .statement(READ),
    {},
  ],
  ['usage is off', () => readSince(60), { include_usage_statistics: false }],
  ['the history goes back less than 30 days', () => readSince(20), {}],
])('a copy is "unknown" when %s', async (_, estate, keys) => {
  expect((await planned(estate(), {}, keys)).verdict('c.s.orders_bak')).toBe('unknown');
});

test('the plan says which holds it could not check', async () => {
  const { plan, verdict } = await planned(readSince(60).add('table_share_usage'));
  const spots = plan.sources[0].blind_spots.join(' ');

  expect(verdict('c.s.orders_bak')).toBe('no use seen');
  expect(spots).toMatch(/Sizes were not read.*triggers were not read/);
  expect(spots).not.toContain('Shares were not read');
});

test('the classic scorer has no evidence, so it offers nothing', async () => {
  const estate = company().live('c.s.orders', 'order').idle('c.tmp.orders', 'order');
  const { plan } = await planned(estate, { duplicates: { scorer: 'classic' } });

  expect(plan.copies).toMatchObject([{ table: 'c.tmp.orders', verdict: 'unknown' }]);
});

test('names and owners stay text in CSV and in SQL', async () => {
  const estate = company()
    .live('c.s.orders', 'order')
    .idle('=cmd.s.orders_bak', 'order', { owner: '@SUM(A1)' })
    .idle('c.tmp`; drop table x; --.orders', 'order', { owner: 'me\nDROP TABLE y;' });

  const { project } = await planned(estate, {}, { platform_instance: 'eu' });
  const csv = await project.cli('cleanup', '--format', 'csv');
  const sql = await project.cli('cleanup', '--format', 'sql');
  const tag = "SET TAGS ('system.certification_status' = 'deprecated');";

  expect(parse(csv.stdout, { columns: true }).map(({ owner }) => owner)).toContain("'@SUM(A1)");
  expect(
    sql.stdout
      .split('\n')
      .filter((line) => line && !line.startsWith('--'))
      .sort(),
  ).toEqual([
    `ALTER TABLE \`=cmd\`.\`s\`.\`orders_bak\` ${tag}`,
    `ALTER TABLE \`c\`.\`tmp\`\`; drop table x; --\`.\`orders\` ${tag}`,
  ]);
  expect((await project.cli('tables', '--format', 'sql')).code).toBe(2);
});
