import { whereIn } from '../../../store/batches.js';
import { bulkInsert } from '../../../store/bulk-insert.js';
import type { Db } from '../../../store/schema.js';
import { contentOf } from '../../../store/visible.js';
import { digest } from '../../../text/digest.js';
import { sortedUnique } from '../../../text/phrases.js';

export function statementId(sql: string): string {
  return digest(JSON.stringify(sql));
}

/** Each text is stored once, as JSON, which carries even a NUL through PostgreSQL unchanged. */
export function putStatements(db: Db, texts: string[]): Promise<void> {
  // Shards store the same texts, and would deadlock if each inserted them in its own order.
  const rows = sortedUnique(texts).map((sql) => ({
    id: statementId(sql),
    body: JSON.stringify(sql),
  }));

  return bulkInsert(db, 'statement', rows, 'do nothing');
}

export async function readStatements(db: Db, ids: string[]): Promise<Map<string, string>> {
  const rows = await whereIn(db.selectFrom('statement').selectAll(), 'id', new Set(ids));

  return new Map(rows.map((row) => [row.id, contentOf<string>(row)]));
}
