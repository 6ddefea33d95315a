import type { Sending } from '../send-records.js';
import { type LedgerEntry, putEntries, readEntries, UNCONFIRMED } from './entries.js';

/** What a server acknowledged and then did not store counts as refused, and is sent again next time. */
export async function readBack({ db, config, sink, progress }: Sending): Promise<void> {
  if (sink.readBack === undefined) return;

  const { unstored, notes } = await sink.readBack();
  const entries: LedgerEntry[] = [];

  for (const { key, earlier, reason } of unstored) {
    const known = await readEntries(db, config.id, [key]);

    if (known.some(({ publication }) => publication === progress.publication.id))
      progress.count('sent', -1);
    progress.refused(key, reason);

    // Only the earlier memo knows what is still to be taken off.
    for (const entry of known)
      entries.push({ ...entry, hash: UNCONFIRMED, memo: earlier ?? entry.memo });
  }

  progress.note(notes);

  await progress.commit({ advances: false }, (transaction) =>
    putEntries(transaction, config.id, entries),
  );
}
