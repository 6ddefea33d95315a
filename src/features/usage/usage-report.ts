import { sum } from 'es-toolkit/math';
import { groupBy } from '../../model/collections.js';
import { type Day, isoTime } from '../../model/time.js';
import type { Counts, QueryDay, TableDay } from '../../model/usage.js';
import type { View } from '../../store/schema.js';
import { readStatements } from '../lineage/store/statements.js';
import { mostFirst, raise } from './day-tally.js';
import { listSubjects, readUsageOf } from './store.js';

export interface ReportedDay {
  day: Day;
  reads: number;
  distinct_users: number;
  users: Counts;
  top_queries: { query: string; runs: number; sql: string | null }[];
  columns: Counts;
  operations: {
    operation: string;
    runs: number;
    last_run: string;
    last_user: string | null;
    query: string | null;
  }[];
}

export interface UsageReport {
  first_day: Day;
  last_day: Day;
  reads: number;
  distinct_users: number;
  writes: number;
  columns: Counts;
  /** A day on which nothing touched the table has no entry. */
  days: ReportedDay[];
}

export interface QueryReport {
  query: string;
  operation: string;
  /** Null when popularity is switched off. */
  runs: number | null;
  distinct_users: number | null;
  last_day: Day;
  tables: string[];
  sql: string | null;
}

/** Null where none of the table's sources has any usage. */
export async function reportUsage(
  view: View,
  key: string,
  sources: string[],
): Promise<UsageReport | null> {
  const coverage = (await readUsageOf(view, 'coverage', sources))[0]?.content;
  if (coverage === undefined) return null;

  const days = withoutRepeats(
    (await readUsageOf(view, 'table', [key])).map(({ content }) => content),
  );
  const ranked = new Set(days.flatMap(({ topQueries }) => topQueries.map(({ query }) => query)));
  const texts = new Map(
    (await toQueryReports(view, [...ranked], true)).map(({ query, sql }) => [query, sql]),
  );

  return {
    first_day: coverage.firstDay,
    last_day: coverage.lastDay,
    reads: sum(days.map(({ reads }) => reads)),
    distinct_users: Object.keys(addedUp(days.map(({ users }) => users))).length,
    writes: sum(days.flatMap(({ operations }) => operations.map(({ runs }) => runs))),
    columns: addedUp(days.map(({ columns }) => columns)),
    days: days.map((day) => toReportedDay(day, texts)),
  };
}

export async function* listQueries(view: View): AsyncGenerator<QueryReport[]> {
  for await (const fingerprints of listSubjects(view, 'query'))
    yield await toQueryReports(view, fingerprints, false);
}

async function toQueryReports(
  view: View,
  fingerprints: string[],
  includeUnlisted: boolean,
): Promise<QueryReport[]> {
  const all = (await readUsageOf(view, 'query', fingerprints)).map(({ content }) => content);
  const byQuery = [
    ...groupBy(
      all.filter(({ isListed }) => isListed || includeUnlisted),
      ({ query }) => query,
    ).values(),
  ];

  const texts = await readStatements(
    view.db,
    byQuery.flatMap((days) => days.at(-1)?.statementId ?? []),
  );

  return byQuery.map(withoutRepeats).flatMap((days: QueryDay[]) => {
    const newest = days.at(-1);
    if (newest === undefined) return [];

    const counted = days.flatMap(({ popularity }) => popularity ?? []);

    return {
      query: newest.query,
      operation: newest.operation,
      runs: newest.popularity && sum(counted.map(({ runs }) => runs)),
      distinct_users:
        newest.popularity && Object.keys(addedUp(counted.map(({ users }) => users))).length,
      last_day: newest.day,
      tables: [...new Set(days.flatMap(({ tables }) => tables))].sort(),
      sql: texts.get(newest.statementId ?? '') ?? null,
    };
  });
}

/** Two workspaces of one account share a history, so two sources' counts of a day do not add up. */
function withoutRepeats<Daily extends { day: Day }>(days: Daily[]): Daily[] {
  return [...new Map(days.map((each) => [each.day, each])).values()];
}

function addedUp(lists: Counts[]): Counts {
  const total = new Map<string, number>();

  for (const [name, count] of lists.flatMap((counts) => Object.entries(counts)))
    raise(total, name, count);

  return Object.fromEntries(mostFirst(total));
}

function toReportedDay(
  { day, reads, users, topQueries, columns, operations }: TableDay,
  texts: ReadonlyMap<string, string | null>,
): ReportedDay {
  return {
    day,
    reads,
    distinct_users: Object.keys(users).length,
    users,
    top_queries: topQueries.map((top) => ({ ...top, sql: texts.get(top.query) ?? null })),
    columns,
    operations: operations.map(({ operation, runs, lastRun, lastUser, query }) => ({
      operation,
      runs,
      last_run: isoTime(lastRun),
      last_user: lastUser,
      query,
    })),
  };
}
