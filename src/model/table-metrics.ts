import type { TableName } from './names.js';

/** What Databricks last measured of a table. It changes daily, so it is kept apart from the table. */
export interface TableMetrics {
  /** The size of its current version. Null if it was not measured. */
  bytes: number | null;
  /** The table that it is a clone of, deep or shallow, if that still exists. */
  cloneParent: TableName | null;
}
