import type { Treatment } from '../model/treatments.js';

export const DIALECTS = [
  'databricks',
  'spark',
  'trino',
  'redshift',
  'postgres',
  'mysql',
  'mssql',
  'oracle',
  'snowflake',
] as const;

export type SqlDialect = (typeof DIALECTS)[number];

/**
 * A table as SQL names it: in lower case, with backticks around any part that contains a dot, and
 * qualified only as far as the text and the defaults allow. A location is `path:<location>`.
 */
export type WrittenName = string;

export const PATH_PREFIX = 'path:';

/** The name given to an output column that has none. */
export const UNNAMED = '?';

export interface SqlRequest {
  sql: string;
  dialect?: SqlDialect;
  /** The catalog and schema of names that leave them out. */
  defaults?: { catalog?: string; schema?: string };
  /** The columns of each known table, in order. */
  schemas?: ReadonlyMap<WrittenName, string[]>;
  /** Tables altered since the SQL ran, whose columns may then have been in other positions. */
  altered?: ReadonlySet<WrittenName>;
  /** The values of a notebook's or a template's variables, by name. */
  variables?: ReadonlyMap<string, string>;
}

export interface ColumnName {
  table: WrittenName;
  column: string;
}

export interface SourceColumn extends ColumnName {
  treatment?: Treatment;
}

/** A projection takes plain columns of one table's rows, and a filtered one may leave rows out. */
export type Projection = 'projection' | 'filtered_projection';

export type CopyKind = 'deep_clone' | 'shallow_clone' | Projection;

export interface StatementLineage {
  /** The statement's verb: SELECT, INSERT, MERGE and so on. */
  operation: string;
  reads: WrittenName[];
  writes: WrittenName | null;
  /** The table that it drops, truncates or alters. No data flows into that table. */
  changes: WrittenName | null;
  /** The new name of the table that it changes, if it renames it. */
  renamesTo?: WrittenName;
  /** Whether the table that it writes lasts only for the session. */
  isTemporary: boolean;
  /** Whether it may read tables that are not listed, as EXECUTE IMMEDIATE does. */
  isOpaque: boolean;
  /** The columns of the written table or of the query, each with the columns that it derives from. */
  outputs: { name: string; from: SourceColumn[] }[];
  /** Tables with unknown columns, all of which a `*` passes on. */
  stars: WrittenName[];
  /** Every column that it uses, including in filters and joins. */
  used: ColumnName[];
  /** A name that several tables might have, once for each of them. None is also in `used`. */
  mayUse: ColumnName[];
  /** The tables of which it depends on every column, by a `*` or by position. */
  usesAllOf: WrittenName[];
  /** Whether it creates a table or view once only, or replaces it each time that it runs. */
  creation: 'new' | 'replace' | null;
  /** Set if the rows that it writes are those of one table, unchanged. */
  copy: CopyKind | null;
  /** The outputs with a source that is ambiguous or unknown. */
  unresolved: string[];
}

export interface ExpressionNames {
  /** Each dotted name in the expression, split into parts. */
  references: string[][];
  measures: string[];
  hasSubquery?: boolean;
  /** What is done to all of its references, at the least. */
  treatment?: Treatment;
  /** Set if the whole expression is a `*`. */
  star?: { qualifier: string[]; except: string[] };
}

export const FAILURE_REASONS = {
  too_large: 'too large',
  too_complex: 'too complex',
  timeout: 'too slow to parse',
  syntax: 'not understood',
  not_sql: 'not SQL',
  variable_name: 'naming a table by a variable',
} as const;

export type FailureReason = keyof typeof FAILURE_REASONS;

export interface SqlFailure {
  reason: FailureReason;
  /** May quote the statement, so it can be shown but must never be stored. */
  message: string;
}

export type Question = SqlRequest | { expression: string };

export type Analysis<Result> = { result: Result } | { failure: SqlFailure };

export class SqlError extends Error {
  readonly reason: FailureReason;

  constructor(reason: FailureReason, message: string) {
    super(message);
    this.reason = reason;
  }
}
