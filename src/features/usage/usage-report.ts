import { sum } from 'es-toolkit/math';
import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { type Day, isoTime } from '../../model/time.js';
import { Counts, type QueryDay, type TableDay } from '../../model/usage.js';
import type { View } from '../../store/schema.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import { readStatements } from '../lineage/store/statements.js';
import { addCount, mostFirst } from './day-tally.js';
import { listSubjects, readUsageOf } from './store.js';

const ReportedOperation = z.object({
  operation: z.string(),
  runs: z.int(),
  last_run: z.string(),
  last_user: z.string().nullable(),
  query: z.string().nullable(),
});

const ReportedDay = z.object({
  day: z.string(),
  reads: z.int(),
  distinct_users: z.int(),
  users: Counts,
  top_queries: z.array(z.object({ query: z.string(), runs: z.int(), sql: z.string().nullable() })),
  columns: Counts,
  operations: z.array(ReportedOperation),
});

export const UsageReport = z.object({
  first_day: z.string(),
  last_day: z.string(),
  reads: z.int(),
  distinct_users: z.int(),
  writes: z.int(),
  columns: Counts,
  days: z.array(ReportedDay).describe('A day on which nothing touched the table has no entry.'),
});

export type UsageReport = z.infer<typeof UsageReport>;

export const QueryReport = z.object({
  query: z.string(),
  operation: z.string(),
  runs: z.int().nullable().describe('Null when popularity is switched off.'),
  distinct_users: z.int().nullable(),
  last_day: z.string(),
  tables: z.array(z.string()),
  sql: z.string().nullable(),
});

export type QueryReport = z.infer<typeof QueryReport>;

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
    distinct_users: Object.keys(sumCounts(days.map(({ users }) => users))).length,
    writes: sum(days.flatMap(({ operations }) => operations.map(({ runs }) => runs))),
    columns: sumCounts(days.map(({ columns }) => columns)),
    days: days.map((day) => toReportedDay(day, texts)),
  };
}

/** The queries that are run most: of all, or of those that touch one table. */
export async function reportQueries(
  view: View,
  limit: number,
  table?: string,
): Promise<QueryReport[]> {
  let top: QueryReport[] = [];

  for await (const fingerprints of listSubjects(view, 'query')) {
    const page = await toQueryReports(view, fingerprints, false);

    top = [...top, ...page.filter(({ tables }) => !table || tables.includes(table))]
      .sort((a, b) => (b.runs ?? 0) - (a.runs ?? 0) || compareText(b.last_day, a.last_day))
      .slice(0, limit);
  }

  return top;
}

async function toQueryReports(
  view: View,
  fingerprints: string[],
  includeUnlisted: boolean,
): Promise<QueryReport[]> {
  const wanted = (await readUsageOf(view, 'query', fingerprints))
    .map(({ content }) => content)
    .filter(({ isListed }) => isListed || includeUnlisted);
  const byQuery = [...groupBy(wanted, ({ query }) => query).values()];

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
        newest.popularity && Object.keys(sumCounts(counted.map(({ users }) => users))).length,
      last_day: newest.day,
      tables: sortedUnique(days.flatMap(({ tables }) => tables)),
      sql: texts.get(newest.statementId ?? '') ?? null,
    };
  });
}

/** Two workspaces of one account share a history, so two sources' counts of a day do not add up. */
function withoutRepeats<Daily extends { day: Day }>(days: Daily[]): Daily[] {
  return [...new Map(days.map((each) => [each.day, each])).values()];
}

function sumCounts(lists: Counts[]): Counts {
  const total = new Map<string, number>();

  for (const [name, count] of lists.flatMap((counts) => Object.entries(counts)))
    addCount(total, name, count);

  return Object.fromEntries(mostFirst(total));
}

function toReportedDay(
  { day, reads, users, topQueries, columns, operations }: TableDay,
  texts: ReadonlyMap<string, string | null>,
): z.infer<typeof ReportedDay> {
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
