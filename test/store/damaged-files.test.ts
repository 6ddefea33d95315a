import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { toFailure } from '../../activities/failures.js';
import { exclusively, share } from '../../src/files/file-locks.js';
import { sqlitePath } from '../../src/store/store.js';
import { estateOf } from '../support/estates.js';
import { harvested, Project } from '../support/project.js';
import { scratchFolder } from '../support/scratch.js';

test('a damaged page of the store is named with its cure, and running again is not advised', async () => {
  const { project } = await harvested(estateOf('c.s.orders'));
  const { db, close } = await project.store();
  const { rows } = await sql`
    select (rootpage - 1) * page_size as start from sqlite_master, pragma_page_size
    where name = 'inventory'`.execute(db);
  await close();

  const path = sqlitePath(project.home);
  writeFileSync(path, readFileSync(path).fill(0xff, rows[0].start, rows[0].start + 100));

  for (const command of ['tables', 'harvest']) {
    const { code, stderr } = await project.cli(command);

    expect(code).toBe(1);
    expect(stderr).toContain(`The store ${path} is damaged`);
    expect(stderr).toContain('Restore it from a backup');
    expect(stderr).not.toMatch(/picks|Trying again|not expected/);
  }
});

test('a store with no room names its disk, and is not tried again', async () => {
  const project = new Project();
  const job = await project.job();

  await sql`pragma max_page_count = 1`.execute(job.store.db);
  const error = await sql`insert into meta values ('ballast', zeroblob(100000))`
    .execute(job.store.db)
    .catch((error) => error);

  expect(toFailure(error, 1, job.config)).toMatchObject({
    nonRetryable: true,
    message: expect.stringContaining(`The disk that holds ${sqlitePath(project.home)} is full`),
  });
});

test.each([
  ['alone', (path) => exclusively(path, async () => {})],
  ['shared', async (path) => share(path)],
])('a damaged lock file is named with its cure, when it is taken %s', async (_, take) => {
  const folder = join(scratchFolder(), 'temporal');
  const path = join(folder, 'users.lock');

  mkdirSync(folder);
  writeFileSync(path, 'not a database, but long enough to look like one at first');

  await expect(take(path)).rejects.toThrow(`${path} (file is not a database). Stop lakemap`);
});
