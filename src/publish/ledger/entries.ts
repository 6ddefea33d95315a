import type { Selectable } from 'kysely';
import type { Note } from '../../model/notes.js';
import { inBatches, pagesOf, whereIn } from '../../store/batches.js';
import { bulkInsert } from '../../store/bulk-insert.js';
import type { Db, Tables } from '../../store/schema.js';
import type { SeenList } from '../../store/seen.js';
import { digest } from '../../text/digest.js';

/** What a server has accepted from one source under one key. */
export interface LedgerEntry {
  id: number;
  source: string;
  listing: string;
  key: string;
  hash: string;
  /** The publication that last wrote this entry. */
  publication: number;
  /** It was sent while removals were held back, so it must be sent again once they are allowed. */
  owesRemovals: boolean;
  /** The record refers to something that the server did not have when this run was published. */
  waiting?: { run: number; note: Note } | undefined;
  /** `SourceView.masking` when it was written. It is zero in an entry that 0.1.0 wrote. */
  masking: number;
  /** When its record left the map, if the entry has been kept after that. */
  goneAt?: number | undefined;
  memo: unknown;
}

export type NewEntry = Omit<LedgerEntry, 'id'>;

/** The hash of an entry whose record the server may hold in any state, or not at all. */
export const UNCONFIRMED = '';

const PAGE_SIZE = 1000;

/** Every source's entries under some keys. */
export async function readEntries(db: Db, sink: string, keys: string[]): Promise<LedgerEntry[]> {
  const slots = keys.map((key) => slotOf(sink, key));

  return (await whereIn(db.selectFrom('ledger').selectAll(), 'slot', slots)).map(toEntry);
}

export async function* listEntries(db: Db, sink: string): AsyncGenerator<LedgerEntry[]> {
  const entries = db.selectFrom('ledger').selectAll().where('sink', '=', sink);

  for await (const { rows } of pagesOf(entries, { id: 0 }, PAGE_SIZE)) yield rows.map(toEntry);
}

export function putEntries(db: Db, sink: string, entries: NewEntry[]): Promise<void> {
  const rows = entries.map(({ source, publication, ...rest }) => ({
    slot: slotOf(sink, rest.key),
    source,
    sink,
    publication,
    body: JSON.stringify({ ...rest, id: undefined }),
  }));
  const replace = 'set publication = excluded.publication, body = excluded.body';

  return bulkInsert(db, 'ledger', rows, `(slot, source) do update ${replace}`);
}

export async function deleteEntries(db: Db, ids: number[]): Promise<void> {
  await inBatches(ids, (batch) => db.deleteFrom('ledger').where('id', 'in', batch).execute());
}

/** The list of the entries that a publication has seen again, which are not written if unchanged. */
export function entriesSeenBy(publication: number): SeenList {
  return { owner: `publication ${publication}`, list: 'ledger' };
}

/** Entries are found by a digest, since a key can be longer than an index allows. */
function slotOf(sink: string, key: string): string {
  return digest(JSON.stringify([sink, key]));
}

function toEntry({ id, source, publication, body }: Selectable<Tables['ledger']>): LedgerEntry {
  const { masking = 0, ...rest } = JSON.parse(body) as Omit<NewEntry, 'source' | 'publication'>;

  return { id, source, publication, masking, ...rest };
}
