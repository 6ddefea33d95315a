import { literal } from '../../../duckdb/quoting.js';
import { messageOf } from '../../../model/errors.js';
import type { ColumnType } from '../../databricks/relations.js';
import { type DateOrder, parseTime } from './times.js';

/** A cell that did not convert. `text` is cut to `QUOTED_LENGTH`. */
export interface BadValue {
  column: string;
  text: string;
}

const QUOTED_LENGTH = 60;
const BAD_VALUE = /bad value in (\w+): <(.*)>/s;

/** Excel writes these two words in its user's language. */
const TRUE_WORDS = `'wahr', 'vrai', 'verdadero', 'verdadeiro', 'vero', 'waar'`;
const FALSE_WORDS = `'falsch', 'faux', 'falso', 'onwaar'`;

/** Latin, Greek and Cyrillic. `\pL` would take 5 ms to compile, for each column of each file. */
const LETTERS = 'A-Za-zÀ-ÖØ-öø-ԯḀ-ῼ';

/** SQL for a cell's text, or NULL if it holds none. A SQL editor's download writes NULL as the word. */
export function cellText(cell: string, type: ColumnType, hasNullWord: boolean): string {
  const text = type === 'text' ? cell : `trim(${cell})`;

  return hasNullWord
    ? `CASE WHEN ${text} NOT IN ('', 'null', 'NULL') THEN ${text} END`
    : `nullif(${text}, '')`;
}

/**
 * SQL that turns a column of text into its type. A value that does not convert raises an
 * error, because as NULL it would pass for an empty cell.
 */
export function convert(column: string, type: ColumnType, order?: DateOrder): string {
  if (type === 'text' || type === 'json') return column;
  if (type === 'string') return column === 'workspace_id' ? unlessRounded(column) : column;
  if (type === 'name') return lowerCase(column);

  const complaint = `${literal(`bad value in ${column}: <`)} || left(${column}, ${QUOTED_LENGTH}) || '>'`;

  return `CASE WHEN ${column} IS NOT NULL THEN coalesce(${parse(column, type, order)}, error(${complaint})) END`;
}

export function badValueIn(error: unknown): BadValue | undefined {
  const [, column, text = ''] = BAD_VALUE.exec(messageOf(error)) ?? [];

  return column === undefined ? undefined : { column, text };
}

export function isSameValue({ text }: BadValue, cell: string): boolean {
  return (
    [...cell.trim().slice(0, 2 * QUOTED_LENGTH)].slice(0, QUOTED_LENGTH).join('').trim() ===
    text.trim()
  );
}

function parse(
  text: string,
  type: Exclude<ColumnType, 'text' | 'json' | 'string' | 'name'>,
  order: DateOrder | undefined,
): string {
  switch (type) {
    case 'int':
      return `CASE WHEN ${isWhole(text)} THEN TRY_CAST(${text} AS INT) END`;
    case 'bigint':
      // A spreadsheet saves a large size as 1.23457E+11, which is near enough.
      return `TRY_CAST(CASE WHEN ${isRounded(text)} THEN replace(${text}, ',', '.')
        WHEN ${isGrouped(text)} THEN array_to_string(regexp_extract_all(${text}, '\\d+'), '')
        WHEN ${isWhole(text)} THEN ${text} END AS BIGINT)`;
    case 'double':
      // A spreadsheet may write a decimal comma. The cast alone would also take NaN and infinity.
      return `CASE WHEN regexp_matches(${text}, '^[-+]?\\d*[.,]?\\d+([Ee][-+]?\\d+)?$')
        THEN TRY_CAST(replace(${text}, ',', '.') AS DOUBLE) END`;
    case 'boolean':
      return `coalesce(TRY_CAST(${text} AS BOOLEAN),
        CASE WHEN lower(${text}) IN (${TRUE_WORDS}) THEN true WHEN lower(${text}) IN (${FALSE_WORDS}) THEN false END)`;
    case 'flag':
      return `CASE WHEN ${text} IN ('YES', 'NO') THEN ${text}
        ELSE ['NO', 'YES'][1 + CAST(${parse(text, 'boolean', order)} AS INT)] END`;
    case 'timestamp':
      return parseTime(text, order);
    case 'date':
      return `CAST(${parseTime(text, order)} AS DATE)`;
  }
}

/** Names are looked up by JavaScript's lower case, from which DuckDB's differs on İ and a final Σ. */
function lowerCase(text: string): string {
  return `lower(CASE WHEN strlen(${text}) = length(${text}) THEN ${text}
    ELSE regexp_replace(replace(${text}, 'İ', 'i\u0307'), '([${LETTERS}])Σ([^${LETTERS}]|$)', '\\1ς\\2') END)`;
}

/** A spreadsheet saves a long id as 1.23457E+15, which matches no workspace. NULL matches any. */
function unlessRounded(text: string): string {
  return `CASE WHEN NOT ${isRounded(text)} THEN regexp_replace(${text}, '\\.0$', '') END`;
}

function isRounded(text: string): string {
  return `regexp_matches(${text}, '^\\d([.,]\\d+)?[Ee]\\+\\d+$')`;
}

/** A single comma or point could also mark decimals, so 1,000 does not count and 1,000,000 does. */
function isGrouped(text: string): string {
  return `regexp_matches(${text}, '^\\d{1,3}((,\\d{3}){2,}|(\\.\\d{3}){2,}|([ \u00a0\u202f]\\d{3})+)$')`;
}

/** A cast would round 1.5, and take 1.000 for 1. */
function isWhole(text: string): string {
  return `(NOT contains(${text}, '.') OR regexp_matches(${text}, '\\.00?$'))`;
}
