import type { UnityConfig } from '../config/source-config.js';
import type { Page } from '../model/source.js';
import type { Day } from '../model/time.js';
import type { StatementRuns } from '../model/usage.js';
import { keptText, maskForParsing } from '../sql/mask.js';
import type { Reporter } from '../store/observations.js';
import type { View } from '../store/schema.js';
import { Spool } from '../store/spool.js';
import { putStatements, statementId } from '../store/statements.js';
import { putUsage } from '../store/usage.js';
import { DayTally, type DayUsage } from '../usage/day-tally.js';
import { Attributor, type UsageReading } from './attribute-statements.js';
import type { Pass } from './checkpoint-loop.js';
import { addReports } from './observation-passes.js';

/** More is cut before it is stored. The parser would refuse it anyway. */
const LONGEST_STATEMENT = 300_000;

export function parserOf({ id }: UnityConfig): Reporter {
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
export function tallyPass(reading: UsageReading, days: Day[]): Pass<DayUsage> {
  const { step, source, settings } = reading;
  const attributor = new Attributor(reading);

  return {
    isHousekeeping: true,

    async *read(after): AsyncGenerator<Page<DayUsage>> {
      for (const day of days.filter((each) => each > (after?.[0] ?? ''))) {
        const tally = new DayTally(day, settings);

        for await (const page of statementsOn(source, day).values(step.view)) {
          for (const statement of await attributor.attribute(page)) tally.add(statement);

          await step.breathe();
        }

        const usage = tally.finish();

        yield { items: [usage], cursor: [day], notes: usage.summary.notes };
      }
    },

    async save(transaction, days) {
      for (const usage of days) await saveDay(transaction, source, usage);
    },
  };
}

function statementsOn({ id }: UnityConfig, day: Day): Spool<StatementRuns> {
  return new Spool('statements', id, day);
}

async function saveDay(
  transaction: View,
  source: UnityConfig,
  { tables, queries, edges, summary }: DayUsage,
): Promise<void> {
  const policy = source.reads.sql.statements;
  const texts = queries.map(({ sql }) => keptText(sql, policy));

  await putStatements(
    transaction.db,
    texts.filter((text) => text !== null),
  );

  await putUsage(transaction, source.id, {
    summary,
    tables,
    queries: queries.map(({ sql: _, ...query }, index) => ({
      ...query,
      statementId: texts[index] ? statementId(texts[index]) : null,
    })),
  });

  await addReports(transaction, parserOf(source), edges, policy);
}
