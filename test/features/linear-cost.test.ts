import { describe, expect, test, vi } from 'vitest';
import { textTable } from '../../src/cli/output/text-table.js';
import { DEFAULT_SETTINGS } from '../../src/config/report-settings.js';
import { committedView } from '../../src/engine/runs.js';
import * as assessment from '../../src/features/cleanup/assess-copies.js';
import { planCleanup } from '../../src/features/cleanup/cleanup-report.js';
import { findConsumers } from '../../src/features/consumers/find-consumers.js';
import { reportDeadEnds } from '../../src/features/costs/dead-ends-report.js';
import { shortestPath } from '../../src/features/lineage/shortest-path.js';
import { reportUnused } from '../../src/features/usage/unused-report.js';
import { oneLine } from '../../src/text/printable.js';
import { ORDERS, ordersIn } from '../support/duplicates.js';
import { COLUMNS, estateOf, inLetters, numbered } from '../support/estates.js';
import { forFile } from '../support/lifetime.js';
import { seeded } from '../support/project.js';
import { serveWeb } from '../support/web.js';

/** Makes a report, and counts the rows that it reads from the store. */
async function counted(project, report) {
  const view = await committedView((await project.store()).db);
  let rows = 0;

  const db = view.db.withPlugin({
    transformQuery: ({ node }) => node,

    async transformResult({ result }) {
      rows += result.rows.length;

      return result;
    },
  });

  return { result: await report({ ...view, db }), rows };
}

test('many tables on one location cost a few rows each, and a read of one is a read of all', async () => {
  const estate = estateOf();
  const [read, unread] = [numbered('c.s.read', 100), numbered('c.s.unread', 100)];

  for (const name of read) estate.table(name, COLUMNS, { path: 's3://lake/read' });
  for (const name of unread) estate.table(name, COLUMNS, { path: 's3://lake/unread' });

  const { project } = await seeded(estate.table('c.s.out', COLUMNS).event(read[0], 'c.s.out'));
  const { result, rows } = await counted(project, (view) => reportUnused(view, DEFAULT_SETTINGS));

  expect(result.tables.map(({ full_name }) => full_name)).toEqual(['c.s.out', ...unread]);
  expect(rows).toBeLessThan(20 * 200);
});

test('copies inside a folder that many tables share cost a few rows each', async () => {
  const estate = estateOf();

  for (const name of numbered('c.s.t', 100)) estate.table(name, COLUMNS, { path: 's3://lake/all' });
  for (let index = 0; index < 100; index += 1)
    estate.table(`c.${inLetters(index)}.orders`, ORDERS, { path: `s3://lake/all/${index}` });

  const { result, rows } = await counted((await seeded(estate)).project, (view) =>
    planCleanup(view, DEFAULT_SETTINGS),
  );

  expect(result.copies).toHaveLength(99);
  expect(result.copies[0].shares_storage_with).toEqual(numbered('c.s.t', 50));
  expect(rows).toBeLessThan(20 * 200);
});

describe('in an estate whose tables are nearly all in use', () => {
  const harvested = forFile(() => {
    const estate = estateOf('c.s.idle');

    for (const name of numbered('c.s.t', 300))
      estate.table(name, COLUMNS).event(name, null, { by: ['DASHBOARD', name] });

    return seeded(estate);
  });

  const reports = async (view) => ({
    unused: await reportUnused(view, DEFAULT_SETTINGS),
    deadEnds: await reportDeadEnds(view),
    consumers: await findConsumers(view, numbered('c.s.t', 300)[7]),
  });

  test('reports read only what they are about, and say the same with nothing precomputed', async () => {
    const { project } = harvested;
    const { result, rows } = await counted(project, reports);

    expect(result.unused.tables.map(({ full_name }) => full_name)).toEqual(['c.s.idle']);
    expect(result.consumers.map(({ uses }) => uses.length)).toEqual([1]);
    expect(rows).toBeLessThan(300);

    await (await project.store()).db.deleteFrom('precomputed').execute();
    expect((await counted(project, reports)).result).toEqual(result);
  });
});

test('a path between two tables is a shortest one, and is found without walking all around them', async () => {
  const estate = estateOf('c.s.a', 'c.s.b', 'c.s.hub', 'c.s.x', 'c.s.y', 'c.s.z');
  const flows = ['a x', 'x y', 'y z', 'z b', 'a hub', 'hub z', 'z y'];

  for (const flow of flows) estate.event(...flow.split(' ').map((name) => `c.s.${name}`));
  for (const name of numbered('c.s.t', 300)) estate.table(name, COLUMNS).event(name, 'c.s.a');

  const { project } = await seeded(estate);
  const { result, rows } = await counted(project, (view) => shortestPath(view, 'c.s.a', 'c.s.b'));

  expect(result).toEqual(['c.s.a', 'c.s.hub', 'c.s.z', 'c.s.b']);
  expect(rows).toBeLessThan(20);
  expect(
    (await counted(project, (view) => shortestPath(view, 'c.s.b', 'c.s.a'))).result,
  ).toBeUndefined();
});

test('millions of spaces are put on one line', () => {
  const spaces = ' '.repeat(3_000_000);

  expect(oneLine(`a${spaces}b \n\t c`) === `a${spaces}b c`).toBe(true);
});

test('one very long cell widens no other row', () => {
  const rows = [
    ['address', `struct<${'é:int,'.repeat(1000)}>`, 'nested'],
    ['id', 'bigint', 'the key'],
  ];

  expect(textTable(rows).split('\n')[1]).toBe('id       bigint  the key');
});

test('the map is read once for all who ask for the plan, and a dismissal applies at once', async () => {
  const { project } = await seeded(ordersIn('a.x.orders', 'b.y.orders'));
  const web = await serveWeb(project);
  const assessCopies = vi.spyOn(assessment, 'assessCopies');

  const plans = await Promise.all(Array.from({ length: 20 }, () => web.get('/cleanup')));

  expect(plans.map(({ copies }) => copies.length)).toEqual(Array(20).fill(1));
  expect((await web.send('GET', '/api/cleanup?format=csv')).text).toContain('a.x.orders');

  await web.post('/groups/1/dismissal', { rationale: 'On purpose' });
  expect((await web.get('/cleanup')).copies).toEqual([]);
  expect(assessCopies).toHaveBeenCalledTimes(1);
});

test('a health check does not wait for a crowd of requests that came before it', async () => {
  const { project } = await seeded(estateOf('c.s.orders'));
  const web = await serveWeb(project);
  const paths = [...Array(40).fill('/api/table?name=c.s.orders'), '/healthz'];
  const answered = [];

  // The first round opens the connections, which Node accepts one at a time.
  await Promise.all(paths.map((path) => web.send('GET', path)));
  await Promise.all(paths.map((path) => web.send('GET', path).then(() => answered.push(path))));

  expect(answered.indexOf('/healthz')).toBeLessThan(20);
});

test('a megabyte of commas is refused as the key of a group', async () => {
  const web = await serveWeb((await seeded(estateOf('c.s.orders'))).project);
  const { status } = await web.post('/duplicates/dismiss', {
    group_key: 'a.a.a.a,'.repeat(120_000),
  });

  expect(status).toBe(422);
});
