import type { ColumnPair, ReportedEnd } from './lineage.js';

/** How much of a source's SQL may be stored. */
export type SqlPolicy = 'whole' | 'masked' | 'none';

/** How much lineage to derive from something. */
export type LineageLevel = 'nothing' | 'edge' | 'column_edges';

export interface SqlSettings {
  /** For the query history. */
  statements: SqlPolicy;
  /** For views, metric views and jobs. */
  definitions: SqlPolicy;
  viewsDraw: LineageLevel;
  metricViewsDraw: LineageLevel;
}

/** The columns that some SQL takes from one table or location. */
export interface Input {
  end: ReportedEnd;
  columns: ColumnPair[];
  /** In lower case, with those that it only filters, joins, groups or sorts on. */
  used?: string[];
}

/** A view's upstreams, as parsed from its text. */
export interface ParsedDefinition {
  /** A digest of the text. */
  textId: string;
  inputs: Input[];
  /** Whether every table that it names was resolved. */
  hasAllTables: boolean;
  /** Whether every column was traced. */
  hasAllColumns: boolean;
}

/** The latest parse of a view. It is kept even if the text is later hidden or is never stored. */
export interface Definition extends ParsedDefinition {
  /** A digest of the columns against which the text was resolved. */
  columnsId: string;
  alteredAt: number | null;
}
