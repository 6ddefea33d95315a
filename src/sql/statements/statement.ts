import type { TableReference } from '../names.js';
import type { Term } from '../terms.js';

/** A query within a statement, and how its outputs become the target's columns. */
export interface Feed<Query = Term[]> {
  query: Query;
  /**
   * A list names them in order. `position` goes by the target's own columns, less `except`, and
   * `name` by the outputs' names. `match` also leaves out what the target lacks. A `filter` gives none.
   */
  naming: string[] | 'position' | 'name' | 'match' | 'filter';
  except?: string[];
}

/** Any statement, reduced to queries and where they go. */
export interface Statement<Query = Term[]> {
  operation: string;
  feeds: Feed<Query>[];
  writes?: TableReference;
  changes?: TableReference;
  /** Read whole, with no query. */
  reads?: TableReference;
  isTemporary?: boolean;
  /** It gives the target its columns. */
  creates?: boolean;
  /** Its queries name the target only to see its old values. */
  editsInPlace?: boolean;
  /** It may read tables that its feeds do not show. */
  isOpaque?: boolean;
  /** The variables that it brings into scope. */
  declares?: string[];
  use?: { catalog?: string; schema?: string };
}
