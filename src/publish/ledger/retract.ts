import { chunk } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import { REMOVALS_HELD } from '../scope.js';
import type { Sending } from '../send-records.js';
import { deliver } from './deliver.js';
import { deleteEntries, putEntries, UNCONFIRMED } from './entries.js';
import { findGone, type Gone, type Unlisted } from './gone.js';

const RETRACTIONS_PER_PAGE = 500;

/** Retracts what no listing has named. */
export async function retractGone(sending: Sending, unlisted: Unlisted[]): Promise<void> {
  const { sink, scope, progress } = sending;

  if (!scope.mayRemove) progress.note([REMOVALS_HELD]);

  const gone = await findGone(sending, unlisted);
  const order = sink.listings.map(({ name }) => name);
  const byListing = [
    ...groupBy(
      gone.filter(({ isRetracted }) => isRetracted),
      ({ entry }) => entry.listing,
    ),
  ];
  byListing.sort(([a], [b]) => order.indexOf(b) - order.indexOf(a));

  for (const [listing, alike] of byListing) {
    const byKey = [...groupBy(alike, ({ entry }) => entry.key).values()];

    for (const page of chunk(byKey, RETRACTIONS_PER_PAGE))
      await retractPage(sending, listing, page);
  }

  await closeEntries(
    sending,
    gone.filter(({ isRetracted }) => !isRetracted),
  );
}

/** Each item is every source's entry under one key. */
async function retractPage(sending: Sending, listing: string, page: Gone[][]): Promise<void> {
  const { sink, scope, progress, health } = sending;
  const settled: Gone[] = [];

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

      settle(sharers, result) {
        if ('refused' in result)
          return progress.refused(sharers[0]?.entry.key ?? '', result.refused);

        progress.count('retracted');
        settled.push(...sharers);
      },
    });
  } finally {
    await closeEntries(sending, settled);
  }
}

function closeEntries({ config, scope, progress }: Sending, gone: Gone[]): Promise<void> {
  const kept = gone
    .filter(({ isKept }) => isKept)
    .map(({ entry }) => ({ ...entry, hash: UNCONFIRMED, goneAt: scope.run.startedAt }));
  const forgotten = gone.filter(({ isKept }) => !isKept).map(({ entry }) => entry.id);

  const advances = gone.some(({ isRetracted }) => isRetracted);

  return progress.commitRemovals(advances, async (transaction) => {
    await putEntries(transaction, config.id, kept);
    await deleteEntries(transaction, forgotten);
  });
}
