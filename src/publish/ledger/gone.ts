import { DAY_MS } from '../../model/time.js';
import { batchesOf } from '../../store/batches.js';
import { type SourceView, UNMASKED } from '../source-view.js';
import { type LedgerEntry, listEntries, readEntries } from './entries.js';
import type { PublishTarget } from './sending.js';

/** An entry that no listing of its source has named. */
export interface Unlisted {
  entry: LedgerEntry;
  sourceView: SourceView;
}

export interface Gone {
  entry: LedgerEntry;
  /** False where the server is left as it is. */
  isRetracted: boolean;
  /** False where the entry is to be deleted from the ledger. */
  isKept: boolean;
}

/** How long an entry is kept after its record has gone. */
const GONE_KEPT_MS = 90 * DAY_MS;

export async function findUnlisted(
  { db, config, scope }: PublishTarget,
  wasSeen: (entry: LedgerEntry) => boolean,
): Promise<Unlisted[]> {
  const sourceViews = new Map(scope.sourceViews.map((each) => [each.source.id, each]));
  const unlisted: Unlisted[] = [];

  for await (const page of listEntries(db, config.id)) {
    for (const entry of page) {
      const sourceView = sourceViews.get(entry.source);

      if (sourceView && !wasSeen(entry)) unlisted.push({ entry, sourceView });
    }
  }

  return unlisted;
}

/** The unlisted entries that are to be retracted, or only deleted from the ledger. */
export async function findGone(target: PublishTarget, unlisted: Unlisted[]): Promise<Gone[]> {
  const { sink, scope } = target;
  if (!scope.mayRemove) return [];

  const isRetractable = ({ listing, memo }: LedgerEntry): boolean =>
    sink.isRetractable(listing, memo);

  // An entry that cannot be retracted is deleted even if its source retracts nothing. Otherwise an
  // entry for each day's usage would stay for ever.
  const gone = unlisted.filter(({ entry, sourceView }) =>
    entry.goneAt === undefined
      ? sourceView.source.retracts || !isRetractable(entry)
      : entry.goneAt < scope.run.startedAt - GONE_KEPT_MS,
  );
  const shared = await sharedKeys(target, gone);

  // An entry is kept if its record may return, or if its literals may have to be erased.
  const isWorthKeeping = ({ listing, key, memo, masking }: LedgerEntry): boolean =>
    sink.canReturn?.(listing, memo) ||
    (masking <= UNMASKED && sink.holdsSql(listing, { key, earlier: memo }));

  return gone.map(({ entry }) => {
    const isLast = entry.goneAt === undefined && !shared.has(entry.key);

    return {
      entry,
      isRetracted: isLast && isRetractable(entry),
      isKept: isLast && isWorthKeeping(entry),
    };
  });
}

/** The unlisted entries whose SQL on the server is masked less than their source now asks. */
export async function findUnmasked(
  target: PublishTarget,
  unlisted: Unlisted[],
): Promise<Unlisted[]> {
  const unmasked = unlisted.filter(
    ({ entry: { masking, listing, key, memo }, sourceView }) =>
      masking < sourceView.masking && target.sink.holdsSql(listing, { key, earlier: memo }),
  );
  const shared = await sharedKeys(target, unmasked);

  return unmasked.filter(({ entry }) => !shared.has(entry.key));
}

/** The keys that another source still publishes. Such a record stays until both have dropped it. */
async function sharedKeys(
  { db, config }: PublishTarget,
  unlisted: Unlisted[],
): Promise<Set<string>> {
  const ids = new Set(unlisted.map(({ entry }) => entry.id));
  const keys = new Set<string>();

  for (const page of batchesOf(unlisted)) {
    const wanted = page.map(({ entry }) => entry.key);

    for (const { id, key, goneAt } of await readEntries(db, config.id, wanted)) {
      if (!ids.has(id) && goneAt === undefined) keys.add(key);
    }
  }

  return keys;
}
