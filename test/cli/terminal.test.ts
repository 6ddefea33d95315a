import { expect, test } from 'vitest';
import { sampleLakehouse } from '../../src/demo/sample-estate.js';
import { estateOf, RECENTLY } from '../support/estates.js';
import { forFile } from '../support/lifetime.js';
import { harvested, seeded } from '../support/project.js';

const demo = forFile(() => harvested(sampleLakehouse(RECENTLY)));

test.each([
  [['lineage']],
  [['lineage', 'school.gold.dim_students', '--column', 'school_id']],
  [['duplicates', '--all', '--details']],
  [['duplicates', '--schemas', '--all']],
  [['tables']],
  [['runs']],
])('%j fits a terminal', async (args) => {
  for (const width of [80, 100]) {
    const lines = (await demo.project.onTerminal(width, ...args)).stdout.split('\n');

    expect(lines.length).toBeGreaterThan(2);
    expect(lines.filter((line) => line.length > width)).toEqual([]);
  }
});

test('a row that takes several lines still names both ends of its edge in full', async () => {
  const { stdout } = await demo.project.onTerminal(80, 'lineage');
  const ends = (await demo.project.json('lineage')).flatMap(({ source, target }) => [
    source,
    target,
  ]);

  expect(ends.filter((name) => !stdout.includes(name))).toEqual([]);
});

test('an escape code in a name reaches a file, and never a terminal', async () => {
  const { project } = await seeded(estateOf('c.s.a\u001b[2Jb'));

  expect((await project.cli('tables', '--format', 'csv')).stdout).toContain('\u001b');

  const { stdout } = await project.onTerminal(100, 'tables', '--format', 'csv');

  expect(stdout).toContain('c.s.');
  expect(stdout).not.toContain('\u001b');
});

test('runs gives the kind of each', async () => {
  expect((await demo.project.cli('runs')).stdout).toMatch(
    /^RUN +KIND +STATUS.*\n +1 +harvest +complete/,
  );
});
