import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sqlitePath } from '../../src/store/store.js';
import { Project } from '../support/project.js';
import { describeStore } from './store-suite.js';

describeStore(() => new Project());

test('a damaged store is named, with a way out', async () => {
  const project = new Project();

  mkdirSync(project.home);
  writeFileSync(
    sqlitePath(project.home),
    'not a database, but long enough to look like one at first',
  );

  expect(await project.cli('tables')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Cannot open the store at .*store\.db.*backup/),
  });
});
