import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { whereIn } from './batches.js';
import type { Tables, VersionedTable, View } from './schema.js';

/** True for the versions that were current when a run ended. */
export function visibleAt(run: number): Expression<SqlBool> {
  return sql`(opened_run <= ${run} and coalesce(closed_run, ${run + 1}) > ${run})`;
}

/** Starts a query on the rows of a versioned table that a view can see. */
export function visible<Table extends VersionedTable>(
  { db, run }: View,
  table: Table,
): SelectQueryBuilder<Tables, Table, object> {
  const rows = db.selectFrom(table as VersionedTable).where(visibleAt(run));

  return rows as SelectQueryBuilder<Tables, Table, object>;
}

/** True for the rows whose JSON has this member somewhere. It narrows a scan, and may match more. */
export function bodyHolds(member: Record<string, string | boolean>): Expression<SqlBool> {
  return contains(sql`body`, JSON.stringify(member).slice(1, -1));
}

export function contains(
  value: Expression<unknown>,
  text: string | undefined,
): Expression<SqlBool> {
  if (text === undefined) return sql`1 = 1`;

  return sql`${value} like ${`%${text.replace(/[!%_]/g, '!$&')}%`} escape '!'`;
}

export function contentOf<Content>({ body }: { body: string }): Content {
  return JSON.parse(body) as Content;
}

/** The content under each of these keys, in a table where a key has at most one visible row. */
export async function readByKey<Content>(
  view: View,
  table: VersionedTable,
  keys: Iterable<string>,
): Promise<Map<string, Content>> {
  const rows = await whereIn(visible(view, table).select(['key', 'body']), 'key', keys);

  return new Map(rows.map((row) => [row.key, contentOf<Content>(row)]));
}
