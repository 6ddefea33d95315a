import type { Day } from '../../../model/time.js';
import type { TableDay, WriteOperation } from '../../../model/usage.js';
import { defined, WHOLE_TABLE } from '../aspects.js';
import { userUrn } from '../urns.js';
import type { CountedUsers } from './counted-users.js';
import { dailyEvent, type Event } from './events.js';
import { type QueryWithText, urnOfQuery } from './stored-queries.js';

export interface UsageContext {
  audience: CountedUsers;
  /** The most characters that one top query may have. */
  longestQuery: number;
  findQuery(day: Day, fingerprint: string | null): QueryWithText | undefined;
}

const OPERATION_TYPES = new Map([
  ['INSERT', 'INSERT'],
  ['COPY', 'INSERT'],
  ['UPDATE', 'UPDATE'],
  ['MERGE', 'UPDATE'],
  ['DELETE', 'DELETE'],
  ['TRUNCATE', 'DELETE'],
  ['CREATE', 'CREATE'],
  ['REPLACE', 'CREATE'],
]);

const CUT = ' ...';

export function idleDay(day: Day): TableDay {
  return { day, reads: 0, users: {}, topQueries: [], columns: {}, operations: [] };
}

/** Undefined if no admitted user read the table, unless `evenIfIdle` is set. */
export function readsEvent(
  usage: TableDay,
  { audience, longestQuery, findQuery }: UsageContext,
  evenIfIdle: boolean,
): Event | undefined {
  const { total, users } = audience.narrow(usage.reads, usage.users);
  if (total === 0 && !evenIfIdle) return undefined;

  const topQueries = usage.topQueries
    .flatMap(({ query }) => findQuery(usage.day, query) ?? [])
    .filter((query) => audience.hasRun(query));

  return dailyEvent('datasetUsageStatistics', usage.day, {
    uniqueUserCount: users.length,
    totalSqlQueries: total,
    topSqlQueries: topQueries.map(({ sql }) => cutTo(longestQuery, sql)),
    userCounts: users.map(([user, count]) =>
      defined({ user: userUrn(user), count, userEmail: user.includes('@') ? user : undefined }),
    ),
    fieldCounts: Object.entries(total === 0 ? {} : usage.columns).map(([fieldPath, count]) => ({
      fieldPath,
      count,
    })),
  });
}

/** Each is dated to its last run, and not to the harvest, so that it is sent once. */
export function operationEvents(
  dataset: string,
  { day, operations }: TableDay,
  { audience, findQuery }: UsageContext,
): Event[] {
  const toEvent = (write: WriteOperation, index: number, all: WriteOperation[]): Event => {
    const query = findQuery(day, write.query);
    const sharesInstant = all[index - 1]?.lastRun === write.lastRun;

    return {
      aspectName: 'operation',
      aspect: defined<unknown>({
        timestampMillis: write.lastRun,
        partitionSpec: WHOLE_TABLE,
        // Without it, the server would take two writes of one millisecond for one.
        messageId: sharesInstant ? `${write.operation} ${write.query}` : undefined,
        actor: write.lastUser && userUrn(write.lastUser),
        operationType: OPERATION_TYPES.get(write.operation) ?? 'UNKNOWN',
        sourceType: 'DATA_PLATFORM',
        lastUpdatedTimestamp: write.lastRun,
        queries: query?.isListed ? [urnOfQuery(query, dataset)] : undefined,
      }),
    };
  };

  return operations.filter(({ lastUser }) => audience.admits(lastUser)).map(toEvent);
}

function cutTo(length: number, sql: string): string {
  if (sql.length <= length) return sql;

  return sql.slice(0, Math.max(0, length - CUT.length)).replace(/[\ud800-\udbff]$/, '') + CUT;
}
