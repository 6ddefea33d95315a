import { uniqBy } from 'es-toolkit/array';
import sql from 'sql-template-tag';
import { z } from 'zod';
import { consumerKey } from '../../../model/consumers.js';
import { isKind } from '../../../model/errors.js';
import { keyOf, parseTableName } from '../../../model/names.js';
import type { Access } from '../../../model/probe.js';
import { allOf, from, type QueryContext, selectAll, sortsAfter } from '../queries/fragments.js';
import { integer, name, packedList, text } from '../rows/cells.js';
import type { TableExtraRead } from './table-extra-read.js';

const SORT_KEY = ['job_id', 'workspace_id'];

const triggerRow = z.object({
  job_id: name,
  workspace_id: text,
  table_names: packedList(z.string())
    .transform((written) => written.map((each) => parseTableName(each.trim())))
    // One name that cannot be placed must not cost the job its other tables.
    .refine(
      (tables) => tables.length === 0 || tables.some(Boolean),
      'holds no name of the form catalog.schema.table',
    ),
});

const countsRow = z.object({ changes: integer, with_trigger: integer });

/** As with a job's name, only its newest row counts, and no date bounds the scan. */
export const JOB_TRIGGERS: TableExtraRead = {
  sortKey: SORT_KEY,

  build: (context, { after }) => sql`
    SELECT job_id, workspace_id, table_names
    FROM (
      SELECT *, row_number() OVER (
        PARTITION BY job_id, workspace_id
        ORDER BY change_time DESC NULLS LAST, is_deleted DESC, table_names NULLS LAST) AS recency
      FROM (
        SELECT job_id, coalesce(workspace_id, '') AS workspace_id, change_time,
          delete_time IS NOT NULL AS is_deleted,
          get_json_object(trigger, '$.table_update.table_names') AS table_names
        FROM ${from(context, 'jobs')} j
      ) changes
      WHERE ${allOf([sql`job_id <> ''`, sortsAfter(SORT_KEY, after)])}
    ) ranked
    WHERE recency = 1 AND NOT is_deleted AND table_names <> 'null'
    ORDER BY job_id, workspace_id`,

  parse(row, names) {
    const { job_id, workspace_id, table_names } = triggerRow.parse(row);
    const job = { kind: 'job', id: job_id, workspace: workspace_id };
    const tables = table_names.flatMap((table) => (table ? names.table(table) : []));

    return uniqBy(tables, keyOf).map((table) => ({
      kind: 'job_triggers',
      name: table,
      part: consumerKey(job),
      content: job,
    }));
  },
};

/**
 * Narrows the access to the table of jobs. An older copy has no `trigger`, and older rows leave it
 * empty. Neither shows that no table starts a job.
 */
export async function accessToTriggers(context: QueryContext, toJobs: Access): Promise<Access> {
  if (toJobs.state !== 'readable') return toJobs;

  const query = sql`
    SELECT CAST(count(*) AS INT) AS changes, CAST(count(get_json_object(trigger, '$')) AS INT) AS with_trigger
    FROM ${from(context, 'jobs')} j`;

  try {
    const { changes, with_trigger } = countsRow.parse((await selectAll(context, query))[0]);
    if (!changes || with_trigger) return toJobs;
  } catch (error) {
    if (!isKind(error, 'denied', 'missing', 'too-large')) throw error;

    return {
      state: 'unreadable',
      problem: `Reading the triggers of jobs failed. ${error.message}`,
      cure: 'To do without them, set include_job_triggers: false.',
    };
  }

  return {
    state: 'absent',
    problem: 'No row of jobs has a trigger that can be read.',
    cure: context.tables.isLive
      ? 'Databricks fills it in for jobs that were changed after November 2025.'
      : 'Copy jobs again with its column trigger, as `lakemap sql export` and `lakemap sql snapshot` do.',
  };
}
