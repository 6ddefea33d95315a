import pMap from 'p-map';
import { z } from 'zod';
import { userConsumer } from '../../../model/consumers.js';
import type { Probe } from '../../../model/probe.js';
import { addDays, DAY_MS, type Day, dayOf, startOfDay } from '../../../model/time.js';
import type { StatementRuns } from '../../../model/usage.js';
import { ServiceFault } from '../../../network/service-fault.js';
import type { UsageReader } from '../../reader.js';
import { OWN_MARK } from '../queries/fragments.js';
import { name, text } from '../rows/cells.js';
import { listHistory } from './calls.js';
import type { ListCall } from './client.js';
import type { RestContext } from './listings.js';
import { parseEntries } from './replies.js';

/** The service allows fewer than 1,000 statements in a page. */
const PAGE_SIZE = 999;

/** The service keeps about 30 days. Asking about a few more costs little. */
const DAYS_KEPT = 45;

const statement = z.object({
  query_id: name,
  query_text: text,
  status: text,
  statement_type: text,
  query_start_time_ms: z.number(),
  user_name: text,
});

type Statement = z.output<typeof statement>;

/** The statements of one workspace that the reader may view. None says what it read or wrote. */
export function restHistory({ client, reads }: RestContext): UsageReader {
  // Whether the range includes its end is not documented, so each statement's day is checked.
  const counts = (entry: Statement, day: Day): boolean =>
    dayOf(entry.query_start_time_ms) === day &&
    (entry.status ?? 'FINISHED') === 'FINISHED' &&
    !entry.query_text?.startsWith(OWN_MARK) &&
    (reads.usage.includeOperations || (entry.statement_type ?? 'SELECT') === 'SELECT');

  return {
    async activeDays({ first, last }, probe) {
      const candidates = Array.from({ length: DAYS_KEPT }, (_, back) => addDays(last, -back))
        .filter((day) => day >= first)
        .reverse();

      const ifActive = async (day: Day): Promise<Day[]> => {
        const { entries, next } = await client.page(callFor(day, probe, 1));

        return entries.length > 0 || next !== undefined ? [day] : [];
      };

      return (await pMap(candidates, ifActive, { concurrency: client.concurrency })).flat();
    },

    // The cursor is a page token, which is empty once the day is done.
    async *read({ slice, probe }, after) {
      const day = slice.days?.first;
      if (day === undefined || after?.[0] === '') return;

      const call = callFor(day, probe, PAGE_SIZE);

      for await (const page of client.pages(call, await client.pageOrFirst(call, after?.[0]))) {
        // Only days that have statements are read, so an empty page is a fault.
        if (page.entries.length === 0) {
          throw new ServiceFault(
            `${call.doing} gave a page without its statements. Check any proxy in front of the workspace.`,
          );
        }

        const { entries, notes } = parseEntries(statement, page.entries, 'the query history');
        const items = entries.filter((each) => counts(each, day)).map(toStatementRuns);

        yield { items, cursor: [page.next ?? ''], notes };
      }
    },
  };
}

function callFor(day: Day, { window }: Probe, pageSize: number): ListCall {
  return listHistory(startOfDay(day), Math.min(startOfDay(day) + DAY_MS, window.end), pageSize);
}

function toStatementRuns(entry: Statement): StatementRuns {
  const user = entry.user_name;

  return {
    id: entry.query_id,
    sql: /^\s*<redacted>\s*$/i.test(entry.query_text ?? '') ? null : entry.query_text,
    type: entry.statement_type,
    reads: [],
    writes: [],
    users: [{ user, consumer: userConsumer(user), runs: 1, lastRun: entry.query_start_time_ms }],
  };
}
