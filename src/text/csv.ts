import { stringify } from 'csv-stringify/sync';
import type { Cell } from './grid.js';

/** A cell that a spreadsheet would run as a formula is marked as text. */
export function toCsv(rows: Cell[][]): string {
  return stringify(rows, { escape_formulas: true, cast: { boolean: String } });
}
