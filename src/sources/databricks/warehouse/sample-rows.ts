import { raw } from 'sql-template-tag';
import { collect } from '../../../model/collections.js';
import { LakemapError } from '../../../model/errors.js';
import { backtick, hasSparkVariable, quoteTable, type TableName } from '../../../model/names.js';
import type { WarehouseConnection } from './connection.js';

const ROWS = 10;
const LONGEST_VALUE = 500;

/** A table's first rows. Each value is cast to text, since the driver would round a long number. */
export async function readSampleRows(
  connection: WarehouseConnection,
  table: TableName,
  columns: string[],
): Promise<(string | null)[][]> {
  const values = columns.map(
    (column, index) =>
      `substr(CAST(${backtick(column)} AS STRING), 1, ${LONGEST_VALUE}) AS c${index}`,
  );
  const text = `SELECT ${values.join(', ')} FROM ${quoteTable(table)} LIMIT ${ROWS}`;

  if (hasSparkVariable(text)) {
    throw new LakemapError(
      'invalid',
      'A name in this table cannot be quoted safely. Query it in the SQL editor.',
    );
  }

  const rows = (await collect(connection.query(raw(text)))).flat();

  return rows.map((row) => columns.map((_, index) => row[`c${index}`]?.toString() ?? null));
}
