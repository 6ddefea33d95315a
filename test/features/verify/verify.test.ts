import { expect, test } from 'vitest';
import { committedView } from '../../../src/engine/runs.js';
import { loadValidChecks, putRowCheck } from '../../../src/features/verify/row-checks.js';
import { parseBytes } from '../../../src/text/byte-sizes.js';
import { forFile } from '../../support/lifetime.js';
import { seeded } from '../../support/project.js';
import { COPIES, clonedEstate, KEEPER } from '../../support/row-comparisons.js';
import { ago } from '../impact/estate.js';

const [ALPHA, BETA] = COPIES;

const shared = forFile(() => seeded(clonedEstate().loaded(BETA, undefined, [-0.02])));

test('a check holds only against its keeper, and until either table is written or made again', async () => {
  const { db } = await shared.project.store();

  const holds = async (table, keeper, at, asked = keeper) => {
    const checked_at = new Date(at).toISOString();
    await putRowCheck(db, { table, keeper, result: 'identical', checked_at });

    return Boolean((await loadValidChecks(await committedView(db)))({ table, keeper: asked }));
  };

  expect(await holds(ALPHA, KEEPER, ago(-0.01))).toBe(true);
  expect(await holds(ALPHA, KEEPER, ago(-0.01), BETA)).toBe(false);
  expect(await holds(ALPHA, KEEPER, ago(0.5))).toBe(false);
  expect(await holds(BETA, KEEPER, ago(-0.01))).toBe(false);
  expect(await holds(ALPHA, COPIES[2], ago(60))).toBe(false);
  expect(await holds(ALPHA, 'p.sales.dropped', ago(-0.01))).toBe(false);
});

test('with no warehouse, a table is unknown and the command gives the cure', async () => {
  const { code, stdout, stderr } = await shared.project.cli('verify', ALPHA, '--format', 'json');

  expect(JSON.parse(stdout)).toMatchObject([
    { table: ALPHA, keeper: KEEPER, result: 'unknown', reason: expect.stringMatching(/no SQL/) },
  ]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('warehouse_id')]);
});

test('a budget needs its unit', () => {
  const sizes = ['500GiB', '1.5 kib', '2TB', '0B', '500', '-1GB', 'GiB'];

  expect(sizes.map(parseBytes)).toEqual([500 * 2 ** 30, 1536, 2e12, 0, ...Array(3)]);
});
