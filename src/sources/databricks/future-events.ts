import sql, { join, raw } from 'sql-template-tag';
import { LakemapError } from '../../model/errors.js';
import { countedWarning, type Note } from '../../model/notes.js';
import { isoTime, latestPlausibleTime } from '../../model/time.js';
import { EVENT_RELATIONS } from './event-relations.js';
import { from, isReadable, type QueryContext, selectAll } from './queries/fragments.js';
import { integer } from './rows/cells.js';
import type { Row } from './system-tables.js';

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

  try {
    return (await selectAll(context, join(counts, ' UNION ALL ')))
      .map(toNote)
      .filter(({ count }) => count > 0);
  } catch (error) {
    // The count only warns. If a relation cannot be read, the step that reads it says why.
    if (error instanceof LakemapError) return [];

    throw error;
  }
}

function toNote({ relation, future_rows }: Row): Note {
  return countedWarning(
    'time_in_future',
    integer.parse(future_rows) ?? 0,
    'row',
    `of ${relation} left out for a date in the future. Check the dates, and this machine's clock.`,
  );
}
