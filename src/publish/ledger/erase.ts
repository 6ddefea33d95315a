import { chunk } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import { deliver } from './deliver.js';
import { type LedgerEntry, putEntries, UNCONFIRMED } from './entries.js';
import { findUnmasked, type Unlisted } from './gone.js';
import type { Sending } from './sending.js';

const ERASURES_PER_PAGE = 500;

/**
 * Erases the SQL of records that will never be sent again, which would otherwise stay unmasked. This
 * happens even if their source retracts nothing. Returns the updated entries, without any that the
 * server refused.
 */
export async function eraseUnmasked(sending: Sending, unlisted: Unlisted[]): Promise<Unlisted[]> {
  const unmasked = await findUnmasked(sending, unlisted);
  const erased: Unlisted[] = [];

  for (const [listing, alike] of groupBy(unmasked, ({ entry }) => entry.listing)) {
    for (const page of chunk(alike, ERASURES_PER_PAGE))
      erased.push(...(await erasePage(sending, listing, page)));
  }

  const tried = new Set(unmasked);

  return [...unlisted.filter((each) => !tried.has(each)), ...erased];
}

async function erasePage(
  { config, sink, tally, health }: Sending,
  listing: string,
  page: Unlisted[],
): Promise<Unlisted[]> {
  const erased: Unlisted[] = [];

  try {
    await deliver<Unlisted, Pick<LedgerEntry, 'memo'>>(sink, page, {
      health,

      async attempt(batch) {
        const items = batch.map(({ entry, sourceView }) => ({
          key: entry.key,
          earlier: entry.memo,
          sourceView,
        }));

        return (await sink.eraseSql({ listing, items }, Date.now())).map((memo) => ({ memo }));
      },

      onResult({ entry, sourceView }, result) {
        if ('refused' in result) return tally.refused(entry.key, result.refused);

        const { masking } = sourceView;

        tally.count('sent');
        erased.push({ sourceView, entry: { ...entry, ...result, hash: UNCONFIRMED, masking } });
      },
    });
  } finally {
    const entries = erased.map(({ entry }) => entry);

    await tally.commitRemovals(entries.length > 0, (transaction) =>
      putEntries(transaction, config.id, entries),
    );
  }

  return erased;
}
