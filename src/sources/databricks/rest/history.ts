import pMap from 'p-map';
import { z } from 'zod';
import type { Probe } from '../../../model/probe.js';
import type { Cursor, DayRange, Page } from '../../../model/reads.js';
import { addDays, DAY_MS, type Day, dayOf, startOfDay } from '../../../model/time.js';
import type { StatementRuns } from '../../../model/usage.js';
import { ServiceFault } from '../../../network/service-fault.js';
import { OWN_MARK } from '../queries/fragments.js';
import { name, text } from '../rows/cells.js';
import { listHistory } from './calls.js';
import type { ListCall, RestClient } from './client.js';
import { parseEntries } from './replies.js';

/** The service wants fewer than 1,000. */
const PAGE_SIZE = 999;

/** It keeps about 30 days. Asking about a few more costs little. */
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
export class RestHistory {
  readonly #client: RestClient;
  readonly #onlySelects: boolean;

  constructor(client: RestClient, onlySelects: boolean) {
    this.#client = client;
    this.#onlySelects = onlySelects;
  }

  /** Those of some days on which any statement ran. */
  async days({ first, last }: DayRange, probe: Probe): Promise<Day[]> {
    const candidates = Array.from({ length: DAYS_KEPT }, (_, back) => addDays(last, -back))
      .filter((day) => day >= first)
      .reverse();

    const isActive = await pMap(
      candidates,
      async (day) => {
        const { entries, next } = await this.#client.page(callFor(day, probe, 1));

        return entries.length > 0 || next !== undefined;
      },
      { concurrency: this.#client.concurrency },
    );

    return candidates.filter((_, index) => isActive[index]);
  }

  /** The cursor is a page token, which is empty once the day is done. */
  async *read(
    day: Day,
    probe: Probe,
    after: Cursor | undefined,
  ): AsyncGenerator<Page<StatementRuns>> {
    if (after?.[0] === '') return;

    const call = callFor(day, probe, PAGE_SIZE);
    const first = await this.#client.pageOrFirst(call, after?.[0]);

    for await (const page of this.#client.pages(call, first)) {
      // Only days that have statements are read, so no page of one is empty.
      if (page.entries.length === 0) {
        throw new ServiceFault(
          `${call.doing} gave a page without its statements. Check any proxy in front of the workspace.`,
        );
      }

      const { entries, notes } = parseEntries(statement, page.entries, 'the query history');

      yield {
        items: entries.filter((each) => this.#counts(each, day)).map(toStatementRuns),
        cursor: [page.next ?? ''],
        notes,
      };
    }
  }

  /** Whether the range includes its end is not documented, so each statement's day is checked. */
  #counts(
    { query_start_time_ms, status, statement_type, query_text }: Statement,
    day: Day,
  ): boolean {
    return (
      dayOf(query_start_time_ms) === day &&
      (status ?? 'FINISHED') === 'FINISHED' &&
      !query_text?.startsWith(OWN_MARK) &&
      (!this.#onlySelects || (statement_type ?? 'SELECT') === 'SELECT')
    );
  }
}

function callFor(day: Day, { window }: Probe, pageSize: number): ListCall {
  return listHistory(startOfDay(day), Math.min(startOfDay(day) + DAY_MS, window.end), pageSize);
}

function toStatementRuns(entry: Statement): StatementRuns {
  return {
    id: entry.query_id,
    sql: /^\s*<redacted>\s*$/i.test(entry.query_text ?? '') ? null : entry.query_text,
    type: entry.statement_type,
    reads: [],
    writes: [],
    users: [{ user: entry.user_name, runs: 1, lastRun: entry.query_start_time_ms }],
  };
}
