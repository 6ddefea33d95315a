import { setImmediate } from 'node:timers/promises';
import type { Selectable } from 'kysely';
import { observationKey } from '../features/lineage/store/observations.js';
import type { Observation } from '../model/lineage.js';
import { inBatches, walk } from './batches.js';
import { bulkInsert } from './bulk-insert.js';
import type { Db, VersionedTables } from './schema.js';

type OwnedTable = 'inventory' | 'observation' | 'usage';
type Row = { [Table in OwnedTable]: Selectable<VersionedTables[Table]> }[OwnedTable];

const PAGE_SIZE = 2000;

/**
 * Gives one source's standing rows and ledger entries to another, as if that had always had them.
 * Where it has a row of its own already, the other is left for the caller to close.
 */
export async function transferRows(db: Db, from: string, to: string): Promise<void> {
  for (const table of ['inventory', 'observation', 'usage'] as const)
    await moveRows(db, table, from, to);

  await moveLedger(db, from, to);
}

async function moveRows(db: Db, table: OwnedTable, from: string, to: string): Promise<void> {
  const standing = db.selectFrom(table).where('closed_run', 'is', null);
  const identity = ({ kind, key }: Pick<Row, 'kind' | 'key'>): string => `${kind} ${key}`;

  const own = await standing.select(['kind', 'key']).where('source', '=', to).execute();
  const taken = new Set(own.map(identity));

  const fetchAfter = (id: number): Promise<Row[]> =>
    standing
      .selectAll()
      .where('source', '=', from)
      .where('id', '>', id)
      .orderBy('id')
      .limit(PAGE_SIZE)
      .execute() as Promise<Row[]>;

  for await (const { rows } of walk(0, fetchAfter, (row) => row.id)) {
    const moved = rows.map((row) => renamed(row, to)).filter((row) => !taken.has(identity(row)));

    await inBatches(moved, (batch) =>
      db
        .deleteFrom(table)
        .where(
          'id',
          'in',
          batch.map(({ id }) => id),
        )
        .execute(),
    );
    await insertRows(db, table, moved);

    // Awaiting SQLite never frees the event loop, and heartbeats need it.
    await setImmediate();
  }
}

/** An observation's key holds its source's name, and so does the subject of a summary of usage. */
function renamed(row: Row, source: string): Row {
  if ('origin' in row) {
    const key = observationKey({ source, origin: row.origin }, JSON.parse(row.body) as Observation);

    return { ...row, source, key };
  }

  return 'subject' in row && row.subject === row.source
    ? { ...row, source, subject: source }
    : { ...row, source };
}

async function moveLedger(db: Db, from: string, to: string): Promise<void> {
  const taken = db.selectFrom('ledger').select('slot').where('source', '=', to);

  await db.deleteFrom('ledger').where('source', '=', from).where('slot', 'in', taken).execute();
  await db.updateTable('ledger').set({ source: to }).where('source', '=', from).execute();
}

function insertRows(db: Db, table: OwnedTable, rows: Row[]): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== 'id');

  return bulkInsert(db, {
    table,
    columns,
    rows: rows.map((row) => columns.map((column) => row[column as keyof Row])),
  });
}
