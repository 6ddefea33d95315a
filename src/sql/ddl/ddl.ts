import type { TableReference } from '../names.js';

export interface ColumnDefinition {
  name: string;
  type: string | null;
}

/** A path is a column's name, and then those of any nested fields. */
export type ColumnEdit =
  | { kind: 'add'; path: string[]; type: string | null }
  | { kind: 'drop'; path: string[] }
  | { kind: 'rename'; path: string[]; to: string }
  | { kind: 'retype'; path: string[]; type: string };

export interface TableDefinition {
  kind: 'define';
  table: TableReference;
  /** What it does if the table exists. */
  ifExists: 'replace' | 'skip' | 'fail';
  isTemporary: boolean;
  /** Empty if it has no list of columns. */
  columns: ColumnDefinition[];
  /** The table whose columns it takes, by LIKE or CLONE. */
  model?: TableReference;
  /** The whole statement, if it has a query. */
  sql?: string;
  /** The query of a view, materialized or not. */
  viewText?: string;
}

/** What a statement does to the names, columns and types of tables. */
export type Ddl =
  | TableDefinition
  | { kind: 'use'; catalog?: string; schema?: string }
  | { kind: 'drop'; table: TableReference; mayBeMissing: boolean }
  | { kind: 'drop_all'; catalog?: string; schema?: string }
  | { kind: 'rename'; table: TableReference; to: TableReference }
  | { kind: 'edit_columns'; table: TableReference; edits: ColumnEdit[] }
  | { kind: 'replace_columns'; table: TableReference; columns: ColumnDefinition[] }
  /** A statement that may break something, in a way that its text does not show. */
  | { kind: 'opaque'; keywords: string };
