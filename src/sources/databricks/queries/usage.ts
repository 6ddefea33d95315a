import sql, { raw, type Sql } from 'sql-template-tag';
import type { Cursor, DayRange } from '../../../model/reads.js';
import { addDays } from '../../../model/time.js';
import { CONSUMER_OF_EVENT, dayNumberOf, withoutRunIds } from './consumers.js';
import {
  allOf,
  from,
  list,
  midnight,
  NO_TEXT,
  OWN_MARK,
  type QueryContext,
  sortsAfter,
} from './fragments.js';
import { end, inWindow, SEEN } from './lineage.js';
import { isOwnLineageEvent } from './own-reads.js';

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

/** Matches a statement that makes a temporary view or table. */
const MAKES_TEMPORARY = String.raw`(?i)\bcreate\s+(or\s+replace\s+)?(global\s+)?temp(orary)?\s+(view|table)\b`;

export function usageDaysQuery(context: QueryContext, range: UsageRange): Sql {
  return sql`
    SELECT DISTINCT ${dayNumberOf('unix_millis(start_time)')} AS epoch_day
    FROM ${from(context, 'query_history')} h
    WHERE ${isCounted(range)}
    ORDER BY epoch_day`;
}

/**
 * Groups statements that differ only in the literals of their comparisons, with who ran them. In a
 * session that makes temporary views, one text can mean many things, so each statement stays alone.
 */
export function usageQuery(context: QueryContext, range: UsageRange): Sql {
  const shape = ['=', '<', '>'].reduce(
    (text, operator) =>
      sql`regexp_replace(${text}, ${operator + SHORT_LITERAL}, ${`${operator} ?`})`,
    raw(`coalesce(sql_text, '')`),
  );

  const runner = raw('entity_type, entity_id, workspace_id, entities, who');
  const alikeInShape = list(
    ['sql_text', 'type', 'reads', 'writes', 'session', 'makes_temporary'].map(
      (column) => `max(${column}) AS ${column}`,
    ),
  );

  // A statement's lineage can be dated the day after it started.
  const lineageDays = { first: range.days.first, last: addDays(range.days.last, 1) };

  return sql`
    WITH statements AS (
      SELECT statement_id, executed_by AS who, upper(statement_type) AS type, unix_millis(start_time) AS started,
        CASE WHEN NOT regexp_like(statement_text, ${NO_TEXT}) THEN statement_text END AS sql_text,
        session_id, workspace_id AS ran_in, ${withoutRunIds('query_source')} AS sent_by,
        CASE WHEN regexp_like(statement_text, ${MAKES_TEMPORARY}) THEN 1 ELSE 0 END AS makes_temporary
      FROM ${from(context, 'query_history')} h
      WHERE ${isCounted(range)}
    ),
    sessions AS (
      SELECT DISTINCT session_id AS session FROM statements WHERE makes_temporary = 1
    ),
    events AS (
      SELECT ${end('target')}, ${end('source')}, ${SEEN}, ${CONSUMER_OF_EVENT}, statement_id AS ran_as
      FROM ${from(context, 'table_lineage')} l
      WHERE ${inWindow({ days: lineageDays, end: range.end })} AND statement_id IS NOT NULL
    ),
    touches AS (
      SELECT ran_as, ${tableList('source')} AS reads, ${tableList('target')} AS writes,
        max(entity_type) AS entity_type, max(entity_id) AS entity_id, max(workspace_id) AS recorded_in,
        max(entities) AS recorded_entities
      FROM events
      WHERE NOT ${isOwnLineageEvent(context, range.days)}
      GROUP BY ran_as
      HAVING ${touchesAny(range.catalogs)}
    ),
    by_user AS (
      SELECT shape, ${runner}, ${alikeInShape}, count(DISTINCT statement_id) AS runs, max(started) AS last_run
      FROM (
        SELECT statement_id, who, type, started, sql_text, reads, writes, session, makes_temporary,
          entity_type, entity_id, coalesce(recorded_in, ran_in) AS workspace_id,
          CASE WHEN ran_as IS NULL THEN sent_by ELSE recorded_entities END AS entities,
          md5(concat_ws(' ', type, reads, writes, ${shape}, session || statement_id)) AS shape
        FROM statements
        LEFT JOIN sessions ON session = session_id
        ${raw(range.catalogs ? 'JOIN' : 'LEFT JOIN')} touches ON ran_as = statement_id
      ) shaped
      WHERE ${allOf([sortsAfter(USAGE_KEY, range.after)])}
      GROUP BY shape, ${runner}
    )
    SELECT shape, ${alikeInShape}, to_json(collect_list(struct(${runner}, runs, last_run))) AS packed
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
