import { expect, test } from 'vitest';
import { estateOf } from '../support/estates.js';
import { embeddedServerOf, run, spawnLakemap, start } from '../support/processes.js';
import { Project } from '../support/project.js';

// The built CLI, in a process of its own, with the embedded Temporal server.

test('harvest --from prints progress on stderr and the result on stdout, and leaves no server', async () => {
  const project = new Project().writeExport(
    estateOf('c.a.t', 'c.b.t').event('c.a.t', 'c.b.t', { columns: [['id', 'id']] }),
  );
  const { code, json, stderr } = await run(project, 'harvest', '--from', 'export');

  expect({ code, ...json }).toMatchObject({
    code: 0,
    run: 1,
    status: 'complete',
    sources: ['export'],
    counts: { tables: 2, columns: 6, edges: 1, column_edges: 1, duplicate_groups: 1 },
    warnings: [],
  });
  expect(json.steps.map(({ name }) => name)).toEqual([
    'probeAccess',
    'readInventory',
    'reconcile',
    'backfillFederation',
    'streamLineage',
    'extractMetricViews',
    'readUsage',
    'resolveLineage',
    'scoreDuplicates',
  ]);
  expect(stderr).toMatch(
    /^Run 1 has started\.\nProbe access: done.*Score duplicates: done \(1 group, [\d.]+ s\)\n$/s,
  );
  expect(embeddedServerOf(project).running()).toBeUndefined();

  expect(await run(project, 'forget', 'export')).toMatchObject({
    code: 0,
    json: { counts: { tables: 0, edges: 0 } },
  });
});

test('a folder with nothing to read fails with its cause, and no stack', async () => {
  const project = new Project();
  const { code, stdout, stderr } = await start(project, 'harvest', '--from', '.').ended;

  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toMatch(
    /Run 1 failed\. No source could be read\. .* has no file for tables\. Add tables\.csv/,
  );
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('demo harvests the sample in a home of its own, and shows what it found', async () => {
  const project = new Project();
  const lakemap = (...args) => spawnLakemap(args, { env: project.env, cwd: project.folder }).ended;
  const { code, stdout } = await lakemap('demo');

  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Run 1 is complete\.\n36 tables.*71 of 74 statements.*keep +school\.gold\.dim_students.*MERGE INTO/s,
  );
  expect((await lakemap('tables')).stderr).toContain('No run has committed');

  const suggested = /^ +lakemap (.* show .*)$/m.exec(stdout)[1].split(' ');
  expect((await lakemap(...suggested)).stdout).toContain('Primary key');
});

test('demo refuses a home that holds a real harvest', async () => {
  const project = new Project();
  await project.harvest(estateOf('c.s.t'));

  expect(await project.cli('demo')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('holds a real harvest'),
  });
});
