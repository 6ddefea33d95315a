import type { Consumer } from './consumers.js';
import type { ColumnPair, ReportedEnd } from './lineage.js';
import type { TableName } from './names.js';
import type { ColumnFlow } from './treatments.js';

/** The rows of one write can differ a little in their times. */
export const ONE_WRITE_MS = 60_000;

/** A write that may be the one that made a table. */
export interface FirstWrite {
  table: TableName;
  at: number;
  from: ReportedEnd[];
  by: Consumer;
  user: string | null;
  sql: string | null;
  /** What its column lineage shows, if it has any. */
  mappings: {
    /** Whether each column comes from one column, which fills no other. */
    isOneToOne: boolean;
    columns: number;
    renames: ColumnPair[];
  } | null;
  /** The table's last write, in the days that were read. */
  lastWrite: number;
}

/** The write that made a table. It is kept for as long as the table exists. */
export interface TableOrigin extends Pick<FirstWrite, 'at' | 'from' | 'by' | 'user'> {
  /** Null if neither its statement nor its column lineage is known. */
  kind: 'clone' | 'projection' | 'transformation' | null;
  isShallow: boolean;
  /** Its statement replaces the table, and so may be run again. */
  isRepeatable: boolean;
  /** Whether a projection left rows out. Null if its statement is unknown. */
  isFiltered: boolean | null;
  /** The columns of a projection that have another name in its source, in lower case. */
  renames: ColumnPair[];
  /**
   * For any other write, where its columns came from, as far as that was seen. Column lineage gives
   * only those that were renamed, and not their table.
   */
  flows?: { table: string | null; columns: ColumnFlow[] }[];
  /** When the table was created, which tells it from a later table of the same name. */
  createdAt: number | null;
}

/** Shows that a table was written after its creation, also once that write has left the window. */
export interface LaterWrite extends Pick<TableOrigin, 'createdAt'> {
  /** Capped at two days after its creation, so that a nightly load does not change the record. */
  at: number;
}

/** Whether it took one table's rows as they were. */
export function isCopying({ kind }: Pick<TableOrigin, 'kind'>): boolean {
  return kind === 'clone' || kind === 'projection';
}
