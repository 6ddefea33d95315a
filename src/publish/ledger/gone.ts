import { chunk } from 'es-toolkit/array';
import { DAY_MS } from '../../model/time.js';
import type { Db } from '../../store/schema.js';
import type { PublicationScope } from '../scope.js';
import type { Sink } from '../sink.js';
import { type SourceView, UNMASKED } from '../source-view.js';
import { type LedgerEntry, listEntries, readEntries } from './entries.js';

/** An entry that no listing of its source has named. */
export interface Unlisted {
  entry: LedgerEntry;
  estate: SourceView;
}

export interface Gone {
  entry: LedgerEntry;
  /** False where the server is left as it is. */
  isRetracted: boolean;
  /** False where the entry is then to be forgotten. */
  isKept: boolean;
}

interface Target {
  db: Db;
  config: { id: string };
  sink: Sink;
  scope: PublicationScope;
}

/** How long an entry is kept after its record has gone. */
const GONE_KEPT_MS = 90 * DAY_MS;

const KEYS_PER_READ = 1000;

export async function findUnlisted(
  { db, config, scope }: Target,
  wasMet: (entry: LedgerEntry) => boolean,
): Promise<Unlisted[]> {
  const estates = new Map(scope.estates.map((estate) => [estate.source.id, estate]));
  const unlisted: Unlisted[] = [];

  for await (const page of listEntries(db, config.id)) {
    for (const entry of page) {
      const estate = estates.get(entry.source);

      if (estate && !wasMet(entry)) unlisted.push({ entry, estate });
    }
  }

  return unlisted;
}

/** Those that are to be retracted, or only taken off the ledger. */
export async function findGone(target: Target, unlisted: Unlisted[]): Promise<Gone[]> {
  const { sink, scope } = target;
  if (!scope.mayRemove) return [];

  const isRetractable = ({ listing, memo }: LedgerEntry): boolean =>
    sink.isRetractable(listing, memo);

  // What could never be retracted is forgotten by any source, or each day's usage would pile up.
  const gone = unlisted.filter(({ entry, estate }) =>
    entry.goneAt === undefined
      ? estate.source.retracts || !isRetractable(entry)
      : entry.goneAt < scope.run.startedAt - GONE_KEPT_MS,
  );
  const standing = await keysOfOthers(target, gone);

  // Its record may return, or its literals may have to be erased.
  const isOfUse = ({ listing, key, memo, masking }: LedgerEntry): boolean =>
    sink.canReturn?.(listing, memo) ||
    (masking <= UNMASKED && sink.holdsSql(listing, { key, earlier: memo }));

  return gone.map(({ entry }) => {
    const isLast = entry.goneAt === undefined && !standing.has(entry.key);

    return { entry, isRetracted: isLast && isRetractable(entry), isKept: isLast && isOfUse(entry) };
  });
}

/** Those that left the server with SQL which was masked less than their source's is now. */
export async function findUnmasked(target: Target, unlisted: Unlisted[]): Promise<Unlisted[]> {
  const unmasked = unlisted.filter(
    ({ entry: { masking, listing, key, memo }, estate }) =>
      masking < estate.masking && target.sink.holdsSql(listing, { key, earlier: memo }),
  );
  const standing = await keysOfOthers(target, unmasked);

  return unmasked.filter(({ entry }) => !standing.has(entry.key));
}

/** The keys of these that some other entry has too. What two sources published stands until both drop it. */
async function keysOfOthers({ db, config }: Target, these: Unlisted[]): Promise<Set<string>> {
  const ids = new Set(these.map(({ entry }) => entry.id));
  const keys = new Set<string>();

  for (const page of chunk(these, KEYS_PER_READ)) {
    const wanted = page.map(({ entry }) => entry.key);

    for (const { id, key, goneAt } of await readEntries(db, config.id, wanted)) {
      if (!ids.has(id) && goneAt === undefined) keys.add(key);
    }
  }

  return keys;
}
