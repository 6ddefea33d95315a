import { expect, test } from 'vitest';
import { statusApp } from '../../src/server/status-app.js';
import { estateOf } from '../support/estates.js';
import { harvested } from '../support/project.js';

async function partialStore() {
  const { project, report } = await harvested(estateOf('a.s.t', '<b>.s.t'));
  await project.harvest(estateOf('a.s.t'));

  return { db: (await project.store()).db, completedAt: Date.parse(report.finished_at) };
}

const LOOPBACK = { host: '127.0.0.1' };

test('metrics give the last complete run and the unread scopes', async () => {
  const { db, completedAt } = await partialStore();
  const metrics = await (await statusApp(db, LOOPBACK, {}, () => true).request('/metrics')).text();

  expect(metrics).toContain('lakemap_unread_scopes{source="lake"} 1\n');
  expect(metrics).toContain('lakemap_latest_run_status{status="partial"} 1\n');
  expect(
    Number(/^lakemap_last_complete_run_timestamp_seconds (.*)$/m.exec(metrics)[1]),
  ).toBeCloseTo(completedAt / 1000, 0);
});

test('health follows the worker', async () => {
  const { db } = await partialStore();
  const statusWith = async (isHealthy) =>
    (await statusApp(db, LOOPBACK, {}, () => isHealthy).request('/healthz')).status;

  expect([await statusWith(true), await statusWith(false)]).toEqual([200, 503]);
});

test('the page shows what was not read, as text, and only under a loopback name', async () => {
  const app = statusApp((await partialStore()).db, LOOPBACK, {}, () => true);
  const page = await (await app.request('/')).text();

  expect(page).toContain('Could not read the catalog &lt;b&gt;');
  expect(page).not.toContain('<b>');
  expect((await app.request('http://rebound.example/')).status).toBe(403);
});

test('beyond loopback the page takes a token', async () => {
  const { db } = await partialStore();
  const everywhere = { host: '0.0.0.0' };

  expect(() => statusApp(db, everywhere, {}, () => true)).toThrow('Set LAKEMAP_ACCESS_TOKEN');

  const app = statusApp(db, everywhere, { LAKEMAP_ACCESS_TOKEN: 'right' }, () => true);
  const statusWith = async (password) =>
    (await app.request('/', { headers: { authorization: `Basic ${btoa(`any:${password}`)}` } }))
      .status;

  expect([
    await statusWith('right'),
    await statusWith('wrong'),
    (await app.request('/')).status,
  ]).toEqual([200, 401, 401]);
});
