import { listSubjects, readUsageOf } from '../../../features/usage/store.js';
import { groupBy } from '../../../model/collections.js';
import { sortedUnique } from '../../../text/phrases.js';
import type { SinkRecord } from '../../sink.js';
import type { SourceView } from '../../source-view.js';
import { recordOf } from '../aspects.js';
import type { EntityAspects, Lister } from '../entity.js';
import { type Namer, namerFor, rulesOf } from '../naming.js';
import { queryEntity } from '../queries.js';
import { userUrn } from '../urns.js';
import { CountedUsers } from './counted-users.js';
import { dailyEvent, dayRecord } from './events.js';
import { type QueryWithText, urnOfQuery, urnsOfTables, withTexts } from './stored-queries.js';

/** One day of one of DataHub's queries. */
interface DailyQuery {
  urn: string;
  query: QueryWithText;
  /** Datasets: what it read, and then what it wrote. */
  reads: string[];
  writes: string[];
}

/** The statements of the query history, and how often each was run. */
export const listHistoryQueries: Lister = async function* (sourceView, after, settled) {
  const { source, view } = sourceView;
  if (source.reads.usage === undefined) return;

  const audience = new CountedUsers(source.datahub.user_email_pattern);

  for await (const fingerprints of listSubjects(view, 'query', after?.[0])) {
    const days = (await readUsageOf(view, 'query', fingerprints))
      .filter((row) => row.source === source.id)
      .map(({ content }) => content)
      .filter((day) => day.isListed && audience.hasRun(day));

    const queries = await withTexts(sourceView, days);
    const tables = queries.flatMap((query) => query.tables);
    const namer = await namerFor(sourceView, tables);

    const all = queries.flatMap((query) => dailyQueriesOf(query, namer));
    const byUrn = groupBy(all, ({ urn }) => urn);

    const items = [...byUrn].flatMap(([urn, dailies]) => [
      recordOf(entityOf(sourceView, urn, dailies)),
      ...dailies
        .filter(({ query }) => !settled?.days.has(query.day))
        .flatMap((daily) => popularityOf(daily, audience) ?? []),
    ]);

    yield { items, cursor: fingerprints.slice(-1) };
  }
};

function dailyQueriesOf(query: QueryWithText, namer: Namer): DailyQuery[] {
  const writes = urnsOfTables(query.writes, namer);
  const reads = urnsOfTables(query.tables, namer).filter((urn) => !writes.includes(urn));

  return query.hasManyTargets
    ? writes.map((target) => ({ urn: urnOfQuery(query, target), query, reads, writes: [target] }))
    : [{ urn: urnOfQuery(query), query, reads, writes }];
}

function entityOf(sourceView: SourceView, urn: string, dailies: DailyQuery[]): EntityAspects {
  const { platform, instance } = rulesOf(sourceView);
  const { sql, lastRun, lastUser } = dailies
    .map(({ query }) => query)
    .reduce((newest, each) => (each.lastRun > newest.lastRun ? each : newest));

  const datasets = [
    ...sortedUnique(dailies.flatMap(({ reads }) => reads)),
    ...sortedUnique(dailies.flatMap(({ writes }) => writes)),
  ];
  const subjects = datasets.map((dataset) => ({ dataset }));

  return queryEntity({ urn, sql, platform, instance, subjects, lastRun, lastUser });
}

function popularityOf(
  { urn, query: { day, popularity } }: DailyQuery,
  audience: CountedUsers,
): SinkRecord<EntityAspects> | undefined {
  if (popularity === null) return undefined;

  const { total, users } = audience.narrow(popularity.runs, popularity.users);

  return dayRecord({ urn, type: 'query' }, day, [
    dailyEvent('queryUsageStatistics', day, {
      queryCount: total,
      uniqueUserCount: users.length,
      userCounts: users.map(([user, count]) => ({ user: userUrn(user), count })),
    }),
  ]);
}
