import { chmodSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createWorker } from '../../src/embedding/index.js';
import { estateOf } from '../support/estates.js';
import { Project } from '../support/project.js';

const modeOf = (...path) => statSync(join(...path)).mode & 0o777;

/** What another user of the machine can open below a folder. */
function openToOthers(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if ((modeOf(folder, entry.name) & 0o077) === 0) return [];

    const inside = entry.isDirectory() ? openToOthers(join(folder, entry.name)) : [];

    return [entry.name, ...inside.map((name) => `${entry.name}/${name}`)];
  });
}

function inSharedFolder() {
  const project = new Project().writeExport(estateOf('c.s.orders'));

  mkdirSync(project.home);
  chmodSync(project.home, 0o755);

  return project;
}

function leaveOpen(home, ...names) {
  for (const name of names) {
    mkdirSync(join(home, name, '..'), { recursive: true });
    writeFileSync(join(home, name), '', { flag: 'a' });
    chmodSync(join(home, name), 0o644);
  }
}

test('in a folder that others can read, all that a harvest makes is private', async () => {
  const project = inSharedFolder();

  expect((await project.cli('harvest')).code).toBe(0);

  expect(readdirSync(project.home)).toEqual(expect.arrayContaining(['lakemap.log', 'store.db']));
  expect(openToOthers(project.home)).toEqual([]);
  expect(modeOf(project.home)).toBe(0o755);
});

test("an embedded worker's files are private while it runs, beside the user's own", async () => {
  const project = inSharedFolder();
  leaveOpen(project.home, 'temporal/notes.txt');

  const { configFile: config, home, env } = project;
  const worker = await createWorker({ config, home, env, log: { write() {} } });
  onTestFinished(() => worker.stop());

  expect(readdirSync(home)).toContain('store.db-wal');
  expect(openToOthers(home)).toEqual(['temporal', 'temporal/notes.txt']);
});

test('what an older release left readable becomes private, even by reading, and nothing else does', async () => {
  const project = inSharedFolder();
  await project.harvest();

  leaveOpen(project.home, 'store.db', 'store.db-wal', 'store.db-shm', 'lakemap.log', 'notes.txt');
  leaveOpen(project.home, 'demo/store.db', 'demo/sample-export/tables.csv');

  expect(await project.tableNames()).toEqual(['c.s.orders']);
  expect(openToOthers(project.home)).toEqual(['notes.txt']);
});

test("a folder of the user's that is called demo, and a file that the log links to, keep their modes", async () => {
  const project = inSharedFolder();

  leaveOpen(project.home, 'demo/slides.txt', 'shared.log');
  symlinkSync(join(project.home, 'shared.log'), join(project.home, 'lakemap.log'));
  await project.store();

  expect(openToOthers(project.home)).toEqual([
    'demo',
    'demo/slides.txt',
    'lakemap.log',
    'shared.log',
  ]);
});
