import { join } from 'node:path';
import { raw } from 'sql-template-tag';
import { collect } from '../../../src/model/collections.js';
import { ExportTables } from '../../../src/sources/export/unity/export-tables.js';
import { saveFiles } from '../../support/saved-files.js';
import { scratchFolder } from '../../support/scratch.js';

/** Saves the files as an export, and runs `use` on its tables. */
export async function withExport(files, use, { folderName = 'export', ...options } = {}) {
  const scratch = scratchFolder();
  const path = join(scratch, folderName);
  saveFiles(files, { exportFolder: path });

  const { signal = new AbortController().signal, ...keys } = options;
  const tables = new ExportTables(
    { path, encoding: 'utf-8', memoryLimit: '750MB', reads: { filters: {} }, ...keys },
    join(scratch, 'staging'),
    { signal, alive: () => {}, requested: () => {} },
  );

  try {
    return await use(tables);
  } finally {
    await tables.close();
  }
}

/** Each relation's rows in order, or the message with which its file is refused. */
export function readExport(files, names, options = {}) {
  const read = async (tables) => {
    const { relations } = await tables.survey(names);
    const result = {};

    for (const name of names) {
      const { state, problem, cure } = relations[name];
      const query = raw(`FROM ${tables.nameOf(name)} ORDER BY ALL`);

      result[name] =
        state === 'readable'
          ? (await collect(tables.query(query, relations))).flat()
          : `${problem} ${cure}`;
    }

    return result;
  };

  return withExport(files, read, options);
}

export async function readTables(files, options = {}) {
  return (await readExport(files, ['tables'], options)).tables;
}
