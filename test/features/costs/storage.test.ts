import { expect, test } from 'vitest';
import { storageCost } from '../../../src/features/costs/storage-cost.js';
import { formatMoney } from '../../../src/text/phrases.js';
import { forFile } from '../../support/lifetime.js';
import { seeded } from '../../support/project.js';
import { company } from '../cleanup/company.js';

const TIB = 2 ** 40;

test.each([
  ['c', 'MANAGED', TIB, TIB, 20],
  ['c', 'MATERIALIZED_VIEW', TIB / 2, TIB / 2, 10],
  ['hive_metastore', 'MANAGED', TIB, TIB, 20],
  ['c', 'MANAGED', null, null, null],
  ['c', 'UNKNOWN', TIB, null, null],
  ['c', 'MANAGED_SHALLOW_CLONE', TIB, 0, 0],
  ['c', 'EXTERNAL', null, 0, 0],
  ['c', 'FOREIGN', TIB, 0, 0],
  ['c', 'VIEW', null, 0, 0],
  ['hive_metastore', 'EXTERNAL', TIB, 0, 0],
  ['glue:eu-west-1:111111111111', 'MANAGED', TIB, 0, 0],
])('in %s, dropping a %s table of %s bytes frees %s', (catalog, type, bytes, freed, cost) => {
  expect(storageCost({ name: { catalog }, type }, bytes, { price_per_tib_month: 20 })).toEqual({
    freed_bytes: freed,
    monthly_cost: cost,
  });
});

test('money has cents only while they matter', () => {
  expect([0, 0.004, 12.3, 99.999, 1234.4].map(formatMoney)).toEqual([
    '$0',
    '<$0.01',
    '$12.30',
    '$100',
    '$1,234',
  ]);
});

const shared = forFile(() => {
  const estate = company()
    .idle('c.s.external', 'a', { path: 's3://lake/a' })
    .idle('c.s.little', 'b')
    .idle('c.s.unsized', 'c')
    .idle('c.s.vast', 'd')
    .sized('c.s.external', 2 ** 22)
    .sized('c.s.little', 2 ** 19)
    .sized('c.s.vast', 2 ** 21);

  return seeded(estate, {}, { cleanup: { price_per_tib_month: 20 } });
});

test('`unused` ranks by cost, and its totals count the unknown sizes', async () => {
  const { tables, totals } = await shared.project.json('unused');

  expect(tables).toMatchObject([
    { full_name: 'c.s.vast', bytes: 2 * TIB, freed_bytes: 2 * TIB, monthly_cost: 40 },
    { full_name: 'c.s.little', monthly_cost: 10 },
    { full_name: 'c.s.unsized', bytes: null, freed_bytes: null, monthly_cost: null },
    { full_name: 'c.s.external', bytes: 4 * TIB, freed_bytes: 0, monthly_cost: 0 },
  ]);
  expect(totals).toMatchObject({ freed_bytes: 2.5 * TIB, monthly_cost: 50, unknown_sizes: 1 });
  expect((await shared.project.cli('unused')).stdout).toMatch(
    /free 2\.5 TiB: \$50\.00 a month, at a list price of \$20\.00.*\n.* 1 table of unknown size/,
  );
});

test('`tables` gives sizes, in the last column', async () => {
  const { project } = shared;

  expect((await project.cli('tables', 'vast')).stdout).toMatch(/c\.s\.vast .* 2\.0 TiB\n/);
  expect((await project.cli('tables', 'unsized', '--format', 'csv')).stdout).toMatch(
    /column_count,bytes\s+c\.s\.unsized,MANAGED,6,\s/,
  );
});
