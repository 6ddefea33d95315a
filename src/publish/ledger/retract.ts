import { chunk, partition } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import { REMOVALS_HELD } from '../scope.js';
import { deliver } from './deliver.js';
import { deleteEntries, putEntries, UNCONFIRMED } from './entries.js';
import { findGone, type Gone, type Unlisted } from './gone.js';
import type { Sending } from './sending.js';

const RETRACTIONS_PER_PAGE = 500;

/** Retracts what no listing has named. */
export async function retractGone(sending: Sending, unlisted: Unlisted[]): Promise<void> {
  const { sink, scope, tally } = sending;

  if (!scope.mayRemove) tally.note([REMOVALS_HELD]);

  const gone = await findGone(sending, unlisted);
  const [retracted, forgotten] = partition(gone, ({ isRetracted }) => isRetracted);

  const order = sink.listings.map(({ name }) => name);
  const byListing = [...groupBy(retracted, ({ entry }) => entry.listing)];
  byListing.sort(([a], [b]) => order.indexOf(b) - order.indexOf(a));

  for (const [listing, alike] of byListing) {
    const byKey = [...groupBy(alike, ({ entry }) => entry.key).values()];

    for (const page of chunk(byKey, RETRACTIONS_PER_PAGE))
      await retractPage(sending, listing, page);
  }

  await closeEntries(sending, forgotten);
}

/** Each item is every source's entry under one key. */
async function retractPage(sending: Sending, listing: string, page: Gone[][]): Promise<void> {
  const { sink, scope, tally, health } = sending;
  const retracted: Gone[] = [];

  try {
    await deliver<Gone[], object>(sink, page, {
      health,

      async attempt(batch) {
        const items = batch
          .flatMap((sharers) => sharers.slice(0, 1))
          .map(({ entry }) => ({ key: entry.key, earlier: entry.memo }));

        await sink.retract({ listing, items }, scope.run.startedAt);

        return batch.map(() => ({}));
      },

      onResult(sharers, result) {
        if ('refused' in result) return tally.refused(sharers[0]?.entry.key ?? '', result.refused);

        tally.count('retracted');
        retracted.push(...sharers);
      },
    });
  } finally {
    await closeEntries(sending, retracted);
  }
}

function closeEntries({ config, scope, tally }: Sending, gone: Gone[]): Promise<void> {
  const kept = gone
    .filter(({ isKept }) => isKept)
    .map(({ entry }) => ({ ...entry, hash: UNCONFIRMED, goneAt: scope.run.startedAt }));
  const forgotten = gone.filter(({ isKept }) => !isKept).map(({ entry }) => entry.id);

  const advances = gone.some(({ isRetracted }) => isRetracted);

  return tally.commitRemovals(advances, async (transaction) => {
    await putEntries(transaction, config.id, kept);
    await deleteEntries(transaction, forgotten);
  });
}
