import type { Selectable } from 'kysely';
import type { ObservationOrigin } from '../model/lineage.js';
import { observationKey } from '../model/observation-key.js';
import { inBatches, pagesOf } from './batches.js';
import { bulkInsert } from './bulk-insert.js';
import { type Db, tablesWith, type Versioned, withColumns } from './schema.js';
import { takeTurn } from './take-turn.js';
import { contentOf } from './visible.js';

type Row = Selectable<Versioned> & {
  source: string;
  kind?: string;
  origin?: ObservationOrigin;
  subject?: string;
};

const PAGE_SIZE = 2000;

/**
 * Gives one source's current facts and ledger entries to another, as if it had always had them. A row
 * whose key the new source already has is not moved, and is left for the caller to close.
 */
export async function transferRows(db: Db, from: string, to: string): Promise<void> {
  for (const table of tablesWith({ ofSource: 'facts' })) await moveRows(db, table, from, to);

  const taken = db.selectFrom('ledger').select('slot').where('source', '=', to);

  await db.deleteFrom('ledger').where('source', '=', from).where('slot', 'in', taken).execute();
  await db.updateTable('ledger').set({ source: to }).where('source', '=', from).execute();
}

async function moveRows(db: Db, table: string, from: string, to: string): Promise<void> {
  const current = withColumns<Row>(db)
    .selectFrom(table)
    .selectAll()
    .where('closed_run', 'is', null);
  const identity = ({ kind, key }: Row): string => `${kind} ${key}`;
  const taken = new Set<string>();

  for await (const { rows } of pagesOf(current.where('source', '=', to), { id: 0 }, PAGE_SIZE))
    for (const row of rows) taken.add(identity(row));

  for await (const { rows } of pagesOf(current.where('source', '=', from), { id: 0 }, PAGE_SIZE)) {
    const moved = rows.map((row) => renamed(row, to)).filter((row) => !taken.has(identity(row)));
    const ids = moved.map(({ id }) => id);
    const copies = moved.map(({ id: _, ...columns }) => columns);

    await inBatches(ids, (batch) =>
      withColumns<Row>(db).deleteFrom(table).where('id', 'in', batch).execute(),
    );
    await bulkInsert(db, table, copies);
    await takeTurn();
  }
}

/** An observation's key holds its source's name, and so does the subject of a summary of usage. */
function renamed(row: Row, source: string): Row {
  const { origin, subject } = row;
  if (origin) return { ...row, source, key: observationKey({ source, origin }, contentOf(row)) };

  return subject === row.source ? { ...row, source, subject: source } : { ...row, source };
}
