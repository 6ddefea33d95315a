import sql, { join, raw } from 'sql-template-tag';
import { LakemapError } from '../../model/errors.js';
import { countedWarning, type Note } from '../../model/notes.js';
import { isoTime, latestPlausibleTime } from '../../model/time.js';
import { EVENT_RELATIONS } from './event-relations.js';
import { from, isReadable, type QueryContext, selectAll } from './queries/fragments.js';
import { integer } from './rows/cells.js';

/** Counts the events that are dated in the future, since no window includes them. */
export async function noteFutureEvents(context: QueryContext): Promise<Note[]> {
  const limit = sql`CAST(${isoTime(latestPlausibleTime())} AS TIMESTAMP)`;

  const counts = EVENT_RELATIONS.filter(({ relation }) => isReadable(context, relation)).map(
    ({ relation, timeColumns }) => sql`
      SELECT '${raw(relation)}' AS relation, CAST(count(*) AS INT) AS future_rows
      FROM ${from(context, relation)} events
      WHERE ${join(
        timeColumns.map((column) => sql`${raw(column)} > ${limit}`),
        ' OR ',
      )}`,
  );
  if (counts.length === 0) return [];

  // The count only warns. If a relation cannot be read, the step that reads it says why.
  const rows = await selectAll(context, join(counts, ' UNION ALL ')).catch((error: unknown) => {
    if (error instanceof LakemapError) return [];

    throw error;
  });

  return rows.flatMap(({ relation, future_rows }) => {
    const count = integer.parse(future_rows);
    const message = `of ${relation} left out for a date in the future. Check the dates, and this machine's clock.`;

    return count ? countedWarning('time_in_future', count, 'row', message) : [];
  });
}
