import type { TableName } from './names.js';

export interface RowComparisonRequest {
  copy: TableName;
  keeper: TableName;
  /** The copy's columns (`target`) that have another name in the keeper (`source`), in lower case. */
  renames: { source: string; target: string }[];
  /** Called before any table is scanned, and again with the same `id` once the scan is known to be over. */
  recordScan(scan: OwnScan): Promise<void>;
}

export interface RowCounts {
  rows: number;
  keeperRows: number;
  /** How many of the copy's rows have one of the keeper's to themselves. */
  sharedRows: number;
  comparedColumns: number;
  keeperColumns: number;
  /** For each of the copy's columns that was left out, a clause that names it and says why. */
  leftOut: string[];
}

/** `problem` says why two tables could not be compared. It is no reason to give up on others. */
export type RowComparison = RowCounts | { problem: string };

/** A time in which lakemap itself read some tables. The source's logs show that as a use. */
export interface OwnScan {
  id: string;
  principal: string;
  /** As the source's logs name them. */
  tables: string[];
  from: number;
  to: number;
}

/** What a verification's workflow returns. */
export interface VerifyResult {
  /** It is `skipped` if another verification is running. */
  status: 'complete' | 'skipped';
  /** How many pairs had each result. */
  counts: Record<'identical' | 'contained' | 'overlapping' | 'different' | 'unknown', number>;
  /** How many more entries of the plan the budget left for another time. */
  over_budget: number;
  warnings: { code: string; message: string }[];
}

export const NO_RESULTS: VerifyResult['counts'] = {
  identical: 0,
  contained: 0,
  overlapping: 0,
  different: 0,
  unknown: 0,
};

export const ALREADY_VERIFYING = 'Another verification is running.';
