import sql, { raw, type Sql } from 'sql-template-tag';
import type { Cursor } from '../../../model/reads.js';
import { allOf, from, type QueryContext, sortsAfter } from '../queries/fragments.js';
import type { RelationName } from '../relations.js';

export const NAMES_KEY = ['id'];

export type NamesQuery = (context: QueryContext, after: Cursor | undefined) => Sql;

interface NamingColumns {
  id: string;
  name: string;
  /** The first that has a value is the owner. */
  owners: string[];
}

/**
 * Each change adds a row, and so does a deletion, so only the newest row is looked at. That row
 * outlives the table's retention, which is why no date bounds the scan.
 */
export function consumersQuery(
  relation: RelationName,
  { id, name, owners }: NamingColumns,
): NamesQuery {
  const owner = owners.map((column) => `nullif(${column}, '')`).join(', ');

  return (context, after) => sql`
    SELECT id, to_json(collect_list(struct(workspace_id, name, owner, is_deleted))) AS packed
    FROM (
      SELECT *, row_number() OVER (
        PARTITION BY workspace_id, id
        ORDER BY change_time DESC NULLS LAST, is_deleted DESC, name NULLS LAST, owner NULLS LAST) AS recency
      FROM (
        SELECT workspace_id, ${raw(id)} AS id, ${raw(name)} AS name, coalesce(${raw(owner)}) AS owner,
          change_time, delete_time IS NOT NULL AS is_deleted
        FROM ${from(context, relation)} r
      ) changes
      WHERE ${isAfter(after)}
    ) ranked
    WHERE recency = 1
    GROUP BY id
    ORDER BY id`;
}

export const workspacesQuery: NamesQuery = (context, after) => sql`
    SELECT id, max(workspace_url) AS url
    FROM (SELECT workspace_id AS id, workspace_url FROM ${from(context, 'workspaces_latest')} w) listed
    WHERE ${isAfter(after)}
    GROUP BY id
    ORDER BY id`;

/** A job gives a service principal by its principal id, and an event by its application id. */
export const principalsQuery: NamesQuery = (context, after) => sql`
    WITH principals AS (
      SELECT principal_id, application_id,
        coalesce(nullif(email, ''), nullif(display_name, ''), application_id) AS name
      FROM ${from(context, 'principals_latest')} p
    )
    SELECT id, max(name) AS name
    FROM (
      SELECT principal_id AS id, name FROM principals
      UNION ALL
      SELECT application_id, name FROM principals
    ) known
    WHERE ${isAfter(after)} AND name <> ''
    GROUP BY id
    ORDER BY id`;

function isAfter(after: Cursor | undefined): Sql {
  return allOf([raw(`id <> ''`), sortsAfter(NAMES_KEY, after)]);
}
