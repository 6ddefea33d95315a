import sql, { raw, type Sql } from 'sql-template-tag';
import { z } from 'zod';
import { DAY_MS, dayOf } from '../../../model/time.js';
import { EVENT_RELATIONS } from '../event-relations.js';
import {
  allOf,
  from,
  isReadable,
  list,
  type QueryContext,
  sortsAfter,
} from '../queries/fragments.js';
import { name, text, toCount } from '../rows/cells.js';
import type { TableExtraRead } from './table-extra-read.js';

/** Every table gets a row each day. This many days allow for a collection that is late or skipped. */
export const METRICS_LOOKBACK_DAYS = 7;

const SORT_KEY = ['catalog_name', 'schema_name', 'table_name'];

const metricsRow = z.object({
  catalog_name: name,
  schema_name: name,
  table_name: name,
  bytes: text,
  parent_catalog: text,
  parent_schema: text,
  parent_table: text,
});

/**
 * A drop shows only in a table's newest row, and a name can pass from one id to another. So the newest
 * row of each id is picked first, and then the newest id of each name. A day can have several rows
 * for one id, which are never added up.
 */
export const TABLE_METRICS: TableExtraRead = {
  sortKey: SORT_KEY,

  build: (context, { end, after }) => sql`
    WITH recent AS (
      SELECT coalesce(table_id, catalog_name || '.' || schema_name || '.' || table_name) AS id,
        ${list(SORT_KEY)}, snapshot_date, table_creation_time, active_bytes,
        table_dropped_time IS NOT NULL AS is_dropped,
        get_json_object(clone_details, '$.parent_id') AS parent_id
      FROM ${from(context, 'table_metrics_history')} m
      WHERE snapshot_date >= ${firstDay(context, end)}
    ),
    existing AS (
      SELECT *
      FROM (
        SELECT *, max(parent_id) OVER (PARTITION BY id, snapshot_date) AS cloned_from,
          row_number() OVER (
            PARTITION BY id
            ORDER BY snapshot_date DESC, is_dropped DESC, active_bytes DESC NULLS LAST, ${list(SORT_KEY)}) AS recency
        FROM recent
      ) by_id
      WHERE recency = 1 AND NOT is_dropped AND ${allOf(SORT_KEY.map((column) => raw(`${column} <> ''`)))}
    ),
    by_name AS (
      SELECT t.catalog_name, t.schema_name, t.table_name, CAST(t.active_bytes AS STRING) AS bytes,
        p.catalog_name AS parent_catalog, p.schema_name AS parent_schema, p.table_name AS parent_table,
        row_number() OVER (
          PARTITION BY t.catalog_name, t.schema_name, t.table_name
          ORDER BY t.snapshot_date DESC, t.table_creation_time DESC NULLS LAST, t.id) AS recency
      FROM existing t
      LEFT JOIN existing p ON p.id = t.cloned_from AND p.id <> t.id
    )
    SELECT ${list(SORT_KEY)}, bytes, parent_catalog, parent_schema, parent_table
    FROM by_name
    WHERE ${allOf([raw('recency = 1'), sortsAfter(SORT_KEY, after)])}
    ORDER BY ${list(SORT_KEY)}`,

  parse(row, names) {
    const cells = metricsRow.parse(row);
    const { parent_catalog: catalog, parent_schema: schema, parent_table: table } = cells;

    const bytes = toCount(cells.bytes ?? '') ?? null;
    const cloneParent = catalog && schema && table ? names.table({ catalog, schema, table }) : null;
    if (bytes === null && cloneParent === null) return [];

    const measured = names.table({
      catalog: cells.catalog_name,
      schema: cells.schema_name,
      table: cells.table_name,
    });

    return [{ kind: 'table_metrics', name: measured, content: { bytes, cloneParent } }];
  },
};

/** A copy with no events has nothing else to date it by, so its own newest row does. */
function firstDay(context: QueryContext, end: number): Sql {
  const fromEnd = sql`CAST(${dayOf(end - METRICS_LOOKBACK_DAYS * DAY_MS)} AS DATE)`;

  if (
    context.tables.isLive ||
    EVENT_RELATIONS.some(({ relation }) => isReadable(context, relation))
  )
    return fromEnd;

  return sql`least(${fromEnd}, (
    SELECT max(snapshot_date) - ${raw(String(METRICS_LOOKBACK_DAYS))}
    FROM ${from(context, 'table_metrics_history')} n))`;
}
