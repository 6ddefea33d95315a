import { type LedgerEntry, putEntries, readEntries, UNCONFIRMED } from './entries.js';
import type { Sending } from './sending.js';

/** What a server acknowledged and then did not store counts as refused, and is sent again next time. */
export async function readBack({ db, config, sink, tally }: Sending): Promise<void> {
  if (sink.readBack === undefined) return;

  const { unstored, notes } = await sink.readBack();
  const entries: LedgerEntry[] = [];

  for (const { key, earlier, reason } of unstored) {
    const known = await readEntries(db, config.id, [key]);

    if (known.some(({ publication }) => publication === tally.publication.id))
      tally.count('sent', -1);
    tally.refused(key, reason);

    // The earlier memo is restored, since only it knows what must still be removed.
    for (const entry of known)
      entries.push({ ...entry, hash: UNCONFIRMED, memo: earlier ?? entry.memo });
  }

  tally.note(notes);

  await tally.commit({ advances: false }, (transaction) =>
    putEntries(transaction, config.id, entries),
  );
}
