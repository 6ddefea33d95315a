import type { ColumnPair, ReportedEnd } from './lineage.js';

/** How much of a source's SQL may be stored. */
export type SqlPolicy = 'whole' | 'masked' | 'none';

export type Drawing = 'nothing' | 'edge' | 'column_edges';

export interface SqlSettings {
  /** For the query history. */
  statements: SqlPolicy;
  /** For views, metric views and jobs. */
  definitions: SqlPolicy;
  viewsDraw: Drawing;
  metricViewsDraw: Drawing;
}

/** What some SQL takes from one table or location. */
export interface Input {
  end: ReportedEnd;
  columns: ColumnPair[];
}

/** What a view's text says of its upstreams. */
export interface ParsedDefinition {
  /** A digest of the text. */
  textId: string;
  inputs: Input[];
  /** Every table that it names was placed. */
  hasAllTables: boolean;
  /** Every column was traced. */
  hasAllColumns: boolean;
}

/** A view's latest reading. It outlives the text, which can be hidden or left unstored. */
export interface Definition extends ParsedDefinition {
  /** A digest of the columns that the text was read against. */
  columnsId: string;
  alteredAt: number | null;
}
