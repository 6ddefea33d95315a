import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { SourceConfig } from '../config/source-config.js';
import { digest } from '../model/digest.js';
import { listExport, versionOf } from './databricks/export/folder.js';
import { savedListFile } from './databricks/export/saved-lists.js';
import { hasGlueFolder, listGlueFiles } from './glue/export/folder.js';

/** An export can hold Unity's files, Glue's, or both. A half that is `known` is expected still. */
export async function halvesToRead(source: SourceConfig, known: string[]): Promise<SourceConfig[]> {
  if (source.type !== 'export') return [source];
  if (!known.includes(source.glue.id) && !(await hasGlueFolder(source.path))) return [source];

  const listing = await listExport(source.path).catch(() => undefined);
  const hasUnity = known.includes(source.id) || listing?.offers.size !== 0;

  return hasUnity ? [source, source.glue] : [source.glue];
}

/** Changes when a source is swapped for other data under the same config. */
export async function fingerprintOf(source: SourceConfig): Promise<string | null> {
  if (source.type !== 'export') return null;

  const { path } = source;
  const listing = await listExport(path).catch(() => undefined);

  const lists = (['catalogs', 'connections'] as const).map((list) =>
    stat(join(path, savedListFile(list))).then(
      ({ size, mtimeMs }) => [size, mtimeMs],
      () => null,
    ),
  );

  return digest(
    JSON.stringify([
      listing && versionOf([...listing.offers.values()].flat()),
      await Promise.all(lists),
      await listGlueFiles(path).catch(() => null),
    ]),
  );
}
