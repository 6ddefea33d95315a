import { z } from 'zod';
import { groupBy, largest } from '../../../model/collections.js';
import { type Day, latestPlausibleTime } from '../../../model/time.js';
import type { DaySignatures, EventLog } from '../../../model/watermarks.js';
import { digest } from '../../../text/digest.js';
import { EVENT_RELATIONS } from '../../databricks/event-relations.js';
import type { RelationName } from '../../databricks/relations.js';
import type { Row } from '../../databricks/system-tables.js';

const dayRow = z.object({
  log: z.string(),
  day: z.string(),
  newest: z.number().nullable(),
  checksum: z.string(),
});

/**
 * A query for each day's checksum and newest event, whatever the order of the rows. Events dated in
 * the future are left out, because one of them would move the window away from all the rest.
 */
export function eventDaysQuery(name: RelationName, from: string): string | undefined {
  const events = EVENT_RELATIONS.find(({ relation }) => relation === name);
  if (events === undefined) return undefined;

  const columns = events.timeColumns.join(', ');
  const time = `coalesce(${columns})`;

  return `SELECT '${events.log}' AS log, coalesce(CAST(CAST(${time} AS DATE) AS VARCHAR), '') AS day,
      CAST(epoch_ms(max(${time})) AS DOUBLE) AS newest, CAST(sum(hash(events)) AS VARCHAR) AS checksum
    FROM ${from} events
    WHERE coalesce(epoch_ms(greatest(${columns})), 0) <= ${latestPlausibleTime()}
    GROUP BY day`;
}

export function summariseDays(rows: Row[]): { newest: number | null; signatures: DaySignatures } {
  const days = rows.map((row) => dayRow.parse(row));

  const signaturesOf = (wanted: EventLog): Record<Day, string> => {
    const ofLog = days.filter(({ log }) => log === wanted);
    const signatures = [...groupBy(ofLog, ({ day }) => day)].map(([day, parts]) => [
      day,
      digest(parts.map(({ checksum }) => checksum).join()),
    ]);

    return Object.fromEntries(signatures.sort());
  };

  return {
    newest: largest(days.map(({ newest }) => newest)),
    signatures: {
      lineage: signaturesOf('lineage'),
      history: signaturesOf('history'),
      audit: signaturesOf('audit'),
    },
  };
}
