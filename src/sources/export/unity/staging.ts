import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ReadWatcher } from '../../../model/source.js';
import { digest } from '../../../text/digest.js';
import type { RelationName } from '../../databricks/relations.js';
import { type DuckDb, exactPath } from './duckdb.js';
import { type Offer, versionOf } from './folder.js';
import { stageFile } from './stage-file.js';

/**
 * An export's relations as typed Parquet. Each is decoded and checked once for a run, which
 * costs a fraction of what every shard's scanning the originals would.
 */
export class Staging {
  readonly #folder: string;

  constructor(stagingFolder: string, exportPath: string) {
    this.#folder = join(stagingFolder, safeName(exportPath));
  }

  versionOf(offer: Offer): string {
    return safeName(versionOf([offer]));
  }

  has(name: RelationName, version: string): boolean {
    return existsSync(join(this.#folder, name, version));
  }

  scan(name: RelationName, version: string): string {
    const parts = `${exactPath(join(this.#folder, name, version))} || '/*.parquet'`;

    return `read_parquet(${parts}, hive_partitioning = false)`;
  }

  /** The folder appears whole or not at all, since other readers of the run look for it. */
  async stage(
    name: RelationName,
    offer: Offer,
    duckDb: DuckDb,
    watcher: ReadWatcher,
  ): Promise<string> {
    const version = this.versionOf(offer);
    if (this.has(name, version)) return version;

    const versions = join(this.#folder, name);
    await mkdir(versions, { recursive: true, mode: 0o700 });
    const draft = await mkdtemp(join(versions, 'draft-'));

    try {
      for (const [index, file] of offer.files.entries()) {
        await stageFile({ name, file, target: join(draft, `${index}.parquet`), duckDb, watcher });
        await removeEntries(draft, (entry) => !entry.endsWith('.parquet'));
      }

      await rename(draft, join(versions, version));
    } catch (error) {
      // Another attempt may have finished first.
      if (!this.has(name, version)) throw error;
    } finally {
      await rm(draft, { recursive: true, force: true });
    }

    return version;
  }
}

/** Hexadecimal, since some file systems ignore case. */
function safeName(text: string): string {
  return Buffer.from(digest(text), 'base64url').toString('hex');
}

async function removeEntries(
  folder: string,
  isUnwanted: (entry: string) => boolean,
): Promise<void> {
  for (const entry of (await readdir(folder)).filter(isUnwanted)) {
    await rm(join(folder, entry), { recursive: true, force: true });
  }
}
