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
 * A table as SQL names it: in lower case, with backticks around a part that holds a dot, and only
 * as qualified as the text or the defaults make it. A file location is `path:<location>`.
 */
export type WrittenName = string;

export const PATH_PREFIX = 'path:';

/** The name of an output that has none. */
export const UNNAMED = '?';

export interface SqlRequest {
  sql: string;
  dialect?: SqlDialect;
  /** Where names that leave them out are. */
  defaults?: { catalog?: string; schema?: string };
  /** The columns of the tables that are known, in order. */
  schemas?: ReadonlyMap<WrittenName, string[]>;
  /** Tables that were altered after the SQL ran, so that their columns may have had other positions. */
  altered?: ReadonlySet<WrittenName>;
}

export interface ColumnName {
  table: WrittenName;
  column: string;
}

export interface StatementLineage {
  /** The statement's verb: SELECT, INSERT, MERGE and so on. */
  operation: string;
  reads: WrittenName[];
  writes: WrittenName | null;
  /** What it drops, empties or alters. No data flows there. */
  changes: WrittenName | null;
  /** What it writes lasts only for the session. */
  isTemporary: boolean;
  /** It may read more than is listed, as EXECUTE IMMEDIATE does. */
  isOpaque: boolean;
  /** The written table's columns, or a query's, each with those that its values come from. */
  outputs: { name: string; from: ColumnName[] }[];
  /** Tables whose columns are unknown, and are all passed on by a star. */
  stars: WrittenName[];
  /** Filters and joins count too. */
  used: ColumnName[];
  /** The outputs that lack a source, because it is ambiguous or unknown. */
  unresolved: string[];
}

export interface ExpressionNames {
  /** Each dotted name in it, in parts. */
  references: string[][];
  measures: string[];
  hasSubquery?: boolean;
  /** Set when it is just a star. */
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
  /** It can quote the statement, so it is shown and never stored. */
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
