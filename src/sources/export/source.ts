import { statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import type { Probe } from '../../model/probe.js';
import { defaultId } from '../common-keys.js';
import { toUnityConfig } from '../databricks/config/reads.js';
import { EXTRA_RELATIONS } from '../databricks/relations.js';
import { REST_LISTS } from '../databricks/rest-lists.js';
import { ON_NO_CATALOGS, unityDeclarations, unityFacts } from '../databricks/source.js';
import { toGlueSettings } from '../glue/config/reads.js';
import { glueDeclarations, ON_NO_DATABASES } from '../glue/source.js';
import type { SourceReader } from '../reader.js';
import type {
  ConfigureContext,
  OpenContext,
  Source,
  SourceDefinition,
  StoredSource,
} from '../source.js';
import { type ExportConfig, type ExportKeys, exportKeys } from './config.js';
import { hasGlueFolder, listGlueFiles } from './glue/folder.js';
import { gapInRegionOf } from './glue/gaps.js';
import { listExport, versionOf } from './unity/folder.js';
import { SavedLists, savedListFile } from './unity/saved-lists.js';
import { unmatchedTables } from './unity/unmatched-tables.js';

/**
 * A folder of files saved from Unity Catalog, from Glue, or from both. The Glue files are a
 * companion source, so that a fault in one set of files never costs the other.
 */
export const exportFolder: SourceDefinition<'export', typeof exportKeys> = {
  type: 'export',
  platform: 'databricks',
  linksExternalTables: true,
  hasExtras: true,
  keys: exportKeys,
  configure,
  companionIds: (id) => [glueIdOf(id)],
};

const PATH_PREFIX = 'export:';

const EXPORT_AGAIN = 'export it again, as someone who can see all of it';

/** What is wrong with the path of an export, if anything is. */
export function folderProblem(path: string): string | undefined {
  try {
    if (statSync(path).isDirectory()) return undefined;
  } catch {
    // A path that cannot be looked at is reported as no folder.
  }

  return `${path} is not a folder. Name the folder that holds tables.csv and columns.csv.`;
}

function configure(keys: ExportKeys, context: ConfigureContext): Source {
  const { file, at, name, takenIds, isRecipe } = context;
  const { encoding, memory_limit: memoryLimit, platform_instance: instance } = keys;
  const path = file.resolvePath(keys.path);

  // An unnamed export is one source wherever its folder is, so that a new folder replaces the old.
  // Only a config's further unnamed exports are told apart by their paths.
  const usualId = defaultId('export', instance);
  const id = name ?? (takenIds.includes(usualId) ? PATH_PREFIX + path : usualId);

  const config = { ...toUnityConfig(keys, context), path, encoding, memoryLimit };
  const glueConfig = { id: glueIdOf(id), reads: toGlueSettings(keys, isRecipe) };

  const ofFolder = {
    place: path,
    variant: encoding === 'utf-8' ? undefined : encoding,
    replaces: id === usualId ? isNamedByPath : undefined,
  };

  const gluePart: Source = {
    ...glueDeclarations(keys, context, glueConfig.reads),
    ...ofFolder,
    id: glueConfig.id,
    secrets: [],
    advice: { onHiddenCatalog: () => EXPORT_AGAIN, onEmpty: ON_NO_DATABASES },
    files: {
      versions: () => listGlueFiles(path).catch(() => null),
      gapNear: (catalog, probe) => gapInRegionOf(probe, catalog),
    },

    async open({ watcher }) {
      const { createGlueReader } = await import('../glue/reader.js');
      const { savedListings } = await import('./glue/saved-listings.js');

      return createGlueReader(glueConfig, savedListings(config, glueConfig.reads, watcher));
    },
  };

  const unityPart: Source = {
    ...unityDeclarations(keys, context),
    ...ofFolder,
    id,
    type: exportFolder.type,
    reads: config.reads,
    // DuckDB already uses every core.
    concurrency: 3,
    advice: { onHiddenCatalog: () => EXPORT_AGAIN, onEmpty: ON_NO_CATALOGS },
    grants: { seesAll: config.reads.seesAllGrants, isReadByAnother: true },
    files: {
      versions: () => unityVersions(path),
      areStaged: true,
      holdBackTogether: true,
      signOfCutFile,
    },
    companions: [gluePart],
    reservedIds: [PATH_PREFIX + path],
    selectParts: (storedIds) => selectParts(path, unityPart, gluePart, storedIds),
    facts: () => unityFacts(config.reads),
    open: (opening) => openUnity(config, opening),

    checkLocally() {
      const problem = folderProblem(path);
      if (problem) throw file.error([...at, 'path'], problem);
    },
  };

  return unityPart;
}

export function glueIdOf(id: string): string {
  return `${id}/glue`;
}

/**
 * 0.1.0 named every export by its path, and so made a new source of each folder. It is the only
 * release that stored no hash: a later one uses a path only for an export that a config lists.
 */
function isNamedByPath({ id, readsHash }: StoredSource): boolean {
  return (
    readsHash === undefined &&
    id.startsWith(PATH_PREFIX) &&
    isAbsolute(id.slice(PATH_PREFIX.length))
  );
}

/** A part is read if it has files, or if the store has it, so that the loss of its files is noticed. */
async function selectParts(
  path: string,
  unity: Source,
  glue: Source,
  storedIds: string[],
): Promise<Source[]> {
  if (!storedIds.includes(glue.id) && !(await hasGlueFolder(path))) return [unity];

  const listing = await listExport(path).catch(() => undefined);

  // Beside Glue's files, a name as common as `jobs` is no sign of Unity Catalog.
  const hasUnity =
    storedIds.includes(unity.id) ||
    listing === undefined ||
    [...listing.entries.keys()].some((name) => !EXTRA_RELATIONS.includes(name));

  return hasUnity ? [unity, glue] : [glue];
}

async function unityVersions(path: string): Promise<unknown> {
  const listing = await listExport(path).catch(() => undefined);

  const lists = REST_LISTS.map((list) =>
    stat(join(path, savedListFile(list))).then(
      ({ size, mtimeMs }) => [size, mtimeMs],
      () => null,
    ),
  );

  return [listing && versionOf([...listing.entries.values()].flat()), await Promise.all(lists)];
}

/** A table that was really dropped is missing from both `tables` and `columns`, never from just one. */
function signOfCutFile(lostTables: string[], probe: Probe): string | undefined {
  const unmatched = new Set(unmatchedTables(probe));
  const table = lostTables.find((name) => unmatched.has(name.toLowerCase()));

  return (
    table &&
    `Only one of the files for tables and columns still has ${table}, so the other may have been cut at a row limit.`
  );
}

async function openUnity(
  config: ExportConfig,
  { stagingFolder, watcher }: OpenContext,
): Promise<SourceReader> {
  const { ExportTables } = await import('./unity/export-tables.js');
  const { TableMembership } = await import('../databricks/membership/table-membership.js');
  const { SystemTableReader } = await import('../databricks/system-table-reader.js');

  const tables = new ExportTables(config, stagingFolder, watcher);
  const membership = new TableMembership(tables, { pageSize: config.pageSize, isNamed: false });

  return new SystemTableReader(tables, new SavedLists(config), membership, config);
}
