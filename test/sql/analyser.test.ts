import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyser } from '../../src/sql/analyser.js';
import { Project } from '../support/project.js';

const PLAIN = { sql: 'SELECT a FROM t' };

test.each([
  ['a 1 MB statement', `SELECT ${'a, '.repeat(350_000)} b FROM t`, 'too_large'],
  ['2,000 parentheses', `SELECT ${'('.repeat(2000)}1${')'.repeat(2000)}`, 'too_complex'],
  [
    '20,000 terms in a chain',
    `SELECT ${'a + '.repeat(20_000)} b FROM t`,
    expect.stringMatching(/too_complex|timeout/),
  ],
  [
    'CTEs that double in width',
    `WITH c0 AS (SELECT 1 a)${Array.from({ length: 40 }, (_, at) => `, c${at + 1} AS (SELECT *, * FROM c${at})`).join('')} TABLE c40`,
    'too_complex',
  ],
])('%s is refused, and the next statement is answered', async (_, sql, reason) => {
  const [refused, next] = await Promise.all([analyser.lineage({ sql }), analyser.lineage(PLAIN)]);

  expect(refused.failure.reason).toEqual(reason);
  expect(next.result[0].reads).toEqual(['t']);
});

test('a statement that outlasts the time limit is given up on', async () => {
  const sql = `SELECT ${'f(a) b, '.repeat(20_000)} c FROM t`;

  const [slow, next] = await Promise.all([analyser.lineage({ sql }, 1), analyser.lineage(PLAIN)]);

  expect(slow.failure).toEqual({ reason: 'timeout', message: 'It took over 0.001 s.' });
  expect(next.result[0].reads).toEqual(['t']);
});

async function lineageOfFile(content, ...args) {
  const project = new Project();
  const file = join(project.folder, 'input');

  writeFileSync(file, content);

  return project.cli('sql', 'lineage', file, ...args);
}

test('`sql lineage` reads a script as Windows saves it, under the given defaults', async () => {
  const script = Buffer.from('\uFEFFINSERT INTO b\r\nSELECT né FROM a', 'utf16le');
  const { stdout } = await lineageOfFile(
    script,
    '--catalog',
    'c',
    '--schema',
    's',
    '--format',
    'json',
  );

  expect(JSON.parse(stdout)).toEqual({
    reads: ['c.s.a'],
    writes: ['c.s.b'],
    columns: [['c.s.a.né', 'c.s.b.né']],
    used: ['c.s.a.né'],
    unresolved: [],
  });
});

test('`sql lineage` fails on what it cannot parse, and says why', async () => {
  expect(await lineageOfFile('SELECT (')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('A parenthesis is never closed'),
  });
});

test('`sql lineage` asks for each variable, and takes them from --var', async () => {
  const sql = 'TABLE {{ c }}.$s.t';
  const both = await lineageOfFile(sql, '--var', 'c=prod', '--var', 's=shop', '--format', 'json');

  expect(JSON.parse(both.stdout).reads).toEqual(['prod.shop.t']);
  expect((await lineageOfFile(sql, '--var', 'c=prod')).stderr).toContain('--var s=VALUE');
  expect((await lineageOfFile(sql, '--var', 'c')).stderr).toContain('Give NAME=VALUE');
});

test('`sql lineage --jsonl` answers every line, good or bad', async () => {
  const lines = [
    '{"id": 1, "sql": "SELECT * FROM T", "schema": {"T": ["A"]}}',
    '{"id": 2, "sql": "hello"}',
    '{',
  ];
  const { code, stdout, stderr } = await lineageOfFile(lines.join('\r'), '--jsonl');

  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('2 lines refused') });
  expect(stdout.trim().split('\n').map(JSON.parse)).toMatchObject([
    { id: 1, reads: ['t'], columns: [['t.a', 'a']] },
    { id: 2, reads: [], error: expect.stringContaining('not SQL') },
    { id: null, error: expect.stringContaining('Line 3') },
  ]);
});
