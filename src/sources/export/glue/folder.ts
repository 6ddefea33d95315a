import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LakemapError } from '../../../model/errors.js';

export interface SavedFile {
  /** The path within the export. */
  label: string;
  region: string;
  size: number;
  modifiedAt: number;
}

const GLUE_FOLDER = 'glue';
const REGION = /^[a-z]{2,4}(-[a-z]+)+-\d+$/;
const JSON_FILE = /^[^._~].*\.json(\.gz)?$/is;

export async function hasGlueFolder(folder: string): Promise<boolean> {
  return (await stat(join(folder, GLUE_FOLDER)).catch(() => undefined))?.isDirectory() ?? false;
}

/** Every JSON file under `glue/<region>/`, at any depth. */
export async function listGlueFiles(folder: string): Promise<SavedFile[]> {
  if (!(await hasGlueFolder(folder))) return [];

  const files: SavedFile[] = [];

  for (const entry of (await readdir(join(folder, GLUE_FOLDER), { recursive: true })).sort()) {
    const parts = entry.split(/[\\/]/);
    if (!JSON_FILE.test(parts.at(-1) ?? '')) continue;

    const label = [GLUE_FOLDER, ...parts].join('/');
    const region = parts[0]?.toLowerCase() ?? '';

    if (!REGION.test(region)) {
      throw new LakemapError(
        'invalid',
        `${label} does not say its region. Move it to a folder such as glue/eu-west-1/.`,
      );
    }

    const { size, mtimeMs } = await stat(join(folder, label));
    files.push({ label, region, size, modifiedAt: mtimeMs });
  }

  return files;
}
