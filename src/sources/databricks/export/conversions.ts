import type { ColumnType } from '../relations.js';
import { literal } from './duckdb.js';

/** Starts the message of an error that one of these conversions raises. */
export const BAD_VALUE = 'bad value: ';

const EXAMPLES: Partial<Record<ColumnType, string>> = {
  int: 'a whole number',
  boolean: 'true or false',
  timestamp: 'a time such as 2026-01-31T09:30:00Z',
  date: 'a date such as 2026-01-31',
};

/**
 * SQL that turns a cell's text into its column's type. A value that does not convert raises an
 * error: as NULL it would pass for "not given".
 */
export function convert(
  text: string,
  column: string,
  type: ColumnType,
  options: { nullWord: boolean },
): string {
  // A SQL editor's download writes NULL as the word.
  const given = options.nullWord
    ? `CASE WHEN ${text} NOT IN ('null', 'NULL') THEN ${text} END`
    : text;
  if (type === 'text') return `nullif(${given}, '')`;

  const trimmed = `nullif(trim(${given}), '')`;
  if (type === 'string') return trimmed;
  if (type === 'name') return `lower(${trimmed})`;

  const complaint = `${literal(`${BAD_VALUE}the column ${column} holds "`)} || left(${trimmed}, 60) || ${literal(
    `", which is not ${EXAMPLES[type]}.`,
  )}`;

  return `CASE WHEN ${trimmed} IS NOT NULL THEN coalesce(${parse(trimmed, type)}, error(${complaint})) END`;
}

function parse(text: string, type: 'int' | 'boolean' | 'timestamp' | 'date'): string {
  switch (type) {
    case 'int':
      return `TRY_CAST(${text} AS INT)`;
    case 'boolean':
      return `TRY_CAST(${text} AS BOOLEAN)`;
    case 'timestamp':
      return parseTime(text);
    case 'date':
      return `CAST(${parseTime(text)} AS DATE)`;
  }
}

/** Year first, or epoch seconds or milliseconds. 01/02/2026 could be either month, and is refused. */
function parseTime(text: string): string {
  return `CASE
    WHEN regexp_matches(${text}, '^\\d{4}[-/]') THEN CAST(TRY_CAST(${text} AS TIMESTAMPTZ) AS TIMESTAMP)
    WHEN regexp_matches(${text}, '^\\d{12,13}$') THEN epoch_ms(TRY_CAST(${text} AS BIGINT))
    WHEN regexp_matches(${text}, '^\\d{9,10}$') THEN epoch_ms(TRY_CAST(${text} AS BIGINT) * 1000)
  END`;
}
