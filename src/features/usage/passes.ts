import type { Pass } from '../../engine/checkpoint-loop.js';
import { Spool } from '../../engine/spool.js';
import { createFilter } from '../../model/filters.js';
import type { EdgeObservation } from '../../model/lineage.js';
import { parseTableName } from '../../model/names.js';
import type { Cursor, Page } from '../../model/reads.js';
import type { Day } from '../../model/time.js';
import type { DaySummary, QueryDay, StatementRuns } from '../../model/usage.js';
import type { Source } from '../../sources/source.js';
import { keptText, maskForParsing } from '../../sql/mask.js';
import type { Db, View } from '../../store/schema.js';
import { addReports } from '../lineage/passes/observations.js';
import type { Reporter } from '../lineage/store/observations.js';
import { putStatements, readStatements, statementId } from '../lineage/store/statements.js';
import { Attributor, type UsageReading } from './attribute-statements.js';
import { DayTally, type DayUsage } from './day-tally.js';
import { changeQueriesOn, putUsage } from './store.js';
import { TableDigests } from './table-digests.js';

/** Longer statements are truncated before they are stored. The parser would refuse them anyway. */
const LONGEST_STATEMENT = 300_000;

type DigestedDay = DayUsage & { summary: DaySummary };

export function parserOf({ id }: Source): Reporter {
  return { source: id, origin: 'parsed_statement' };
}

/** A warehouse drops a cursor that stands idle, so a day's statements are all stored before any is parsed. */
export function spoolPass(
  { source }: UsageReading,
  day: Day,
  read: Pass<StatementRuns>['read'],
): Pass<StatementRuns> {
  const kept = (sql: string): string =>
    (source.reads.sql.statements === 'whole' ? sql : maskForParsing(sql)).slice(
      0,
      LONGEST_STATEMENT,
    );

  return {
    read,
    save: (transaction, page) =>
      statementsOn(source, day).put(
        transaction,
        new Map(page.map((runs) => [runs.id, { ...runs, sql: runs.sql && kept(runs.sql) }])),
      ),
  };
}

/** Commits a day at a time, since a table's top queries are known only when the day is whole. */
export function tallyPass(reading: UsageReading, days: Day[]): Pass<DigestedDay> {
  const digests = new TableDigests(reading);

  return {
    isHousekeeping: true,

    async *read(after): AsyncGenerator<Page<DigestedDay>> {
      for await (const usage of tallies(reading, days, after)) {
        const summary = { ...usage.summary, tablesDigest: await digests.of(usage.summary) };

        yield { items: [{ ...usage, summary }], cursor: [summary.day], notes: summary.notes };
      }
    },

    async save(transaction, days) {
      for (const usage of days) await saveDay(transaction, reading.source, usage);
    },
  };
}

/** Takes only the edges from days whose usage is stored already. */
export function edgesPass(reading: UsageReading, days: Day[]): Pass<EdgeObservation> {
  const { source } = reading;

  return {
    isHousekeeping: true,

    async *read(after) {
      for await (const { edges, summary } of tallies(reading, days, after)) {
        yield { items: edges, cursor: [summary.day] };
      }
    },

    save: (transaction, edges) =>
      addReports(transaction, parserOf(source), edges, source.reads.sql.statements),
  };
}

/** Applies the current config to stored days that the source no longer has. */
export function droppedDaysPass({ source, settings }: UsageReading, days: Day[]): Pass<Day> {
  const filter = createFilter(source.reads.filters);

  const isAdmitted = (key: string): boolean => {
    const name = parseTableName(key);

    return name === undefined || filter(name) === undefined;
  };

  const restrict = async ({ db }: View, queries: QueryDay[]): Promise<QueryDay[]> => {
    const texts = await readStatements(
      db,
      queries.flatMap(({ statementId }) => statementId ?? []),
    );

    const admitted = queries
      .map(({ statementId, tables, writes, isListed, ...query }) => ({
        ...query,
        tables: tables.filter(isAdmitted),
        writes: writes.filter(isAdmitted),
        isListed: isListed && settings.includeQueries,
        sql: texts.get(statementId ?? '') ?? '',
      }))
      .filter(({ tables }) => tables.length > 0);

    return withTextsStored(db, source, admitted);
  };

  return {
    isHousekeeping: true,

    async *read(after) {
      for (const day of daysAfter(days, after)) yield { items: [day], cursor: [day] };
    },

    async save(transaction, page) {
      for (const day of page) {
        await changeQueriesOn(transaction, source.id, day, (queries) =>
          restrict(transaction, queries),
        );
      }
    },
  };
}

async function* tallies(
  reading: UsageReading,
  days: Day[],
  after: Cursor | undefined,
): AsyncGenerator<DayUsage> {
  const { step, source, settings } = reading;
  const attributor = new Attributor(reading);

  for (const day of daysAfter(days, after)) {
    const tally = new DayTally(day, settings);

    for await (const page of statementsOn(source, day).values(step.view)) {
      for (const statement of await attributor.attribute(page)) tally.add(statement);

      await step.yieldIfDue();
    }

    yield tally.finish();
  }
}

function daysAfter(days: Day[], cursor: Cursor | undefined): Day[] {
  return days.filter((day) => day > (cursor?.[0] ?? ''));
}

function statementsOn({ id }: Source, day: Day): Spool<StatementRuns> {
  return new Spool('statements', id, day);
}

async function saveDay(
  transaction: View,
  source: Source,
  { tables, queries, edges, summary }: DigestedDay,
): Promise<void> {
  await putUsage(transaction, source.id, {
    summary,
    tables,
    queries: await withTextsStored(transaction.db, source, queries),
  });

  await addReports(transaction, parserOf(source), edges, source.reads.sql.statements);
}

async function withTextsStored(
  db: Db,
  source: Source,
  queries: DayUsage['queries'],
): Promise<QueryDay[]> {
  const texts = queries.map(({ sql }) => keptText(sql, source.reads.sql.statements));

  await putStatements(
    db,
    texts.flatMap((text) => text || []),
  );

  return queries.map(({ sql: _, ...query }, index) => ({
    ...query,
    statementId: texts[index] ? statementId(texts[index]) : null,
  }));
}
