import type { Note } from '../../model/notes.js';
import { inBatches, walk } from '../../store/batches.js';
import { bulkInsert } from '../../store/bulk-insert.js';
import { IdSet } from '../../store/id-set.js';
import type { Db } from '../../store/schema.js';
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
  owesRemovals: boolean;
  /** It names something that the server lacked, when this run was published. */
  waiting?: { run: number; note: Note } | undefined;
  /** `Estate.masking` when it was written. Zero if that was not noted. */
  masking: number;
  /** When its record left the map, if it is remembered beyond that. */
  goneAt?: number | undefined;
  memo: unknown;
}

export type NewEntry = Omit<LedgerEntry, 'id'>;

/** The hash of an entry whose record the server may hold in any state, or not at all. */
export const UNCONFIRMED = '';

const PAGE_SIZE = 1000;

/** Every source's entries under some keys. */
export async function readEntries(db: Db, sink: string, keys: string[]): Promise<LedgerEntry[]> {
  const rows = await inBatches(
    keys.map((key) => slotOf(sink, key)),
    (batch) => db.selectFrom('ledger').selectAll().where('slot', 'in', batch).execute(),
  );

  return rows.map(toEntry);
}

export async function* listEntries(db: Db, sink: string): AsyncGenerator<LedgerEntry[]> {
  const fetchAfter = (id: number): Promise<Row[]> =>
    db
      .selectFrom('ledger')
      .selectAll()
      .where('id', '>', id)
      .where('sink', '=', sink)
      .orderBy('id')
      .limit(PAGE_SIZE)
      .execute();

  for await (const { rows } of walk(0, fetchAfter, (row) => row.id)) yield rows.map(toEntry);
}

export function putEntries(db: Db, sink: string, entries: NewEntry[]): Promise<void> {
  return bulkInsert(db, {
    table: 'ledger',
    columns: ['slot', 'source', 'sink', 'publication', 'body'],
    rows: entries.map(({ source, publication, ...rest }) => [
      slotOf(sink, rest.key),
      source,
      sink,
      publication,
      JSON.stringify({ ...rest, id: undefined }),
    ]),
    onConflict:
      '(slot, source) do update set publication = excluded.publication, body = excluded.body',
  });
}

export async function deleteEntries(db: Db, ids: number[]): Promise<void> {
  await inBatches(ids, (batch) => db.deleteFrom('ledger').where('id', 'in', batch).execute());
}

/** An entry that is met again unchanged is not written. Only its id is noted, a page's worth to a row. */
export async function markMet(db: Db, publication: number, ids: number[]): Promise<void> {
  if (ids.length === 0) return;

  await db
    .insertInto('ledger_met')
    .values({ publication, ids: JSON.stringify(ids) })
    .execute();
}

export async function readMet(db: Db, publication: number): Promise<IdSet> {
  const pages = await db
    .selectFrom('ledger_met')
    .select('ids')
    .where('publication', '=', publication)
    .execute();

  return IdSet.of(pages);
}

/** A key can be longer than an index allows. */
function slotOf(sink: string, key: string): string {
  return digest(JSON.stringify([sink, key]));
}

interface Row {
  id: number;
  source: string;
  publication: number;
  body: string;
}

function toEntry({ id, source, publication, body }: Row): LedgerEntry {
  const { masking = 0, ...rest } = JSON.parse(body) as Omit<NewEntry, 'source' | 'publication'>;

  return { id, source, publication, masking, ...rest };
}
