import { uniqBy } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import type { Db } from '../../store/schema.js';
import { digest } from '../../text/digest.js';
import type { ChangedRecord, SinkRecord } from '../sink.js';
import { type LedgerEntry, readEntries, UNCONFIRMED } from './entries.js';

/** A record, with the ledger's entries for its key. */
export interface ComparedRecord {
  change: ChangedRecord<unknown, unknown>;
  hash: string;
  /** The entry of the record's own source. */
  own: LedgerEntry | undefined;
  /** An entry of any source which shows that the server already has this exact record. */
  equal: LedgerEntry | undefined;
}

interface Place {
  sink: string;
  source: string;
  masking: number;
  mayRemove: boolean;
}

export async function compare(
  db: Db,
  { sink, source, masking, mayRemove }: Place,
  records: SinkRecord<unknown>[],
): Promise<ComparedRecord[]> {
  const distinct = uniqBy(records, ({ key }) => key);
  const keys = distinct.map(({ key }) => key);
  const entries = groupBy(await readEntries(db, sink, keys), ({ key }) => key);

  return distinct.map((record) => {
    const hash = digest(JSON.stringify(record.essence ?? record.body));
    const known = entries.get(record.key) ?? [];
    const own = known.find((entry) => entry.source === source);

    // Only the source's own entry knows what must be removed, so others count only if it has none.
    const equal = (own ? [own] : known).find(
      (entry) => entry.hash === hash && !(entry.owesRemovals && mayRemove),
    );

    const change = {
      ...record,
      earlier: own?.memo,
      isFull: own?.hash === UNCONFIRMED,
      hasReturned: own?.goneAt !== undefined,
      isMaskedFurther: own !== undefined && own.masking < masking,
    };

    return { change, hash, own, equal };
  });
}
