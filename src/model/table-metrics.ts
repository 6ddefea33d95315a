import type { TableName } from './names.js';

/** What Databricks last measured of a table. It changes daily, so it is kept apart from the table. */
export interface TableMetrics {
  /** The size of its current version. Null if it was not measured. */
  bytes: number | null;
  /** The table that it is a clone of, deep or shallow, if that still exists. */
  cloneParent: TableName | null;
}

/** What a table's own log said when it was last asked. */
export interface DescribedSize {
  /** Null if it was refused, or did not say. */
  bytes: number | null;
  askedAt: number;
  /** When the table was made. A table that has since taken its name has another size. */
  createdAt: number | null;
}
