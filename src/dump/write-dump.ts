import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { pick } from 'es-toolkit/object';
import type { ReportSettings } from '../config/report-settings.js';
import { DuckDb } from '../duckdb/duckdb.js';
import { exactPath, identifier, literal } from '../duckdb/quoting.js';
import { makePrivate } from '../files/private-files.js';
import { LakemapError, messageOf } from '../model/errors.js';
import type { View } from '../store/schema.js';
import { cleanup, column_edges, duplicates, edges } from './derived-tables.js';
import type { DumpTable } from './dump-table.js';
import { columns, consumers, grants, tables } from './inventory-tables.js';

export const DUMP_TABLES = {
  tables,
  columns,
  edges,
  column_edges,
  consumers,
  grants,
  duplicates,
  cleanup,
};

export interface DumpedFile {
  file: string;
  rows: number;
}

const MEMORY_LIMIT = '750MB';

/** The files of an earlier dump are replaced only once all the new ones are whole. */
export async function writeDump(
  view: View,
  settings: ReportSettings,
  folder: string,
  signal: AbortSignal,
): Promise<DumpedFile[]> {
  const scratch = await makeScratchFolder(folder);
  const duckDb = new DuckDb(MEMORY_LIMIT, scratch, {
    signal,
    alive() {},
    requested() {},
    waiting() {},
  });

  const lines = join(scratch, 'rows.jsonl');
  const written: DumpedFile[] = [];

  try {
    for (const [name, table] of Object.entries(DUMP_TABLES)) {
      const file = `${name}.parquet`;
      const types = Object.entries(table.columns).map(
        ([column, [type]]) => `${identifier(column)}: '${type}'`,
      );

      await pipeline(jsonLines(table, view, settings), createWriteStream(lines), { signal });

      const [result] = await duckDb.all(`
        COPY (FROM read_ndjson(${exactPath(lines)}, hive_partitioning = false, columns = {${types.join(', ')}}))
        TO ${literal(join(scratch, file))} (FORMAT parquet, KV_METADATA {lakemap_run: '${view.run}'})`);

      // The files hold SQL, grants and people's names, as the store does.
      makePrivate(join(scratch, file));
      written.push({ file, rows: Number(result?.Count) });
    }

    for (const { file } of written) await rename(join(scratch, file), join(folder, file));

    return written.map(({ file, rows }) => ({ file: join(folder, file), rows }));
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    await duckDb.close();
    await rm(scratch, { recursive: true, force: true });
  }
}

/** It is inside the folder, so that a file moves into place without being copied. */
async function makeScratchFolder(folder: string): Promise<string> {
  try {
    await mkdir(folder, { recursive: true });

    return await mkdtemp(join(folder, '.lakemap-'));
  } catch (error) {
    throw new LakemapError(
      'usage',
      `Cannot write to ${folder} (${messageOf(error)}). Choose another folder.`,
    );
  }
}

async function* jsonLines(
  table: DumpTable,
  view: View,
  settings: ReportSettings,
): AsyncGenerator<string> {
  const names = Object.keys(table.columns);

  for await (const rows of table.pages(view, settings))
    yield rows.map((row) => `${JSON.stringify(pick(row, names), wellFormed)}\n`).join('');
}

/** Parquet's text is UTF-8, which has no way to write half of a surrogate pair. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}
