import sql, { raw, type Sql } from 'sql-template-tag';
import { z } from 'zod';
import { consumerKey } from '../../../model/consumers.js';
import { BILLED_DAYS } from '../../../model/job-costs.js';
import { addDays, dayOf } from '../../../model/time.js';
import { allOf, from, list, sortsAfter } from '../queries/fragments.js';
import { name, text, toCount } from '../rows/cells.js';
import type { TableExtraRead } from './table-extra-read.js';

const SORT_KEY = ['id', 'kind', 'workspace_id'];

/** What decides the price of some usage. */
const PRICED_BY = ['sku_name', 'cloud', 'usage_unit', 'used_at'];

const costRow = z.object({
  id: name,
  kind: z.enum(['job', 'pipeline']),
  workspace_id: text,
  cents: text,
});

const USAGE_KEY = list([...SORT_KEY, ...PRICED_BY]);

/**
 * A correction is a retraction of the first record and a restatement, so the sum nets them, and a
 * record that overlapping downloads both hold counts once. Usage takes only the newest price that
 * covers it. If any of a job's usage has no price in dollars, its cost is unknown. As in lineage, what
 * names both a job and a pipeline belongs to the pipeline.
 */
export const JOB_COSTS: TableExtraRead = {
  sortKey: SORT_KEY,

  build: (context, { end, after }) => sql`
    WITH billed AS (
      SELECT ${billedTo('dlt_pipeline_id')} AS pipeline_id, ${billedTo('job_id')} AS job_id,
        coalesce(workspace_id, '') AS workspace_id, sku_name, cloud, usage_unit,
        coalesce(usage_start_time, CAST(usage_date AS TIMESTAMP)) AS used_at,
        CASE WHEN upper(record_type) = 'RETRACTION' THEN -abs(usage_quantity) ELSE usage_quantity END AS quantity,
        record_id, row_number() OVER (PARTITION BY record_id, record_type ORDER BY usage_quantity) AS occurrence
      FROM ${from(context, 'usage')} u
      WHERE usage_date >= CAST(${addDays(dayOf(end), -BILLED_DAYS)} AS DATE)
        AND usage_date < CAST(${dayOf(end)} AS DATE)
        AND coalesce(${billedTo('dlt_pipeline_id')}, ${billedTo('job_id')}) IS NOT NULL
    ),
    netted AS (
      SELECT ${USAGE_KEY}, sum(CAST(quantity AS DOUBLE)) AS quantity
      FROM (
        SELECT *, coalesce(pipeline_id, job_id) AS id,
          CASE WHEN pipeline_id IS NULL THEN 'job' ELSE 'pipeline' END AS kind
        FROM billed
        WHERE record_id IS NULL OR occurrence = 1
      ) attributed
      WHERE ${allOf([sortsAfter(SORT_KEY, after)])}
      GROUP BY ${USAGE_KEY}
    ),
    prices AS (
      SELECT sku_name AS priced_sku, cloud AS priced_cloud, usage_unit AS priced_unit,
        price_start_time, price_end_time,
        coalesce(
          TRY_CAST(get_json_object(pricing, '$.effective_list.default') AS DOUBLE),
          TRY_CAST(get_json_object(pricing, '$.default') AS DOUBLE)) AS price
      FROM ${from(context, 'list_prices')} p
      WHERE upper(coalesce(currency_code, 'USD')) = 'USD'
    ),
    priced AS (
      SELECT ${list(SORT_KEY)}, CASE WHEN quantity = 0 THEN 0 ELSE quantity * price END AS dollars,
        row_number() OVER (
          PARTITION BY ${USAGE_KEY}
          ORDER BY price_start_time DESC NULLS LAST, price NULLS LAST) AS recency
      FROM netted
      LEFT JOIN prices ON priced_sku = sku_name
        AND coalesce(upper(priced_cloud) = upper(cloud), true)
        AND coalesce(upper(priced_unit) = upper(usage_unit), true)
        AND coalesce(price_start_time <= used_at, true)
        AND coalesce(price_end_time > used_at, true)
    )
    SELECT ${list(SORT_KEY)},
      CASE WHEN count(dollars) = count(*) THEN CAST(TRY_CAST(round(sum(dollars) * 100) AS BIGINT) AS STRING) END AS cents
    FROM priced
    WHERE recency = 1
    GROUP BY ${list(SORT_KEY)}
    ORDER BY ${list(SORT_KEY)}`,

  parse(row) {
    const { id, kind, workspace_id: workspace, cents: written } = costRow.parse(row);

    // A negative sum means that the record which was retracted is missing.
    const cents = toCount(written ?? '');
    if (cents === undefined) return [];

    const content = { kind, id, workspace, dollars: cents / 100 };

    return [{ kind: 'job_costs', name: { catalog: '' }, part: consumerKey(content), content }];
  },
};

function billedTo(field: string): Sql {
  return raw(`nullif(get_json_object(usage_metadata, '$.${field}'), '')`);
}
