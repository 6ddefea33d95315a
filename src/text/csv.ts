import { stringify } from 'csv-stringify/sync';
import type { Cell } from './grid.js';

/** Escapes any cell that a spreadsheet would run as a formula. */
export function toCsv(rows: Cell[][]): string {
  return stringify(rows, { escape_formulas: true, cast: { boolean: String } });
}
