import { chunk } from 'es-toolkit/array';
import pg from 'pg';
import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { codeOf, LakemapError, messageOf } from '../../model/errors.js';
import type { Column } from '../../model/inventory.js';
import type { TableName } from '../../model/names.js';
import type { ReadWatcher } from '../../model/reads.js';
import { waitFor } from '../../network/waiting.js';

export interface ColumnsRequest {
  url: string;
  /** Overrides the database in the URL, since one connection can serve many catalogs. */
  database: string | null;
  tables: TableName[];
}

const CONNECT_TIMEOUT_MS = 10_000;
const REQUEST = { ms: 120_000, subject: 'The remote database' };
const NAMES_PER_QUERY = 500;

const columnRow = z.object({
  schema_name: z.string(),
  table_name: z.string(),
  column_name: z.string(),
  type_name: z.string(),
  is_required: z.boolean(),
});

type ColumnRow = z.output<typeof columnRow>;

/** The columns of tables in PostgreSQL or Redshift. It reads no data, and needs no grant on them. */
export async function readPostgresColumns(
  { url, database, tables }: ColumnsRequest,
  watcher: ReadWatcher,
): Promise<Map<TableName, Column[]>> {
  const address = new URL(url);
  if (database !== null) address.pathname = `/${encodeURIComponent(database)}`;

  let client: pg.Client | undefined;

  try {
    client = new pg.Client({
      connectionString: address.href,
      application_name: 'lakemap',
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    });

    // An unhandled error event would end the process. The pending request rejects with it anyway.
    client.on('error', () => {});
    await waitFor(client.connect(), watcher, REQUEST);

    const found = new Map<TableName, Column[]>();

    for (const batch of chunk(tables, NAMES_PER_QUERY)) {
      watcher.requested();
      const { rows } = await waitFor(client.query(queryFor(batch)), watcher, REQUEST);

      for (const [table, columns] of matchTables(batch, z.array(columnRow).parse(rows)))
        found.set(table, columns);
    }

    return found;
  } catch (error) {
    watcher.signal.throwIfAborted();

    throw new LakemapError(
      'transient',
      `${address.host}${address.pathname}: ${messageOf(error) || codeOf(error)}. Check its url in federation_connection_details.`,
    );
  } finally {
    client?.end().catch(() => {});
  }
}

/** Uses `pg_catalog`: `information_schema` hides what the user may not select, and types' sizes. */
function queryFor(tables: TableName[]): pg.QueryConfig {
  return {
    text: `
      SELECT n.nspname AS schema_name, c.relname AS table_name, a.attname AS column_name,
        pg_catalog.format_type(a.atttypid, a.atttypmod) AS type_name, a.attnotnull AS is_required
      FROM pg_catalog.pg_attribute a
      JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
      JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
      WHERE a.attnum > 0 AND NOT a.attisdropped AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
        AND lower(n.nspname || '.' || c.relname) IN (${tables.map((_, index) => `lower($${index + 1})`).join(', ')})
      ORDER BY a.attnum`,
    values: tables.map(({ schema, table }) => `${schema}.${table}`),
  };
}

/** Unity Catalog lowers names, so case is ignored, unless several remote tables differ only by it. */
function matchTables(tables: TableName[], rows: ColumnRow[]): [TableName, Column[]][] {
  const remote = groupBy(rows, (row) => JSON.stringify([row.schema_name, row.table_name]));
  const spellings = groupBy(remote.keys(), (name) => name.toLowerCase());

  return tables.flatMap((table) => {
    const name = JSON.stringify([table.schema, table.table]);
    const [only = '', another] = spellings.get(name.toLowerCase()) ?? [];

    const columns = remote.get(another === undefined ? only : name)?.map((row) => ({
      name: row.column_name,
      type: row.type_name,
      nullable: !row.is_required,
    }));

    return columns ? [[table, columns]] : [];
  });
}
