import sql, { raw, type Sql } from 'sql-template-tag';
import { CONSUMER, CONSUMER_OF_EVENT, dayNumberOf, TIMES_OF_USE } from './consumers.js';
import { allOf, from, list, type QueryContext, sortsAfter } from './fragments.js';
import { end, hasTargetIn, inWindow, type LineageRange, SEEN } from './lineage.js';
import { isOwnLineageEvent, markedStatements } from './own-reads.js';

export const ACTIVITY_KEY = ['target_name', 'target_path'];

const TABLE = list(ACTIVITY_KEY);

/** For each table, who read and wrote it, on which days, and which of its columns. */
export function activityQuery(context: QueryContext, range: LineageRange): Sql {
  return sql`
    WITH by_consumer AS (
      SELECT ${TABLE}, max(target_parts) AS target_parts, role, ${CONSUMER}, ${TIMES_OF_USE}
      FROM (${touches(context, 'table_lineage', range)}) table_touches
      GROUP BY ${TABLE}, role, ${CONSUMER}
    ),
    uses AS (
      SELECT ${TABLE}, max(target_parts) AS target_parts,
        to_json(collect_list(struct(role, entity_type, entity_id, workspace_id, entities, who, seen, days))) AS packed
      FROM by_consumer
      GROUP BY ${TABLE}
    ),
    by_column AS (
      SELECT ${TABLE}, role, ${CONSUMER}, lower(column_name) AS name, ${dayNumberOf('max(seen)')} AS last_day
      FROM (${touches(context, 'column_lineage', range)}) column_touches
      WHERE column_name IS NOT NULL
      GROUP BY ${TABLE}, role, ${CONSUMER}, lower(column_name)
    ),
    by_day AS (
      SELECT ${TABLE}, role, ${CONSUMER}, max(person) AS who, last_day, collect_list(name) AS names
      FROM by_column
      GROUP BY ${TABLE}, role, ${CONSUMER}, last_day
    ),
    used_columns AS (
      SELECT ${TABLE},
        to_json(collect_list(struct(role, entity_type, entity_id, workspace_id, entities, who, last_day, names))) AS packed_columns
      FROM by_day
      GROUP BY ${TABLE}
    )
    SELECT ${TABLE}, target_parts, packed, packed_columns
    FROM uses
    LEFT JOIN used_columns USING (${TABLE})
    ORDER BY ${TABLE}`;
}

/**
 * A row for each end of each event, with that end as its target. MERGE and UPDATE list their target
 * as a source too, which is no sign that anyone uses it.
 */
function touches(
  context: QueryContext,
  relation: 'table_lineage' | 'column_lineage',
  range: LineageRange,
): Sql {
  const column = (side: string): Sql =>
    raw(relation === 'column_lineage' ? `${side}_column_name` : 'CAST(NULL AS STRING)');

  // Column lineage only adds columns to the uses that table lineage shows.
  const [withMarks, isMarked] =
    relation === 'table_lineage'
      ? [
          sql`LEFT JOIN (${markedStatements(context, range.days)}) marked ON own_id = statement_id`,
          raw('own_id IS NOT NULL'),
        ]
      : [raw(''), raw('false')];

  return sql`
      WITH events AS (
        SELECT ${end('target')}, ${end('source')}, ${SEEN}, ${CONSUMER_OF_EVENT}, direct_access,
          ${column('source')} AS source_column, ${column('target')} AS target_column, ${isMarked} AS is_marked
        FROM ${from(context, relation)} l ${withMarks}
        WHERE ${inWindow(range)}
      )
      SELECT * FROM (
        SELECT ${TABLE}, target_parts, 'write' AS role, target_column AS column_name, ${CONSUMER}, who, seen
        FROM events
        UNION ALL
        SELECT source_name, source_path, source_parts,
          CASE WHEN direct_access IS FALSE THEN 'indirect' WHEN target_name || target_path = '' THEN 'read' ELSE 'feed' END,
          source_column, ${CONSUMER}, who, seen
        FROM events
        WHERE (source_name <> target_name OR source_path <> target_path)
          AND NOT is_marked AND NOT ${isOwnLineageEvent(context, range.days)}
      ) ends
      WHERE ${allOf([raw(`target_name || target_path <> ''`), ...hasTargetIn(range), sortsAfter(ACTIVITY_KEY, range.after)])}`;
}
