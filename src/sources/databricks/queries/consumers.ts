import sql, { raw, type Sql } from 'sql-template-tag';
import { DAY_MS } from '../../../model/time.js';

/** Matches the id of one run of a job or a pipeline, in the JSON of a struct. */
const RUN_ID = '"[a-z_]*(run|update)_id" *: *"?[^",}]*"?';

/** The columns that tell one consumer's events from another's. `rows/consumers.ts` reads them. */
export const CONSUMER = raw('entity_type, entity_id, workspace_id, entities, person');

/** Selects the columns of `CONSUMER`, and `who`, from either lineage table. */
export const CONSUMER_OF_EVENT = sql`entity_type, entity_id, workspace_id,
        ${withoutRunIds('entity_metadata')} AS entities,
        CASE WHEN entity_id IS NULL THEN created_by END AS person, created_by AS who`;

/** Without these ids, all the runs of a job fall into one group. */
export function withoutRunIds(jsonColumn: string): Sql {
  return sql`regexp_replace(${raw(jsonColumn)}, ${RUN_ID}, '"run":null')`;
}

/** Counts days since 1970, so that the session's time zone cannot shift them. */
export function dayNumberOf(millis: string): Sql {
  return raw(`CAST(floor(${millis} / ${DAY_MS}) AS INT)`);
}

/** The aggregates of one consumer's events: the last time, who ran it then, and the days. */
export const TIMES_OF_USE = sql`max(seen) AS seen, max(struct(seen, who)).who AS who,
        collect_set(${dayNumberOf('seen')}) AS days`;
