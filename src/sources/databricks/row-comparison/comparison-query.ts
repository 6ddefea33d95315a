import { formatDataType, type StructField } from '../../../model/data-types.js';
import { quoteTable, type TableName } from '../../../model/names.js';
import type { RowComparisonRequest } from '../../../model/row-comparison.js';
import { truncate } from '../../../text/phrases.js';
import { type CopyAndKeeper, hashArguments, hashOfAll, member, named } from './value-hashes.js';

export interface TableToCompare {
  name: TableName;
  columns: StructField[];
}

export interface ComparisonQuery {
  /** Undefined if no column can be compared. */
  text: string | undefined;
  leftOut: string[];
}

const ALIAS = 'scanned';
const LONGEST_TYPE = 60;

/**
 * Scans each table once, and gives one row of three counts. Rows are grouped by their hash, which
 * counts repeats exactly, whereas sketches fail where the two sizes differ widely.
 */
export function comparisonQuery(
  [copy, keeper]: CopyAndKeeper<TableToCompare>,
  renames: RowComparisonRequest['renames'],
): ComparisonQuery {
  const compared: CopyAndKeeper<string>[] = [];
  const leftOut: string[] = [];

  for (const column of copy.columns) {
    const match = counterpartOf(column, keeper.columns, renames);
    const parts = match && hashArguments([member(ALIAS, column), member(ALIAS, match)]);

    if (parts) compared.push(parts);
    else if (!match) leftOut.push(`${column.name} is not in its keeper`);
    else
      leftOut.push(`${column.name} is ${typeOf(column)} here and ${typeOf(match)} in its keeper`);
  }

  const hash = hashOfAll(compared);
  const total = (value: string): string => `CAST(coalesce(sum(${value}), 0) AS STRING)`;

  const text =
    hash &&
    `SELECT ${total('in_copy')} AS copy_rows, ${total('in_keeper')} AS keeper_rows,
      ${total('least(in_copy, in_keeper)')} AS shared_rows
    FROM (
      SELECT sum(is_copy) AS in_copy, sum(1 - is_copy) AS in_keeper
      FROM (
        SELECT ${hash[0]} AS row_hash, 1 AS is_copy FROM ${quoteTable(copy.name)} ${ALIAS}
        UNION ALL
        SELECT ${hash[1]}, 0 FROM ${quoteTable(keeper.name)} ${ALIAS}
      ) hashes
      GROUP BY row_hash
    ) repeats`;

  return { text, leftOut };
}

function counterpartOf(
  { name }: StructField,
  columns: StructField[],
  renames: RowComparisonRequest['renames'],
): StructField | undefined {
  const sources = renames.flatMap(({ source, target }) =>
    target === name.toLowerCase() ? source : [],
  );

  return [...sources, name].map((each) => named(columns, each)).find(Boolean);
}

function typeOf({ type }: StructField): string {
  return truncate(formatDataType(type), LONGEST_TYPE);
}
