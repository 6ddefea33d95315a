import type { Kysely } from 'kysely';
import { digest } from '../../../text/digest.js';
import { pagesOf } from '../../batches.js';
import { takeTurn } from '../../take-turn.js';

// A migration must go on doing the same whatever later releases make of the schema, the model and
// the features. So this one uses none of their types or functions.

export type Columns = Record<string, string | number | null>;

export type Format1 = Kysely<Record<string, Columns>>;

export type VersionRow = Columns & { id: number; body: string };

export const PAGE_SIZE = 500;

/** Goes through every version in a versioned table, and writes only the rows that change. */
export async function rewriteRows(
  db: Format1,
  table: string,
  rewrite: (row: VersionRow) => Partial<VersionRow>,
): Promise<void> {
  const versions = db.selectFrom(table).selectAll().$castTo<VersionRow>();

  for await (const { rows } of pagesOf(versions, { id: 0 }, PAGE_SIZE)) {
    for (const row of rows) {
      const changes = rewrite(row);
      if (Object.entries(changes).every(([column, value]) => row[column] === value)) continue;

      await db
        .updateTable(table)
        .set({ ...changes, hash: digest(changes.body ?? row.body) })
        .where('id', '=', row.id)
        .execute();
    }

    await takeTurn();
  }
}
