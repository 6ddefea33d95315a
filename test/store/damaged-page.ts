import { readFileSync, writeFileSync } from 'node:fs';
import { sql } from 'kysely';
import { expect } from 'vitest';
import { sqlitePath } from '../../src/store/store.js';
import { estateOf } from '../support/estates.js';
import { Project } from '../support/project.js';

/** Damages a page of a harvested store, and expects a command to name the cure and advise no retry. */
export async function expectDamageNamedBy(command) {
  const project = new Project();
  await project.seed(estateOf('c.s.orders'));

  const { db, close } = await project.store();
  const { rows } = await sql`
    select (rootpage - 1) * page_size as start from sqlite_master, pragma_page_size
    where name = 'inventory'`.execute(db);
  await close();

  const path = sqlitePath(project.home);
  writeFileSync(path, readFileSync(path).fill(0xff, rows[0].start, rows[0].start + 100));

  const { code, stderr } = await project.cli(command);

  expect(code).toBe(1);
  expect(stderr).toContain(`The store ${path} is damaged`);
  expect(stderr).toContain('Restore it from a backup');
  expect(stderr).not.toMatch(/picks|Trying again|not expected/);
}
