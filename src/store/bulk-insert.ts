import { CompiledQuery, sql } from 'kysely';
import { inBatches } from './batches.js';
import type { Db } from './schema.js';

/**
 * Inserts rows that all have the same columns. It bypasses Kysely, whose node for each value costs
 * as much as the insert itself in a table of millions of rows.
 */
export async function bulkInsert<Row extends object>(
  db: Db,
  table: string,
  rows: Row[],
  onConflict?: string,
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}) as (keyof Row & string)[];
  const head = `insert into "${table}" (${columns.map((column) => `"${column}"`).join(', ')})`;
  const tail = onConflict === undefined ? '' : `on conflict ${onConflict}`;

  await inBatches(rows, async (batch) => {
    const text = `${head} values ${placeholders(db, columns.length, batch.length)} ${tail}`;
    const values: unknown[] = [];
    for (const row of batch) for (const column of columns) values.push(row[column]);

    return (await db.executeQuery(CompiledQuery.raw(text, values))).rows;
  });
}

/** PostgreSQL numbers its placeholders, and SQLite does not. */
function placeholders(db: Db, width: number, height: number): string {
  const marks = Array<string>(height)
    .fill(`(${Array<string>(width).fill('?').join()})`)
    .join();
  if (sql`${null}`.compile(db).sql === '?') return marks;

  let count = 0;

  return marks.replaceAll('?', () => `$${++count}`);
}
