import { z } from 'zod';
import { keyOf, withInstance } from '../../../model/names.js';
import type { Probe } from '../../../model/source.js';
import type { Row } from '../../databricks/system-tables.js';

// A file that a SQL editor has cut at its row limit looks whole. Only the other file can show it.

/** A cut loses most tables of some catalog, so a sample finds it and keeps the probe small. */
const SAMPLE_PER_CATALOG = 20;

const tableRow = z.object({
  table_catalog: z.string(),
  table_schema: z.string(),
  table_name: z.string(),
});

/** What an export adds to the status of its `tables`. */
export interface Unmatched {
  /** The keys of some tables that only one of `tables` and `columns` names. */
  unmatched?: string[];
}

export function unmatchedQuery(tables: string, columns: string): string {
  const names = 'table_catalog, table_schema, table_name';

  const onlyIn = (one: string, other: string): string => `
    (SELECT * FROM (SELECT ${names} FROM ${one} EXCEPT SELECT ${names} FROM ${other})
     QUALIFY row_number() OVER (PARTITION BY table_catalog ORDER BY hash(${names})) <= ${SAMPLE_PER_CATALOG})`;

  return `${onlyIn(tables, columns)} UNION ALL ${onlyIn(columns, tables)}`;
}

export function toTableKey(row: Row, instance: string | undefined): string {
  const { table_catalog, table_schema: schema, table_name: table } = tableRow.parse(row);

  return keyOf({ catalog: withInstance(table_catalog, instance), schema, table });
}

export function unmatchedTables({ memo }: Probe): string[] {
  return (memo as { tables?: Unmatched }).tables?.unmatched ?? [];
}
