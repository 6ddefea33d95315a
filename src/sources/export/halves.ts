import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '../../text/digest.js';
import { describeReads, type SourceConfig } from '../source-config.js';
import { hasGlueFolder, listGlueFiles } from './glue/folder.js';
import { listExport, versionOf } from './unity/folder.js';
import { savedListFile } from './unity/saved-lists.js';

/** An export can hold Unity's files, Glue's, or both. A half that is `known` is expected still. */
export async function halvesToRead(source: SourceConfig, known: string[]): Promise<SourceConfig[]> {
  if (source.type !== 'export') return [source];
  if (!known.includes(source.glue.id) && !(await hasGlueFolder(source.path))) return [source];

  const listing = await listExport(source.path).catch(() => undefined);
  const hasUnity = known.includes(source.id) || listing?.offers.size !== 0;

  return hasUnity ? [source, source.glue] : [source.glue];
}

/** Changes with a source's settings, and with any of the files that it reads. */
export async function hashReads(source: SourceConfig): Promise<string> {
  return digest(JSON.stringify([describeReads(source), await describeFiles(source)]));
}

async function describeFiles(source: SourceConfig): Promise<unknown> {
  if (source.type === 'glue')
    return 'folder' in source.from && listGlueFiles(source.from.folder).catch(() => null);
  if (source.type !== 'export') return null;

  const listing = await listExport(source.path).catch(() => undefined);

  const lists = (['catalogs', 'connections'] as const).map((list) =>
    stat(join(source.path, savedListFile(list))).then(
      ({ size, mtimeMs }) => [size, mtimeMs],
      () => null,
    ),
  );

  return [listing && versionOf([...listing.offers.values()].flat()), await Promise.all(lists)];
}
