import type { Config } from '../config/config.js';
import { groupBy } from '../model/collections.js';
import type { Scope } from '../model/run.js';
import { type Source, withCompanions } from '../sources/source.js';
import { discardProgress } from '../store/purge.js';
import type { View } from '../store/schema.js';
import { transferRows } from '../store/transfer-rows.js';
import { putVersions } from '../store/versions.js';
import { committedView } from './runs.js';
import { keyOfScope, listScopes } from './scopes.js';
import { closeSource, listSources, putSource, type SourceRecord } from './source-records.js';

/** The stored sources that each configured source replaces, by its id. */
export function formerSources(config: Config, stored: SourceRecord[]): Map<string, SourceRecord[]> {
  const configured = config.sources.flatMap(withCompanions);
  const unclaimed = stored.filter((old) => !configured.some(({ id }) => id === old.id));

  const formerOf = ({ type, reads, replaces }: Source): SourceRecord[] =>
    unclaimed.filter(
      (old) =>
        old.type === type && old.filters.instance === reads.filters.instance && replaces?.(old),
    );

  return new Map(
    configured
      .map((source) => [source.id, formerOf(source)] as const)
      .filter(([, former]) => former.length > 0),
  );
}

/**
 * Gives the rows of the former sources to the source that replaces them. The run then removes what
 * has gone, subject to the fail-safe, just as if there had only ever been one source.
 */
export async function takeOverFormerSources(
  view: View,
  config: Config,
  ids: string[],
): Promise<void> {
  for (const [id, former] of formerSources(config, await listSources(view))) {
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

  // They go into the committed run, so that this run finds them as the source's own. Writing marks
  // rows as seen, which means nothing for a run that has ended.
  await putVersions(past, { table: 'scope', source: id }, scopes);
  await discardProgress(past);

  const rank = (source: SourceRecord): number =>
    newestFirst.findIndex((scope) => scope.source === source.id);

  for (const source of former.toSorted((a, b) => rank(a) - rank(b))) {
    if (!(await listSources(past)).some((known) => known.id === id))
      await putSource(past, { ...source, id });

    await transferRows(view.db, source.id, id);
    await closeSource(view, source.id);
  }
}
