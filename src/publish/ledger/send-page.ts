import { partition } from 'es-toolkit/array';
import { isKind } from '../../model/errors.js';
import type { Page } from '../../model/reads.js';
import { markSeen } from '../../store/seen.js';
import type { Receipt, SinkRecord } from '../sink.js';
import type { SourceView } from '../source-view.js';
import { type ComparedRecord, compare } from './compare.js';
import { deliver } from './deliver.js';
import { entriesSeenBy, type NewEntry, putEntries, UNCONFIRMED } from './entries.js';
import type { Sending } from './sending.js';

/** Sends what differs from the ledger, and commits the receipts with the page's cursor. */
export async function sendPage(
  { db, config, sink, scope: { mayRemove }, tally, health, written, seen }: Sending,
  { listing, sourceView }: { listing: string; sourceView: SourceView },
  { items, cursor, notes = [] }: Page<SinkRecord<unknown>>,
): Promise<void> {
  const { id: publication, run, isFull, counts } = tally.publication;
  const { masking } = sourceView;
  const source = sourceView.source.id;

  const compared = await compare(db, { sink: config.id, source, masking, mayRemove }, items);

  const isRepeat = ({ own }: ComparedRecord): boolean =>
    own !== undefined && (own.publication === publication || seen.has(own.id));

  const isDue = (item: ComparedRecord): boolean => {
    const { change, equal } = item;
    if (sink.holdsEverything) return !written.has(change.key);

    if (isRepeat(item)) return false;
    if (equal === undefined) return true;

    // The record refers to something that the server lacked, and may have received since.
    const isWorthRetrying =
      equal.waiting !== undefined && (equal.waiting.run !== run || counts.sent > 0);

    return (isFull || isWorthRetrying) && equal.publication !== publication;
  };

  const entryOf = (
    { change: { key }, hash }: ComparedRecord,
    { memo, owesRemovals, waiting }: Pick<NewEntry, 'memo' | 'owesRemovals' | 'waiting'>,
  ): NewEntry => ({
    source,
    listing,
    key,
    hash,
    publication,
    masking,
    memo,
    owesRemovals,
    waiting,
  });

  const [due, known] = partition(compared, isDue);

  for (const { change, equal } of known) {
    if (equal && !equal.waiting) health.remember(listing, change, equal.memo);
  }

  // The server may store a new record and its answer be lost, so each is noted before it is sent.
  const inFlight = (sink.holdsEverything ? [] : due).flatMap((item) => {
    const memo = item.own ? undefined : sink.presumedMemo?.(listing, item.change.body);

    return memo ? entryOf({ ...item, hash: UNCONFIRMED }, { memo, owesRemovals: false }) : [];
  });
  if (inFlight.length > 0) await tally.commit({ advances: false, inFlight });

  const entries: NewEntry[] = [];

  try {
    await deliver<ComparedRecord, Receipt<unknown>>(sink, due, {
      health,

      attempt(batch) {
        const changes = batch.map(({ change }) => ({ ...change, isFull: isFull || change.isFull }));

        return sink.send({ listing, items: changes }, mayRemove);
      },

      onResult(item, receipt) {
        const { change, hash, own } = item;
        if ('refused' in receipt) return tally.refused(change.key, receipt.refused);

        const { accepted: memo, owesRemovals = false, waiting } = receipt;

        if (waiting) {
          tally.note([waiting]);
        } else {
          tally.count('sent');
          health.remember(listing, change, memo);
        }

        if (sink.holdsEverything) written.add(change.key);
        if (sink.holdsEverything && own?.hash === hash && !change.isMaskedFurther) return;

        entries.push(
          entryOf(item, { memo, owesRemovals, waiting: waiting && { run, note: waiting } }),
        );
      },
    });
  } catch (error) {
    // An `invalid` error, such as a refused login, proves that the server did not store the rest.
    const inDoubt = isKind(error, 'invalid') ? [] : inFlight;

    // What the server has accepted is remembered, though the page will be read again.
    await tally.commit({ advances: entries.length > 0, inFlight: inDoubt }, (transaction) =>
      putEntries(transaction, config.id, entries),
    );

    throw error;
  }

  for (const item of known) {
    const { change, own, equal } = item;

    if (equal && (own === undefined || change.isMaskedFurther)) entries.push(entryOf(item, equal));
    if (equal?.publication === publication || isRepeat(item) || sink.holdsEverything) continue;

    if (equal?.waiting) tally.note([equal.waiting.note]);
    else tally.count('unchanged');
  }

  const ids = compared.flatMap(({ own }) => own?.id ?? []).filter((id) => !seen.has(id));
  for (const id of ids) seen.add(id);

  tally.note(notes);

  await tally.commit(
    { advances: true, position: { listing, source, cursor }, inFlight: [] },
    async (transaction) => {
      await putEntries(transaction, config.id, entries);
      await markSeen(transaction, entriesSeenBy(publication), ids);
    },
  );
}
