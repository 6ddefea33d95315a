import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { exactPath, identifier } from '../../../duckdb/quoting.js';
import { PRIVATE_FOLDER } from '../../../files/private-files.js';
import { stageCsv } from './csv.js';
import { normaliseHeading } from './csv-layout.js';
import { withFileName } from './faults.js';
import { toUtf8, unzip } from './file-text.js';
import type { DataFile } from './folder.js';
import { stageJson } from './json.js';
import { type FileStaging, whileReading, writeParquet } from './write-parquet.js';

type RelationStaging = Omit<FileStaging, 'file' | 'target' | 'scratch'>;

const STAGERS = { csv: stageCsv, json: stageJson, parquet: stageParquet };

/**
 * Writes a relation's files into `folder` as Parquet, with exactly its columns and types. They are
 * decoded and checked once for a run, which costs far less than scanning them for each shard.
 */
export async function stageRelation(
  staging: RelationStaging,
  files: DataFile[],
  folder: string,
): Promise<void> {
  if (existsSync(folder)) return;

  await mkdir(dirname(folder), { recursive: true, mode: PRIVATE_FOLDER });
  const draft = await mkdtemp(`${folder}-draft-`);
  const parts = join(draft, 'parts');

  try {
    await mkdir(parts);

    for (const [index, file] of files.entries()) {
      const target = join(parts, `${index}.parquet`);

      await stageFile({ ...staging, file, target, scratch: join(draft, 'copy') });
    }

    // The folder must appear whole or not at all, since the run's other readers look for it.
    await rename(parts, folder);
  } catch (error) {
    // Another attempt may have finished first.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

export function scanStaged(folder: string): string {
  return `read_parquet(${exactPath(folder)} || '/*.parquet', hive_partitioning = false)`;
}

async function stageFile(staging: FileStaging): Promise<void> {
  const { file, scratch, encoding, watcher } = staging;
  let { path } = file;

  try {
    if (file.isGzipped) path = await whileReading(staging, unzip(file, `${scratch}.unzipped`));
    if (file.format !== 'parquet')
      path = await whileReading(staging, toUtf8(path, encoding, `${scratch}.utf8`));

    await STAGERS[file.format](staging, path);
  } catch (error) {
    watcher.signal.throwIfAborted();

    throw withFileName(file, error);
  }
}

async function stageParquet(staging: FileStaging, path: string): Promise<void> {
  const from = `read_parquet(${exactPath(path)}, hive_partitioning = false, binary_as_string = true)`;
  const columns = await staging.duckDb.all(`DESCRIBE SELECT * FROM ${from}`);

  return writeParquet(staging, {
    from,
    fields: columns.map(({ column_name, column_type }) => {
      const column = identifier(String(column_name));
      const value = /^(STRUCT|MAP)\(/.test(String(column_type)) ? `to_json(${column})` : column;

      return [normaliseHeading(String(column_name)), `CAST(${value} AS VARCHAR)`];
    }),
  });
}
