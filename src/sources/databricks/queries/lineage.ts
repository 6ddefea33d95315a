import sql, { raw, type Sql } from 'sql-template-tag';
import type { Cursor, KeyRange } from '../../../model/reads.js';
import { addDays, type Day } from '../../../model/time.js';
import { CONSUMER, CONSUMER_OF_EVENT, TIMES_OF_USE } from './consumers.js';
import {
  allOf,
  from,
  list,
  midnight,
  NO_TEXT,
  type QueryContext,
  sortsAfter,
} from './fragments.js';

export interface LineageRange {
  days: { first: Day; last: Day };
  /** Events after this instant belong to the next run. */
  end: number;
  targets?: KeyRange | undefined;
  after: Cursor | undefined;
}

/**
 * Each end has a name or a path. The other is empty and never NULL, which no join or cursor
 * matches.
 */
export const EDGE_KEY = ['target_name', 'target_path', 'source_name', 'source_path'];

const REDACTED = String.raw`(?i)^\s*<redacted>\s*$`;

const EDGE = list(EDGE_KEY);
export const SEEN = raw('unix_millis(coalesce(event_time, CAST(event_date AS TIMESTAMP))) AS seen');

/** Rows with `direct_access = false` name the tables behind a view, which are no direct parents. */
export const DIRECT = raw('direct_access IS NOT FALSE');

/**
 * Gives each edge with its writers, its column mappings and its newest statement that has text. The
 * join is full because column lineage may name an end by path where table lineage names it by table.
 */
export function edgesQuery(context: QueryContext, range: LineageRange): Sql {
  const isWanted = allOf([
    raw(`source_name || source_path <> '' AND target_name || target_path <> ''`),
    ...hasTargetIn(range),
    sortsAfter(EDGE_KEY, range.after),
  ]);

  return sql`
    WITH events AS (
      SELECT ${end('target')}, ${end('source')}, ${SEEN},
        source_type, target_type, ${CONSUMER_OF_EVENT}, statement_id
      FROM ${from(context, 'table_lineage')} l
      WHERE ${inWindow(range)} AND ${DIRECT}
    ),
    statements AS (
      SELECT workspace_id AS ran_in, statement_id AS ran_as,
        CASE WHEN NOT regexp_like(statement_text, ${NO_TEXT}) THEN statement_text END AS sql_text,
        CASE WHEN regexp_like(statement_text, ${REDACTED}) THEN 1 ELSE 0 END AS redacted
      FROM ${from(context, 'query_history')} h
      WHERE ${startedAround(range.days)}
    ),
    by_writer AS (
      SELECT ${EDGE}, ${CONSUMER}, ${TIMES_OF_USE}, max(redacted) AS redacted,
        max(target_parts) AS target_parts, max(source_parts) AS source_parts,
        max(struct(seen, target_type, source_type)) AS types,
        max(struct(seen, statement_id, sql_text)) FILTER (WHERE sql_text IS NOT NULL) AS newest
      FROM events
      LEFT JOIN statements ON ran_as = statement_id AND coalesce(ran_in = workspace_id, true)
      WHERE ${isWanted}
      GROUP BY ${EDGE}, ${CONSUMER}
    ),
    edges AS (
      SELECT ${EDGE}, max(seen) AS last_seen, max(redacted) AS redacted,
        max(target_parts) AS target_parts, max(source_parts) AS source_parts,
        max(types) AS types, max(newest) AS newest,
        to_json(collect_list(struct(entity_type, entity_id, workspace_id, entities, who, seen, days))) AS writers
      FROM by_writer
      GROUP BY ${EDGE}
    ),
    column_pairs AS (
      SELECT ${EDGE}, source_column, target_column, max(seen) AS seen,
        max(target_parts) AS target_parts, max(source_parts) AS source_parts
      FROM (
        SELECT ${end('target')}, ${end('source')}, ${SEEN},
          source_column_name AS source_column, target_column_name AS target_column
        FROM ${from(context, 'column_lineage')} l
        WHERE ${inWindow(range)} AND ${DIRECT}
          AND source_column_name IS NOT NULL AND target_column_name IS NOT NULL
      ) column_events
      WHERE ${isWanted}
      GROUP BY ${EDGE}, source_column, target_column
    ),
    mappings AS (
      SELECT ${EDGE}, max(target_parts) AS target_parts, max(source_parts) AS source_parts,
        to_json(collect_list(struct(source_column, target_column, seen))) AS packed
      FROM column_pairs
      GROUP BY ${EDGE}
    )
    SELECT ${EDGE},
      coalesce(e.target_parts, m.target_parts) AS target_parts,
      coalesce(e.source_parts, m.source_parts) AS source_parts,
      e.types.target_type AS target_type, e.types.source_type AS source_type,
      e.writers, e.last_seen, e.redacted,
      e.newest.sql_text AS sql_text, e.newest.seen AS sql_seen, m.packed
    FROM edges e
    FULL JOIN mappings m USING (${EDGE})
    ORDER BY ${EDGE}`;
}

/** How much of the newest history has its text hidden. */
export function redactionQuery(context: QueryContext, days: LineageRange['days']): Sql {
  return sql`
    SELECT count(*) AS sampled,
      count(*) FILTER (WHERE regexp_like(statement_text, ${REDACTED})) AS redacted,
      count(*) FILTER (WHERE NOT regexp_like(statement_text, ${NO_TEXT})) AS with_text
    FROM (
      SELECT statement_text FROM ${from(context, 'query_history')} h
      WHERE ${startedAround(days)}
      ORDER BY start_time DESC NULLS LAST
      LIMIT 1000
    ) newest`;
}

/** A row can carry a name and a path together, and the name wins. No name can hold a slash. */
export function end(side: 'source' | 'target'): Sql {
  const joined = (separator: string): string =>
    ['catalog', 'schema', 'name']
      .map((part) => `l.${side}_table_${part}`)
      .join(` || '${separator}' || `);
  const name = `coalesce(l.${side}_table_full_name, ${joined('.')})`;

  return raw(`coalesce(${name}, '') AS ${side}_name,
        coalesce(CASE WHEN ${name} IS NULL THEN l.${side}_path END, '') AS ${side}_path,
        ${joined('/')} AS ${side}_parts`);
}

/** The conditions for a shard's targets. Every spelling of one table's name falls in the same shard. */
export function hasTargetIn({ targets }: LineageRange): Sql[] {
  const name = raw("lower(replace(target_name, '`', ''))");

  return [
    ...(targets?.from ? [sql`${name} >= ${targets.from}`] : []),
    ...(targets?.before ? [sql`${name} < ${targets.before}`] : []),
  ];
}

/** `event_date` is the partition column, so it is always bounded. A copy may lack either column. */
export function inWindow({ days, end }: Omit<LineageRange, 'after'>): Sql {
  const onDays = (date: Sql): Sql =>
    sql`${date} BETWEEN CAST(${days.first} AS DATE) AND CAST(${days.last} AS DATE)`;

  return sql`(${onDays(raw('event_date'))}
          OR (event_date IS NULL AND coalesce(${onDays(raw('CAST(event_time AS DATE)'))}, true)))
        AND coalesce(unix_millis(event_time) <= CAST(${String(end)} AS BIGINT), true)`;
}

/** A statement can start the day before the lineage that it leaves. */
export function startedAround(days: LineageRange['days']): Sql {
  return sql`(start_time IS NULL
        OR (start_time >= ${midnight(addDays(days.first, -1))} AND start_time < ${midnight(addDays(days.last, 1))}))`;
}
