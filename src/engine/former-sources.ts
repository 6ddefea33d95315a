import { isAbsolute } from 'node:path';
import type { Config } from '../config/config.js';
import { closeRowsOf } from '../features/inventory/forget-source.js';
import { groupBy } from '../model/collections.js';
import type { Scope } from '../model/run.js';
import { defaultExportId, type SourceConfig, withHalves } from '../sources/source-config.js';
import type { View } from '../store/schema.js';
import { transferRows } from '../store/transfer-rows.js';
import { putVersions } from '../store/versions.js';
import { committedView, discardProgress } from './runs.js';
import { keyOfScope, listScopes } from './scopes.js';
import { listSources, putSource, type SourceRecord } from './source-records.js';

// 0.1.0 named an export by its path, and so made a new source of each folder that it was shown.

const PATH_PREFIX = 'export:';

/** By the id of each half of the config's default export, the stored sources that it replaces. */
export function formerExports(config: Config, stored: SourceRecord[]): Map<string, SourceRecord[]> {
  const configured = config.sources.flatMap(withHalves).map(({ id }) => id);

  // Only 0.1.0 stored no hash. A later release names by its path only an export that a config lists.
  const unclaimed = stored.filter(
    ({ id, readsHash }) => isNamedByPath(id) && readsHash === undefined && !configured.includes(id),
  );

  const formerOf = ({ type, reads }: SourceConfig): SourceRecord[] =>
    unclaimed.filter((old) => old.type === type && old.filters.instance === reads.filters.instance);

  return new Map(
    config.sources
      .filter(
        ({ id, type, reads }) =>
          type === 'export' && id === defaultExportId(reads.filters.instance),
      )
      .flatMap(withHalves)
      .map((half) => [half.id, formerOf(half)] as const)
      .filter(([, former]) => former.length > 0),
  );
}

/**
 * Makes all that the former sources held the past of the one that replaces them. The run then
 * removes what has gone, behind the fail-safe, just as if there had only ever been one source.
 */
export async function takeOverFormerExports(
  view: View,
  config: Config,
  ids: string[],
): Promise<void> {
  for (const [id, former] of formerExports(config, await listSources(view))) {
    if (ids.includes(id)) await takeOver(view, id, former);
  }
}

async function takeOver(view: View, id: string, former: SourceRecord[]): Promise<void> {
  const past = await committedView(view.db);
  const formerIds = former.map((source) => source.id);

  const newestFirst = (await listScopes(past))
    .filter(({ source }) => source === id || formerIds.includes(source))
    .sort((a, b) => (b.lastGoodRead ?? 0) - (a.lastGoodRead ?? 0));

  const scopes = [...groupBy(newestFirst, keyOfScope)].map(([key, [newest]]) => ({
    key,
    source: id,
    content: { ...(newest as Scope), source: id },
  }));
  await putVersions(past, { table: 'scope', source: id }, scopes);
  await discardProgress(past);

  const rank = (source: SourceRecord): number =>
    newestFirst.findIndex((scope) => scope.source === source.id);

  for (const source of former.toSorted((a, b) => rank(a) - rank(b))) {
    if (!(await listSources(past)).some((known) => known.id === id))
      await putSource(past, { ...source, id });

    await transferRows(view.db, source.id, id);
    await closeRowsOf(view, source.id);
  }
}

function isNamedByPath(id: string): boolean {
  return id.startsWith(PATH_PREFIX) && isAbsolute(id.slice(PATH_PREFIX.length));
}
