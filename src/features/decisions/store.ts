import { chunk } from 'es-toolkit/array';
import { z } from 'zod';
import type { Table } from '../../model/inventory.js';
import type { TableName } from '../../model/names.js';
import { bulkInsert } from '../../store/bulk-insert.js';
import { noteRevision } from '../../store/revision.js';
import type { Db } from '../../store/schema.js';
import { digest } from '../../text/digest.js';
import { compareText } from '../../text/phrases.js';

// Decisions belong to no run, so they need no lease and outlast any rollback.

export const Choice = z.enum(['keep', 'asked', 'approved']);

export type Choice = z.infer<typeof Choice>;

/** It carries what was known of the table then, since that is needed after the table has gone. */
export interface StoredDecision {
  key: string;
  name: TableName;
  choice: Choice;
  reason: string | null;
  at: number;
  owner: string | null;
  sources: string[];
  freedBytes: number | null;
  /** These two tell the table from another of its name, and find it under another name. */
  createdAt: number | null;
  columns: string;
}

export function columnsDigest({ columns }: Table): string {
  return digest(JSON.stringify(columns?.map(({ name }) => name) ?? []));
}

const IDS_PER_DELETE = 500;

export async function putDecisions(db: Db, decisions: StoredDecision[]): Promise<void> {
  const rows = decisions.map((each) => ({ id: digest(each.key), body: JSON.stringify(each) }));

  await bulkInsert(db, 'decision', rows, '(id) do update set body = excluded.body');
  await noteRevision(db);
}

/** Takes the keys of tables, and returns how many of them had a decision. */
export async function deleteDecisions(db: Db, keys: string[]): Promise<number> {
  let deleted = 0;

  for (const some of chunk(keys, IDS_PER_DELETE)) {
    const ids = some.map((key) => digest(key));
    const result = await db.deleteFrom('decision').where('id', 'in', ids).executeTakeFirst();

    deleted += Number(result.numDeletedRows);
  }

  await noteRevision(db);

  return deleted;
}

/** Newest first. */
export async function listDecisions(db: Db): Promise<StoredDecision[]> {
  const rows = await db.selectFrom('decision').select('body').execute();

  return rows
    .map((row) => JSON.parse(row.body) as StoredDecision)
    .sort((a, b) => b.at - a.at || compareText(a.key, b.key));
}
