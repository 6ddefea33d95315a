import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Project } from './project.js';

const RESULT_TABLES = [
  'inventory',
  'observation',
  'edge',
  'edge_activity',
  'usage',
  'alias',
  'duplicate_group',
];

/** Writes files by their paths in the project's export. */
export function saveFiles(files, project = new Project()) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(project.exportFolder, name);

    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }

  return project;
}

/** The staged files in a project's home, by their paths in its staging folder. */
export function stagedFiles({ home }) {
  const folder = join(home, 'staging');

  try {
    return readdirSync(folder, { recursive: true }).filter((path) => path.includes('.'));
  } catch (error) {
    // A folder can go while it is being listed.
    if (error.code !== 'ENOENT') throw error;

    return existsSync(folder) ? stagedFiles({ home }) : [];
  }
}

/** Every row that the runs so far have left standing, by its table in the store. */
export async function wholeResult(project) {
  const { db } = await project.store();
  const result = {};

  for (const table of RESULT_TABLES) {
    const rows = await db
      .selectFrom(table)
      .select(['key', 'body'])
      .where('closed_run', 'is', null)
      .execute();

    result[table] = rows.map(({ key, body }) => `${key} ${body}`).sort();
  }

  return result;
}
