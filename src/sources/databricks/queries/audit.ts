import sql, { raw, type Sql } from 'sql-template-tag';
import { ANY_NAME } from '../../../model/consumers.js';
import { ACTIVITY_KEY } from './activity.js';
import { dayNumberOf, TIMES_OF_USE } from './consumers.js';
import { allOf, from, isAnyOf, OWN_MARK, type QueryContext, sortsAfter } from './fragments.js';
import { end, inWindow, type LineageRange, SEEN, startedAround } from './lineage.js';
import { isOwnScan } from './own-reads.js';

/** Sources differ on whether the second of these ends in an s. `getTable` is browsing, not a read. */
export const AUDITED_ACTIONS = [
  'generateTemporaryTableCredential',
  'deltaSharingQueryTable',
  'deltaSharingQueryTables',
  'deltaSharingQueryTableChanges',
];

export const AUDITED_SERVICE = 'unityCatalog';

/** The only keys of `request_params` that are read, and so the only ones that are ever copied. */
export const AUDITED_PARAMETERS = [
  'table_full_name',
  'operation',
  'share',
  'schema',
  'name',
  'recipient_name',
] as const;

/** Databricks' own upkeep takes credentials too. */
const UPKEEP = ['System-User', 'Table Summary Metrics Collection Principal'];

/**
 * The reads that lineage misses: by recipients of shares, and by engines that were given a table's
 * storage credentials. Databricks' own clusters take credentials too, so a user whom lineage shows on
 * the same table and day is left out.
 */
export function auditQuery(context: QueryContext, range: LineageRange): Sql {
  const parameter = (name: (typeof AUDITED_PARAMETERS)[number]): Sql =>
    raw(`get_json_object(request_params, '$.${name}')`);
  const identity = (name: string): Sql => raw(`get_json_object(user_identity, '$.${name}')`);

  return sql`
    WITH requests AS (
      SELECT ${SEEN}, lower(${parameter('table_full_name')}) AS full_name, ${parameter('operation')} AS operation,
        lower(${parameter('share')}) AS share, lower(${parameter('schema')}) AS alias_schema,
        lower(${parameter('name')}) AS alias_table, ${parameter('recipient_name')} AS recipient,
        coalesce(${identity('email')}, ${identity('subject_name')}) AS who
      FROM ${from(context, 'audit')} a
      WHERE ${inWindow(range)} AND service_name = ${AUDITED_SERVICE} AND ${isAnyOf('action_name', AUDITED_ACTIONS)}
        AND coalesce(get_json_object(response, '$.status_code'), '200') = '200'
    ),
    named AS (
      SELECT seen, operation, recipient, who, '' AS target_path,
        coalesce(full_name, s.catalog_name || '.' || s.schema_name || '.' || s.table_name,
          ${ANY_NAME} || '.' || alias_schema || '.' || alias_table) AS target_name
      FROM requests
      LEFT JOIN ${from(context, 'table_share_usage')} s
        ON lower(s.share_name) = share AND lower(s.shared_as_schema) = alias_schema
          AND lower(s.shared_as_table) = alias_table
      WHERE recipient IS NOT NULL OR NOT coalesce(${isAnyOf('who', UPKEEP)}, false)
    ),
    events AS (
      SELECT ${end('target')}, ${end('source')}, ${SEEN}, created_by
      FROM ${from(context, 'table_lineage')} l
      WHERE ${inWindow(range)}
    ),
    in_lineage AS (
      SELECT source_name AS touched, created_by, ${dayNumberOf('seen')} AS touched_on FROM events
      UNION
      SELECT target_name, created_by, ${dayNumberOf('seen')} FROM events
    ),
    describing AS (${minutesOfDescribing(context, range)}),
    by_consumer AS (
      SELECT target_name, target_path, recipient, operation, ${TIMES_OF_USE}
      FROM named
      LEFT JOIN in_lineage
        ON recipient IS NULL AND touched = target_name AND created_by = who AND touched_on = ${dayNumberOf('seen')}
      LEFT JOIN describing
        ON recipient IS NULL AND operation IS DISTINCT FROM 'READ_WRITE' AND describer = who AND described_in = ${minuteOf('seen')}
      WHERE ${allOf([raw('touched IS NULL AND describer IS NULL AND target_name IS NOT NULL'), sortsAfter(ACTIVITY_KEY, range.after)])}
        AND (recipient IS NOT NULL OR NOT ${isOwnScan(context, range.days, 'target_name')})
      GROUP BY target_name, target_path, recipient, operation, CASE WHEN recipient IS NULL THEN who END
    )
    SELECT target_name, target_path, to_json(collect_list(struct(recipient, operation, who, seen, days))) AS packed
    FROM by_consumer
    GROUP BY target_name, target_path
    ORDER BY target_name, target_path`;
}

/**
 * Asking for a table's size takes its credentials, and leaves no lineage. This gives the minute in
 * which lakemap asked, and the next. Unlike `isOwnScan`, it also finds what another store asked.
 */
function minutesOfDescribing(context: QueryContext, { days }: LineageRange): Sql {
  return sql`
      SELECT DISTINCT executed_by AS describer, ${minuteOf('unix_millis(start_time)')} + later AS described_in
      FROM ${from(context, 'query_history')} h
      CROSS JOIN (SELECT 0 AS later UNION ALL SELECT 1) minutes
      WHERE ${startedAround(days)} AND statement_text LIKE ${`${OWN_MARK} DESCRIBE DETAIL %`}`;
}

function minuteOf(millis: string): Sql {
  return raw(`CAST(floor(${millis} / 60000) AS BIGINT)`);
}
