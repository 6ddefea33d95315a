import { inBatches } from '../../../store/batches.js';
import { bulkInsert } from '../../../store/bulk-insert.js';
import type { Db } from '../../../store/schema.js';
import { digest } from '../../../text/digest.js';

export function statementId(sql: string): string {
  return digest(JSON.stringify(sql));
}

/** Each text is stored once, as JSON, which carries even a NUL through PostgreSQL unchanged. */
export function putStatements(db: Db, texts: string[]): Promise<void> {
  return bulkInsert(db, {
    table: 'statement',
    columns: ['id', 'body'],
    rows: [...new Set(texts)].map((sql) => [statementId(sql), JSON.stringify(sql)]),
    onConflict: 'do nothing',
  });
}

export async function readStatements(db: Db, ids: string[]): Promise<Map<string, string>> {
  const rows = await inBatches(new Set(ids), (batch) =>
    db.selectFrom('statement').selectAll().where('id', 'in', batch).execute(),
  );

  return new Map(rows.map((row) => [row.id, JSON.parse(row.body) as string]));
}

export async function purgeStatements(db: Db): Promise<void> {
  const unused = db
    .selectFrom('statement')
    .select('id')
    .except(db.selectFrom('observation').select('statement_id as id').$castTo<{ id: string }>())
    .except(db.selectFrom('usage').select('statement_id as id').$castTo<{ id: string }>())
    .except(db.selectFrom('edge_activity').select('statement_id as id').$castTo<{ id: string }>());

  await db.deleteFrom('statement').where('id', 'in', unused).execute();
}
