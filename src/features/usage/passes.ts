import { compact } from 'es-toolkit/array';
import { type NamedPass, readList } from '../../engine/checkpoint-loop.js';
import { createFilter } from '../../model/filters.js';
import type { Observation } from '../../model/lineage.js';
import { parseTableName } from '../../model/names.js';
import type { Cursor } from '../../model/reads.js';
import type { Day } from '../../model/time.js';
import type { DaySummary, QueryDay } from '../../model/usage.js';
import type { Source } from '../../sources/source.js';
import { keptText } from '../../sql/mask.js';
import type { Db } from '../../store/schema.js';
import { addReports } from '../lineage/passes/observations.js';
import type { Reporter } from '../lineage/store/observations.js';
import { putStatements, readStatements, statementId } from '../lineage/store/statements.js';
import type { OriginRecord } from '../origins/store.js';
import { toOrigins } from '../origins/to-origins.js';
import { Attributor, type UsageReading } from './attribute-statements.js';
import { DayTally, type DayUsage } from './day-tally.js';
import { spoolForMerging } from './merge-days.js';
import { statementsOn, temporaryViewsOn } from './spool-days.js';
import { changeQueriesOn, putUsage } from './store.js';
import { TableDigests } from './table-digests.js';
import { TemporaryViews } from './temporary-views.js';

type DigestedDay = DayUsage & { summary: DaySummary; origins: OriginRecord[] };

export interface UsageShard {
  name: string;
  /** Its place among the shards, from 0 up to 1. */
  place: number;
}

export function parserOf({ id }: Source): Reporter {
  return { source: id, origin: 'parsed_statement' };
}

/** Commits a day at a time, since a table's top queries are known only when the day is whole. */
export function tallyPass(
  reading: UsageReading,
  shard: UsageShard,
  days: Day[],
): NamedPass<DigestedDay> {
  const { step, source } = reading;
  const digests = new TableDigests(reading);

  return {
    name: `tally of ${shard.name}`,
    source: source.id,
    isHousekeeping: true,

    async *read(after) {
      for await (const usage of tallies(reading, days, after, shard.place)) {
        const summary = { ...usage.summary, tablesDigest: await digests.of(usage.summary) };

        const origins = await toOrigins(step, source, usage.creations);

        yield { items: [{ ...usage, summary, origins }], cursor: [summary.day] };
      }
    },

    async save(transaction, days) {
      for (const { tables, queries, observations, origins, summary } of days) {
        const stored = await withTextsStored(transaction.db, source, queries);

        await putUsage(transaction, source.id, summary, tables, stored);
        await spoolForMerging(transaction, source, summary.day, { observations, origins });
        await statementsOn(source, summary.day).clear(transaction);
      }
    },
  };
}

/** Takes only the edges and the consumers from days whose usage is stored already. */
export function observationsPass(reading: UsageReading, days: Day[]): NamedPass<Observation> {
  const { source } = reading;

  return {
    name: 'kept observations',
    source: source.id,
    isHousekeeping: true,

    async *read(after) {
      for await (const { observations, summary } of tallies(reading, days, after)) {
        yield { items: observations, cursor: [summary.day] };
      }
    },

    save: (transaction, observations) =>
      addReports(transaction, parserOf(source), observations, source.reads.sql.statements),
  };
}

/** Applies the current config to stored days that the source no longer has. */
export function droppedDaysPass({ source, settings }: UsageReading, days: Day[]): NamedPass<Day> {
  const filter = createFilter(source.reads.filters);

  const isAdmitted = (key: string): boolean => {
    const name = parseTableName(key);

    return name === undefined || filter(name) === undefined;
  };

  const restrict = async (db: Db, queries: QueryDay[]): Promise<QueryDay[]> => {
    const texts = await readStatements(db, compact(queries.map((query) => query.statementId)));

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
    name: 'dropped days',
    source: source.id,
    isHousekeeping: true,
    read: readList(days, (day) => day, 1),

    async save(transaction, page) {
      for (const day of page) {
        await changeQueriesOn(transaction, source.id, day, (queries) =>
          restrict(transaction.db, queries),
        );
      }
    },
  };
}

async function* tallies(
  reading: UsageReading,
  days: Day[],
  [after = '']: Cursor = [],
  place = 0,
): AsyncGenerator<DayUsage> {
  const { step, source, settings } = reading;
  const attributor = new Attributor(reading);

  for (const day of days.filter((each) => each > after)) {
    const tally = new DayTally(day, settings, createFilter(source.reads.filters));
    const temporary = new TemporaryViews();

    for await (const { items } of temporaryViewsOn(source, day).pages(step.view)) {
      for (const runs of items) {
        await temporary.add(runs);
        await step.yieldIfDue();
      }
    }

    // Shards meet mostly the same statements, whose ids are hexadecimal. Each begins to parse at a
    // place of its own, and finds the rest parsed by the others.
    if (place > 0 && day === days[0]) {
      const id = Math.floor(place * 16).toString(16);

      for await (const { items } of statementsOn(source, day).pages(step.view, [id]))
        await attributor.attribute(items, temporary);
    }

    for await (const { items } of statementsOn(source, day).pages(step.view)) {
      for (const statement of await attributor.attribute(items, temporary)) tally.add(statement);

      await step.yieldIfDue();
    }

    yield tally.finish();
  }
}

async function withTextsStored(
  db: Db,
  source: Source,
  queries: DayUsage['queries'],
): Promise<QueryDay[]> {
  const texts = queries.map(({ sql }) => keptText(sql, source.reads.sql.statements));

  await putStatements(db, compact(texts));

  return queries.map(({ sql: _, ...query }, index) => ({
    ...query,
    statementId: texts[index] ? statementId(texts[index]) : null,
  }));
}
