import { createHash } from 'node:crypto';
import { range } from 'es-toolkit/math';
import sql, { raw, type Sql } from 'sql-template-tag';
import type { DayRange } from '../../../model/reads.js';
import type { OwnScan } from '../../../model/row-comparison.js';
import { DAY_MS, startOfDay } from '../../../model/time.js';
import { from, isAnyOf, OWN_MARK, type QueryContext } from './fragments.js';
import { startedAround } from './lineage.js';

// lakemap's own scans show in lineage and in the audit log like anyone's reads. The mark on their
// text does not find them all, since the history may be denied, late or have its text hidden. Nor
// can all of the principal's reads be left out, since it may be a person who reads tables too.

/** Allows for clocks that differ, and for events that are logged late. */
const SLACK_MS = 60_000;

const PERIOD_MS = 300_000;
const DIGEST_LENGTH = 12;

/** The parameters of a statement must stay under 1 MB together. */
const MOST_DIGESTS = 60_000;

/**
 * Whether an event, with its `who` and `seen`, falls within a scan that the store has recorded. One
 * parameter holds a digest for each principal, table and period, since Databricks takes only 256.
 */
export function isOwnScan({ ownScans = [] }: QueryContext, days: DayRange, table: string): Sql {
  // The lineage of a day's statements can be dated the day after.
  const [start, end] = [startOfDay(days.first), startOfDay(days.last) + 2 * DAY_MS];

  const scans = ownScans.filter(
    (scan) => scan.to + SLACK_MS >= start && scan.from - SLACK_MS < end,
  );
  if (scans.length === 0) return raw('1 = 0');

  const principals = [...new Set(scans.map(({ principal }) => principal.toLowerCase()))];
  const digests = [...new Set(scans.flatMap(digestsOf))].slice(-MOST_DIGESTS);

  const event = `concat_ws('/', lower(who), lower(${table}), CAST(CAST(floor(seen / ${PERIOD_MS}) AS BIGINT) AS STRING))`;

  return sql`CASE WHEN ${isAnyOf('lower(who)', principals)}
          THEN array_contains(split(${digests.join('/')}, '/'), ${raw(`substr(md5(${event}), 1, ${DIGEST_LENGTH})`)})
          ELSE false END`;
}

/** A job, a notebook or a statement that writes is never one of ours. */
export function isOwnLineageEvent(context: QueryContext, days: DayRange): Sql {
  return sql`(entity_id IS NULL AND target_name || target_path = '' AND ${isOwnScan(context, days, 'source_name')})`;
}

/** Selects, as `own_id`, the statements that bear the mark. Another store may have sent them. */
export function markedStatements(context: QueryContext, days: DayRange): Sql {
  return sql`SELECT DISTINCT statement_id AS own_id FROM ${from(context, 'query_history')} h
          WHERE ${startedAround(days)} AND statement_text LIKE ${`${OWN_MARK}%`}`;
}

function digestsOf({ principal, tables, from, to }: OwnScan): string[] {
  const periodOf = (time: number): number => Math.floor(time / PERIOD_MS);

  return range(periodOf(from - SLACK_MS), periodOf(to + SLACK_MS) + 1).flatMap((period) =>
    tables.map((table) =>
      createHash('md5')
        .update(`${principal}/${table}/${period}`.toLowerCase())
        .digest('hex')
        .slice(0, DIGEST_LENGTH),
    ),
  );
}
