import sql, { raw, type Sql } from 'sql-template-tag';
import type { Cursor, DayRange } from '../../../model/reads.js';
import { addDays, DAY_MS } from '../../../model/time.js';
import {
  allOf,
  from,
  midnight,
  NO_TEXT,
  OWN_MARK,
  type QueryContext,
  sortsAfter,
} from './fragments.js';
import { end, inWindow } from './lineage.js';

export interface UsageRange {
  days: DayRange;
  /** Statements after this instant belong to the next run. */
  end: number;
  onlySelects: boolean;
  /** Only statements with lineage in one of these. */
  catalogs?: string[];
  after?: Cursor;
}

export const USAGE_KEY = ['shape'];

/**
 * Matches a number, or a string of one word or a timestamp. Longer strings are not matched, because
 * the text between two strings would look like one too.
 */
const SHORT_LITERAL = String.raw` ?([0-9][0-9.]*\b|'[\w:.@-]+( [0-9:.]+)?')`;

/** Counts days since 1970, so that the session's time zone cannot shift them. */
export function usageDaysQuery(context: QueryContext, range: UsageRange): Sql {
  return sql`
    SELECT DISTINCT CAST(floor(unix_millis(start_time) / ${raw(String(DAY_MS))}) AS INT) AS epoch_day
    FROM ${from(context, 'query_history')} h
    WHERE ${isCounted(range)}
    ORDER BY epoch_day`;
}

/** Groups statements that differ only in the literals of their comparisons, with who ran them. */
export function usageQuery(context: QueryContext, range: UsageRange): Sql {
  const shape = ['=', '<', '>'].reduce(
    (text, operator) =>
      sql`regexp_replace(${text}, ${operator + SHORT_LITERAL}, ${`${operator} ?`})`,
    raw(`coalesce(sql_text, '')`),
  );

  // A statement's lineage can be dated the day after it started.
  const lineageDays = { first: range.days.first, last: addDays(range.days.last, 1) };

  return sql`
    WITH statements AS (
      SELECT statement_id, executed_by AS who, upper(statement_type) AS type, unix_millis(start_time) AS started,
        CASE WHEN NOT regexp_like(statement_text, ${NO_TEXT}) THEN statement_text END AS sql_text
      FROM ${from(context, 'query_history')} h
      WHERE ${isCounted(range)}
    ),
    events AS (
      SELECT ${end('target')}, ${end('source')}, statement_id AS ran_as
      FROM ${from(context, 'table_lineage')} l
      WHERE ${inWindow({ days: lineageDays, end: range.end })} AND statement_id IS NOT NULL
    ),
    touches AS (
      SELECT ran_as, ${tableList('source')} AS reads, ${tableList('target')} AS writes
      FROM events
      GROUP BY ran_as
      HAVING ${touchesAny(range.catalogs)}
    ),
    by_user AS (
      SELECT shape, who, max(sql_text) AS sql_text, max(type) AS type, max(reads) AS reads, max(writes) AS writes,
        count(DISTINCT statement_id) AS runs, max(started) AS last_run
      FROM (
        SELECT statement_id, who, type, started, sql_text, reads, writes,
          md5(concat_ws(' ', type, reads, writes, ${shape})) AS shape
        FROM statements
        ${raw(range.catalogs ? 'JOIN' : 'LEFT JOIN')} touches ON ran_as = statement_id
      ) shaped
      WHERE ${allOf([sortsAfter(USAGE_KEY, range.after)])}
      GROUP BY shape, who
    )
    SELECT shape, max(sql_text) AS sql_text, max(type) AS type, max(reads) AS reads, max(writes) AS writes,
      to_json(collect_list(struct(who, runs, last_run))) AS packed
    FROM by_user
    GROUP BY shape
    ORDER BY shape`;
}

/** A copy of the history may lack the status and the type. */
function isCounted({ days, end, onlySelects }: UsageRange): Sql {
  return allOf([
    sql`start_time >= ${midnight(days.first)} AND start_time < ${midnight(addDays(days.last, 1))}`,
    sql`unix_millis(start_time) <= CAST(${String(end)} AS BIGINT)`,
    raw(`coalesce(upper(execution_status), 'FINISHED') = 'FINISHED'`),
    sql`coalesce(statement_text, '') NOT LIKE ${`${OWN_MARK}%`}`,
    onlySelects ? raw(`coalesce(upper(statement_type), 'SELECT') = 'SELECT'`) : undefined,
  ]);
}

function tableList(side: 'source' | 'target'): Sql {
  return raw(`to_json(array_sort(collect_set(coalesce(${side}_parts, nullif(${side}_name, '')))))`);
}

function touchesAny(catalogs: string[] | undefined): Sql {
  if (catalogs === undefined) return raw('1 = 1');
  if (catalogs.length === 0) return raw('1 = 0');

  // One parameter holds them all, since Databricks takes only 256. No name can hold a slash.
  const isIn = (side: string): Sql =>
    sql`array_contains(split(${catalogs.join('/')}, '/'), split_part(${raw(side)}_name, '.', 1))`;

  return sql`bool_or(${isIn('source')} OR ${isIn('target')})`;
}
