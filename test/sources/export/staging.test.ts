import { mkdirSync, readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blame } from '../../../src/sources/export/unity/faults.js';
import { estateOf } from '../../support/estates.js';
import { Project } from '../../support/project.js';
import { saveFiles, stagedFiles } from '../../support/saved-files.js';
import { crashAfter } from '../../support/steps.js';

const exported = () =>
  new Project().writeExport(
    estateOf('c.s.a', 'c.s.b').event('c.s.a', 'c.s.b', { sql: "INSERT INTO c.s.b SELECT 'text'" }),
  );

test('a run stages each file once, and a command beside it leaves those alone', async () => {
  const project = exported();
  const seen = new Set();
  let beside;

  const report = await project.harvest(undefined, {
    onCommit() {
      seen.add(stagedFiles(project).join());
      beside ??= project.cli('tables');
    },
  });
  await beside;

  expect(report.status).toBe('complete');
  expect([...seen]).toEqual([expect.stringContaining('query_history')]);
  expect(stagedFiles(project)).toEqual([]);
});

test('nothing staged outlives a partial run, a failed one or doctor', async () => {
  const project = saveFiles({ 'table_tags.csv': 'cut' }, exported());

  expect((await project.harvest()).status).toBe('partial');
  expect(stagedFiles(project)).toEqual([]);

  expect((await project.harvest(undefined, { onCommit: crashAfter(3) })).status).toBe('failed');
  expect(stagedFiles(project)).toEqual([]);

  expect((await project.cli('doctor')).code).toBe(3);
  expect(stagedFiles(project)).toEqual([]);
});

test('a staged file that is cut short is staged again', async () => {
  const project = exported();

  const failed = await project.harvest(undefined, {
    onCommit() {
      for (const file of stagedFiles(project)) truncateSync(join(project.home, 'staging', file), 9);
    },
  });

  expect(failed.status).toBe('failed');
  expect(await project.harvest()).toMatchObject({ status: 'complete', counts: { edges: 1 } });
});

test("any command removes what an earlier process left, and nothing of the user's", async () => {
  const project = new Project();
  const staging = join(project.home, 'staging');

  for (const name of ['0f'.repeat(16), `spill-${crypto.randomUUID()}`, 'mine']) {
    mkdirSync(join(staging, name), { recursive: true });
    writeFileSync(join(staging, name, '0.parquet'), 'text');
  }
  await project.cli('tables');

  expect(readdirSync(staging)).toEqual(['mine']);
});

test("a full disk is not blamed on the export's file", () => {
  const error = new Error('IO Error: Could not write file "Parquet/0": No space left on device');

  expect(blame({ label: 'tables.csv', format: 'csv' }, error)).toBe(error);
});

test.each([
  ['has no header', `1,"SELECT 'marker'"\n`],
  [
    'has its columns out of order',
    `statement_id,start_time,statement_text\n1,"SELECT 'marker'",x\n`,
  ],
])('the message about a history that %s quotes no statement', async (_, content) => {
  const report = await saveFiles({ 'query_history.csv': content }, exported()).harvest();

  expect(report.unread[0].reason).toContain('query_history.csv: line');
  expect(JSON.stringify(report)).not.toContain('marker');
});
