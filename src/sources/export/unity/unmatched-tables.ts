import { keyOf, withInstance } from '../../../model/names.js';
import { countedWarning, type Note } from '../../../model/notes.js';
import type { Probe } from '../../../model/probe.js';
import type { Row } from '../../databricks/system-tables.js';

// A file that a SQL editor has cut at its row limit looks whole. The cut shows only as tables that
// are in `tables` but not in `columns`, or the other way round.

/** A cut loses most tables of some catalog, so a sample finds it and keeps the probe small. */
const SAMPLE_PER_CATALOG = 20;

/** What an export adds to the status of its `tables`. */
interface Unmatched {
  /** The keys of some tables that only one of `tables` and `columns` names. */
  unmatched?: string[];
}

export function unmatchedQuery(tables: string, columns: string): string {
  const names = 'table_catalog, table_schema, table_name';

  return `
    SELECT ${names}, count(*) FILTER (WHERE is_listed IS NULL) OVER () AS unlisted
    FROM (SELECT ${names}, true AS is_listed FROM ${tables})
    FULL JOIN (SELECT DISTINCT ${names}, true AS has_columns FROM ${columns}) USING (${names})
    WHERE is_listed IS NULL OR has_columns IS NULL
    QUALIFY row_number() OVER (PARTITION BY is_listed, table_catalog ORDER BY hash(${names})) <= ${SAMPLE_PER_CATALOG}`;
}

export function summariseUnmatched(
  rows: Row[],
  instance: string | undefined,
): Unmatched & { note: Note } {
  return {
    unmatched: rows.map((row) =>
      keyOf({
        catalog: withInstance(String(row.table_catalog), instance),
        schema: String(row.table_schema),
        table: String(row.table_name),
      }),
    ),
    note: countedWarning(
      'tables_unlisted',
      Number(rows[0]?.unlisted ?? 0),
      'table',
      'skipped: named in columns but not in tables. Check that the tables file is whole.',
    ),
  };
}

export function unmatchedTables({ memo }: Probe): string[] {
  return (memo as { tables?: Unmatched }).tables?.unmatched ?? [];
}
