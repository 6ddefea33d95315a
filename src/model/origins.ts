import type { Consumer } from './consumers.js';
import type { ReportedEnd } from './lineage.js';
import type { TableName } from './names.js';

/** A write that may be the one that made a table. */
export interface FirstWrite {
  table: TableName;
  at: number;
  from: ReportedEnd[];
  by: Consumer;
  user: string | null;
  sql: string | null;
  /** How many columns its column lineage fills, if each comes from one column of the same name. */
  unchangedColumns: number | null;
}

/** The write that made a table. It is kept for as long as the table exists. */
export interface TableOrigin extends Pick<FirstWrite, 'at' | 'from' | 'by' | 'user'> {
  /** Null if neither its statement nor its column lineage is known. */
  kind: 'clone' | 'projection' | 'transformation' | null;
  isShallow: boolean;
  /** Whether a projection left rows out. Null if its statement is unknown. */
  isFiltered: boolean | null;
  /** When the table was created, which tells it from a later table of the same name. */
  createdAt: number | null;
}
