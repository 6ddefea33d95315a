import { mkdirSync, readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { raw } from 'sql-template-tag';
import { expect, test } from 'vitest';
import { collect } from '../../../src/model/collections.js';
import { withFileName } from '../../../src/sources/export/unity/faults.js';
import { estateOf } from '../../support/estates.js';
import { Project } from '../../support/project.js';
import { saveFiles, stagedFiles } from '../../support/saved-files.js';
import { crashAfter } from '../../support/steps.js';
import { readExport, withExport } from './read-export.js';

const exported = () =>
  new Project().writeExport(
    estateOf('c.s.a', 'c.s.b').event('c.s.a', 'c.s.b', { sql: "INSERT INTO c.s.b SELECT 'text'" }),
  );

test('a run stages each file once for all its shards, and a command beside it leaves those alone', async () => {
  const project = exported().useExport({}, { tables_per_shard: 1 });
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

  expect(withFileName({ label: 'tables.csv', format: 'csv' }, error)).toBe(error);
});

test.each([
  ['has a ragged row', `statement_id,statement_text\n1,SELECT 'marker', 2\n`],
  ['has no header', `1,"SELECT 'marker'"\n`],
  [
    'has its columns out of order',
    `statement_id,start_time,statement_text\n1,"SELECT 'marker'",x\n`,
  ],
])('the message about a history that %s quotes no statement', async (_, content) => {
  const { query_history } = await readExport({ 'query_history.csv': content }, ['query_history']);

  expect(query_history).toContain('query_history.csv: line');
  expect(query_history).not.toContain('marker');
});

test("a reader has its own memory limit and cancellation, and sees no earlier reader's tables", async () => {
  const run = (text, options) =>
    withExport({}, async (tables) => (await collect(tables.query(raw(text), {}))).flat(), options);

  const large = 'SELECT len(list(range)) AS count FROM range(3000000)';
  const endless = 'SELECT count(*) FROM range(1000000000000) WHERE hash(range) = 0';

  await readExport({ 'views.csv': 'table_catalog,table_schema,table_name\nc,s,a' }, ['views']);

  await expect(run('FROM export_views')).rejects.toThrow('does not exist');
  await run('SELECT 1');
  await expect(run(large, { memoryLimit: '8MB' })).rejects.toThrow('needs more than 8MB');
  await run('SELECT 1', { memoryLimit: '8MB' });
  expect(await run(large)).toHaveLength(1);
  await expect(run(endless, { signal: AbortSignal.timeout(50) })).rejects.toThrow('aborted');
});
