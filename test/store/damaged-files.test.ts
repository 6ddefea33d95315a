import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { toFailure } from '../../activities/failures.js';
import { lockShared, withExclusiveLock } from '../../src/files/file-locks.js';
import { sqlitePath } from '../../src/store/store.js';
import { Project } from '../support/project.js';
import { scratchFolder } from '../support/scratch.js';
import { expectDamageNamedBy } from './damaged-page.js';

test('a damaged page of the store is named with its cure', () => expectDamageNamedBy('tables'));

test('a store with no room names its disk, and is not tried again', async () => {
  const project = new Project();
  const context = await project.context();

  await sql`pragma max_page_count = 1`.execute(context.store.db);
  const error = await sql`insert into meta values ('ballast', zeroblob(100000))`
    .execute(context.store.db)
    .catch((error) => error);

  expect(toFailure(error, 1, context.config)).toMatchObject({
    nonRetryable: true,
    message: expect.stringContaining(`The disk that holds ${sqlitePath(project.home)} is full`),
  });
});

test.each([
  ['alone', (path) => withExclusiveLock(path, async () => {})],
  ['shared', async (path) => lockShared(path)],
])('a damaged lock file is named with its cure, when it is taken %s', async (_, take) => {
  const folder = join(scratchFolder(), 'temporal');
  const path = join(folder, 'users.lock');

  mkdirSync(folder);
  writeFileSync(path, 'not a database, but long enough to look like one at first');

  await expect(take(path)).rejects.toThrow(`${path} (file is not a database). Stop lakemap`);
});
