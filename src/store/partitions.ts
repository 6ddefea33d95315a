import { type Expression, type SqlBool, sql } from 'kysely';
import type { VersionedTable } from './schema.js';
import type { SeenList } from './seen.js';

/** Some rows of one versioned table, among which a key is unique. */
export interface Partition<Table extends VersionedTable = VersionedTable> {
  table: Table;
  source?: string;
  kind?: string;
  scope?: string;
  origin?: string;
  /** Only the object with this key, and what is inside it. */
  under?: string;
  keysFrom?: string;
  keysBefore?: string;
}

export function within(partition: Partition): Expression<SqlBool> {
  const { source, kind, scope, origin, under, keysFrom, keysBefore } = partition;

  // A range of keys is far narrower than a catalog, so SQLite must not be offered the catalog's index.
  const columns = { source, kind, origin, scope: under === undefined ? scope : undefined };

  const conditions = Object.entries(columns)
    .filter(([, value]) => value !== undefined)
    .map(([column, value]) => sql`${sql.ref(column)} = ${value}`);

  if (keysFrom !== undefined) conditions.push(sql`key >= ${keysFrom}`);
  if (keysBefore !== undefined) conditions.push(sql`key < ${keysBefore}`);

  if (under !== undefined) {
    conditions.push(
      sql`key >= ${under} and key < ${`${under}/`} and (key = ${under} or key > ${`${under}.`})`,
    );
  }

  return conditions.length === 0 ? sql`1 = 1` : sql`${sql.join(conditions, sql` and `)}`;
}

/** Partitions that differ only in their range of keys share a list. */
export function seenListOf(run: number, partition: Partition): SeenList {
  const { table, source, kind, scope, origin } = partition;

  return { owner: `run ${run}`, list: JSON.stringify([table, source, kind, scope, origin]) };
}
