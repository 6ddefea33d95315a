import sql, { raw, type Sql } from 'sql-template-tag';
import { ONE_WRITE_MS } from '../../../model/origins.js';
import { CONSUMER_OF_EVENT } from './consumers.js';
import { allOf, from, NO_TEXT, type QueryContext, sortsAfter } from './fragments.js';
import {
  DIRECT,
  end,
  hasTargetIn,
  inWindow,
  type LineageRange,
  SEEN,
  startedAround,
} from './lineage.js';

export const FIRST_WRITE_KEY = ['target_name', 'reason'];

/**
 * Up to two writes of each table that may have made it: its first, and its newest CREATE, since a
 * table can be dropped and made again. Joining `information_schema` for the time of its creation
 * would take a scan of the lineage for each catalog.
 */
export function firstWritesQuery(context: QueryContext, range: LineageRange): Sql {
  const isWanted = allOf([raw(`target_name <> ''`), ...hasTargetIn(range)]);
  const isThatWrite = sql`written = target_name AND seen BETWEEN began AND began + ${raw(String(ONE_WRITE_MS))}`;

  return sql`
    WITH statements AS (
      SELECT statement_id AS ran_as, upper(statement_type) AS type,
        CASE WHEN NOT regexp_like(statement_text, ${NO_TEXT}) THEN statement_text END AS sql_text
      FROM ${from(context, 'query_history')} h
      WHERE ${startedAround(range.days)}
    ),
    writes AS (
      SELECT ${end('target')}, ${end('source')}, ${SEEN}, ${CONSUMER_OF_EVENT}, statement_id
      FROM ${from(context, 'table_lineage')} l
      WHERE ${inWindow(range)} AND ${DIRECT}
    ),
    candidates AS (
      SELECT target_name AS written, 'first' AS reason, min(seen) AS began, max(seen) AS ended
      FROM writes
      WHERE ${isWanted}
      GROUP BY target_name
      UNION ALL
      SELECT target_name, 'newest create', max(began), max(began)
      FROM (
        SELECT target_name, min(seen) AS began
        FROM writes JOIN statements ON ran_as = statement_id
        WHERE ${isWanted} AND type = 'CREATE'
        GROUP BY target_name, statement_id
      ) creates
      GROUP BY target_name
    ),
    mappings AS (
      SELECT written AS mapped, reason AS mapped_for, count(*) AS pairs,
        least(count(DISTINCT taken), count(DISTINCT filled)) AS ends,
        to_json(collect_set(CASE WHEN taken <> filled THEN struct(taken, filled) END)) AS renamed
      FROM (
        SELECT DISTINCT written, reason, lower(source_column_name) AS taken, lower(target_column_name) AS filled
        FROM (
          SELECT ${end('target')}, ${SEEN}, source_column_name, target_column_name
          FROM ${from(context, 'column_lineage')} l
          WHERE ${inWindow(range)} AND ${DIRECT} AND source_column_name <> '' AND target_column_name <> ''
        ) column_writes
        JOIN candidates ON ${isThatWrite}
      ) column_pairs
      GROUP BY written, reason
    )
    SELECT target_name, reason, max(target_parts) AS target_parts, max(began) AS began,
      max(ended) AS ended, max(pairs) AS pairs, max(ends) AS ends,
      max(renamed) AS renamed,
      max(sql_text) FILTER (WHERE seen = began) AS sql_text,
      to_json(max(struct(entity_type, entity_id, workspace_id, entities, who)) FILTER (WHERE seen = began)) AS writer,
      to_json(collect_set(struct(source_name, source_path, source_parts))) AS packed
    FROM writes
    JOIN candidates ON ${isThatWrite}
    LEFT JOIN statements ON ran_as = statement_id
    LEFT JOIN mappings ON mapped = written AND mapped_for = reason
    WHERE ${allOf([sortsAfter(FIRST_WRITE_KEY, range.after)])}
    GROUP BY target_name, reason
    ORDER BY target_name, reason`;
}
