import { literal } from '../../../duckdb/quoting.js';
import type { ColumnType } from '../../databricks/relations.js';

/** Which comes first in a date such as 03/04/2026. */
export type DateOrder = 'day' | 'month' | 'unknown';

const ISO_TIME = String.raw`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)?)?$`;

/** Its groups are the two numbers of which either could be the month. */
export const YEAR_LAST = String.raw`^(\d\d?)[/-](\d\d?)(?:[/-]\d{4}|/\d\d)\b`;

/** Abbreviations are left out: IST and CST each name three zones. */
const ZONE = String.raw`[+-]\d\d(?::?\d\d)?|(?:UTC|GMT)[+-][\d:]+|[A-Z]+/[A-Z_/-]+`;
const CLOCK = String.raw`(\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?)\s?([AP]M)?\s?(${ZONE})?\s?(?:Z|UTC|GMT)?`;
const DAY_AND_CLOCK = String.raw`^([^:]+?)(?:(?:T|,?\s+)${CLOCK})?$`;

export function isTime(type: ColumnType | undefined): boolean {
  return type === 'timestamp' || type === 'date';
}

/**
 * SQL for the UTC time that a cell's text spells, or NULL. A time with no zone is in UTC. With no
 * `order` it reads only ISO 8601, which nearly all files use and which DuckDB plans much faster.
 */
export function parseTime(text: string, order: DateOrder | undefined): string {
  const whenIso = `WHEN ${matches(text, ISO_TIME)} THEN CAST(TRY_CAST(${text} AS TIMESTAMPTZ) AS TIMESTAMP)`;
  if (order === undefined) return `CASE ${whenIso} END`;

  const number = `TRY_CAST(replace(${text}, ',', '.') AS DOUBLE)`;
  const parts = `regexp_extract(upper(regexp_replace(${text}, '\\pZ+', ' ')), ${literal(DAY_AND_CLOCK)},
    ['day', 'hour', 'minutes', 'half', 'zone'])`;

  return `CASE
    ${whenIso}
    WHEN ${matches(text, String.raw`^\d{12,13}(\.0)?$`)} THEN epoch_ms(CAST(${number} AS BIGINT))
    WHEN ${matches(text, String.raw`^\d{9,10}(\.\d+)?$`)} THEN epoch_ms(CAST(${number} * 1000 AS BIGINT))
    WHEN ${matches(text, String.raw`^[45]\d{4}([.,]\d+)?$`)} THEN ${fromExcelSerial(number)}
    ELSE list_transform([${parts}], lambda part: ${parseSlashedName(order)})[1]
  END`;
}

function fromExcelSerial(days: string): string {
  return `TIMESTAMP '1899-12-30' + to_seconds(round(${days} * 86400))`;
}

function parseSlashedName(order: DateOrder): string {
  const hour = 'TRY_CAST(part.hour AS INT)';

  const clock = `CASE
      WHEN part.hour = '' THEN 0 WHEN part.half = '' THEN ${hour}
      WHEN ${hour} <= 12 THEN ${hour} % 12 + if(part.half = 'PM', 12, 0)
    END
    || replace(part.minutes, ',', '.') || repeat(':00', 2 - len(regexp_extract_all(part.minutes, ':')))
    || if(${matches('part.zone', '^[A-Z]')}, ' ', '') || part.zone`;

  return `CAST(TRY_CAST(
    CAST(${parseDay('part.day', order)} AS DATE) || ' ' || ${clock} AS TIMESTAMPTZ) AS TIMESTAMP)`;
}

function parseDay(day: string, order: DateOrder): string {
  const read = (...formats: string[]): string =>
    `try_strptime(regexp_replace(${day}, '[-/., ]+', ' '), [${formats.map(literal).join(', ')}])`;

  const dayFirst = read('%d %m %y', '%d %m %Y');
  const monthFirst = read('%m %d %y', '%m %d %Y');
  const eitherWay = `CASE WHEN ${dayFirst} = ${monthFirst} THEN ${dayFirst} END`;

  return `CASE
    WHEN ${matches(day, String.raw`^\d{4}\D`)} THEN ${read('%Y %m %d')}
    WHEN ${matches(day, String.raw`^\d\d?\.\d\d?\.(\d\d|\d{4})$`)} THEN ${dayFirst}
    WHEN ${matches(day, YEAR_LAST)} THEN ${{ day: dayFirst, month: monthFirst, unknown: eitherWay }[order]}
    WHEN ${matches(day, String.raw`[A-Z].*\d{4}$`)} THEN ${read('%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y')}
    ELSE ${read('%d %b %y')}
  END`;
}

/** SQL for the order that a date proves by having a number above 12, or else NULL. */
export function provenOrder(text: string): string {
  const exceedsMonths = (group: number): string =>
    `TRY_CAST(regexp_extract(${text}, ${literal(YEAR_LAST)}, ${group}) AS INT) > 12`;

  return `CASE WHEN ${exceedsMonths(1)} THEN 'day' WHEN ${exceedsMonths(2)} THEN 'month' END`;
}

function matches(text: string, pattern: string): string {
  return `regexp_matches(${text}, ${literal(pattern)})`;
}
