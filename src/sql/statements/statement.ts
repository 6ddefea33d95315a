import type { StatementLineage } from '../lineage.js';
import type { TableReference } from '../names.js';
import type { Term } from '../terms.js';

/** A query within a statement, and how its outputs become the target's columns. */
export interface Feed<Query = Term[]> {
  query: Query;
  /**
   * How the query's outputs map to the target's columns:
   * - a list names them, in order
   * - `position`: the target's own columns, in order, without those in `except`
   * - `name`: the outputs' own names
   * - `match`: the same, but only those that the target has
   * - `filter`: none, since the query only selects rows
   */
  naming: string[] | 'position' | 'name' | 'match' | 'filter';
  except?: string[];
  /** Whether it is MERGE's `INSERT *`, which needs a value for each of the target's columns. */
  fillsTarget?: boolean;
  /** Whether it only picks the target's rows that an INSERT replaces, which is no read. */
  picksReplacedRows?: boolean;
  /** Whether it has a TABLESAMPLE, which the parser is not shown. */
  isSampled?: boolean;
}

/** Any statement, reduced to queries and where they go. */
export interface Statement<Query = Term[]> {
  operation: string;
  feeds: Feed<Query>[];
  writes?: TableReference;
  changes?: TableReference;
  renamesTo?: TableReference;
  /** A table or location that is read whole, without a query. */
  reads?: TableReference;
  isTemporary?: boolean;
  /** Whether it is of a kind that pipelines run, where `LIVE` is no schema. */
  isPipeline?: boolean;
  /** Whether it defines the target's columns. */
  creates?: boolean;
  creation?: StatementLineage['creation'];
  /** Whether the target is a view that stores no rows. */
  isView?: boolean;
  clone?: 'deep_clone' | 'shallow_clone';
  /** Whether its queries read the target only for its old values, which is not lineage. */
  editsInPlace?: boolean;
  /** Whether it may read tables that its feeds do not show. */
  isOpaque?: boolean;
  /** The variables that it brings into scope. */
  declares?: string[];
  use?: { catalog?: string; schema?: string };
}
