import type { Config } from '../config/config.js';
import { IdSet } from '../store/id-set.js';
import type { View } from '../store/schema.js';
import { compare } from './ledger/compare.js';
import { UNCONFIRMED } from './ledger/entries.js';
import { findGone, findUnlisted, findUnmasked } from './ledger/gone.js';
import { createSink } from './registry.js';
import { scopeOf } from './scope.js';
import type { SinkConfig } from './sink-config.js';

/** The public JSON of one thing that publishing would do. */
export interface PlannedChange {
  sink: string;
  action: 'add' | 'change' | 'retract';
  kind: string;
  key: string;
}

const UNWATCHED = {
  signal: new AbortController().signal,
  alive: (): void => {},
  requested: (): void => {},
  waiting: (): void => {},
};

/** What differs from the ledger. It contacts no server, and writes nothing. */
export async function* planChanges(
  view: View,
  config: Config,
  sinkConfig: SinkConfig,
): AsyncGenerator<PlannedChange[]> {
  const { id, name } = sinkConfig;
  const sink = await createSink(sinkConfig, { ...config, watcher: UNWATCHED });
  const scope = await scopeOf(view, config);

  const seen = new IdSet();
  const listed = new Set<string>();

  /** Several tables, and several sources, can name one key. */
  const isFirst = (key: string): boolean => {
    const isNew = !listed.has(key);
    listed.add(key);

    return isNew;
  };

  for (const listing of sink.listings) {
    for (const sourceView of scope.sourceViews) {
      const { source, masking } = sourceView;
      const place = { sink: id, source: source.id, masking, mayRemove: scope.mayRemove };

      for await (const { items } of listing.read(sourceView, undefined)) {
        const compared = (await compare(view.db, place, items)).filter(
          ({ own }) => own === undefined || !seen.has(own.id),
        );

        for (const { own } of compared) if (own) seen.add(own.id);

        yield compared
          .filter(({ change, equal }) => equal === undefined && isFirst(change.key))
          .map(({ change, own }) => ({
            sink: name,
            action: own && own.hash !== UNCONFIRMED ? 'change' : 'add',
            kind: listing.name,
            key: change.key,
          }));
      }
    }
  }

  const target = { db: view.db, config: sinkConfig, sink, scope };
  const unlisted = await findUnlisted(target, (entry) => seen.has(entry.id));

  yield (await findGone(target, unlisted))
    .filter(({ entry, isRetracted }) => isRetracted && isFirst(entry.key))
    .map(({ entry }) => ({ sink: name, action: 'retract', kind: entry.listing, key: entry.key }));

  yield (await findUnmasked(target, unlisted))
    .filter(({ entry }) => isFirst(entry.key))
    .map(({ entry }) => ({ sink: name, action: 'change', kind: entry.listing, key: entry.key }));
}
