import { tablesStoredSince } from '../../../features/inventory/store/records.js';
import { readQueryDays, readUsageOf } from '../../../features/usage/store.js';
import { groupBy } from '../../../model/collections.js';
import type { TableName } from '../../../model/names.js';
import { DAY_MS, type Day, daysFrom, startOfDay } from '../../../model/time.js';
import type { Coverage, TableDay } from '../../../model/usage.js';
import { NOTHING_SETTLED, type SinkRecord } from '../../sink.js';
import type { SourceView } from '../../source-view.js';
import type { EntityAspects, Lister } from '../entity.js';
import { rulesOf, tableUrn } from '../naming.js';
import { CountedUsers } from './counted-users.js';
import { dayRecord } from './events.js';
import { withTexts } from './stored-queries.js';
import { idleDay, operationEvents, readsEvent, type UsageContext } from './table-events.js';

/** Each can bring a record for every day of the window. */
const TABLES_PER_PAGE = 100;

/** Who read and wrote each table on each day. */
export const listTableUsage: Lister = async function* (
  sourceView,
  after,
  settled = NOTHING_SETTLED,
) {
  const { source, view } = sourceView;
  const [{ content: coverage } = {}] = await readUsageOf(view, 'coverage', [source.id]);
  if (coverage === undefined) return;

  const rules = rulesOf(sourceView);
  const idleDays = source.datahub.marksIdleDays ? daysMostlyCovered(coverage) : [];
  const unsettledIdleDays = idleDays.filter((day) => !settled.days.has(day));

  for await (const { items: tables, cursor } of sourceView.list('tables', after, TABLES_PER_PAGE)) {
    const keys = tables.map(({ key }) => key);
    const changed = await tablesStoredSince(view, source.id, settled.run, keys);
    const others = keys.filter((key) => !changed.has(key));

    const rows = [
      ...(await readUsageOf(view, 'table', changed)),
      ...(await readUsageOf(view, 'table', others, [...settled.days])),
    ].filter((row) => row.source === source.id);

    const byTable = groupBy(rows, ({ subject }) => subject);
    const active = rows.map(({ content }) => content);
    const context = await contextFor(sourceView, coverage, active);

    const items = tables.flatMap(({ key, name, content: { stamp } }) => {
      const urn = tableUrn({ name: name as TableName, stamp }, rules);
      const days = (byTable.get(key) ?? []).map(({ content }) => content);

      return recordsOf(urn, days, changed.has(key) ? idleDays : unsettledIdleDays, context);
    });

    yield { items, cursor };
  }
};

/** A row of zeros says that nobody came, which a sliver of a day cannot show. */
function daysMostlyCovered({ firstDay, lastDay, end }: Coverage): Day[] {
  return daysFrom(firstDay, lastDay).filter((day) => end - startOfDay(day) >= DAY_MS / 2);
}

async function contextFor(
  sourceView: SourceView,
  { settings }: Coverage,
  days: TableDay[],
): Promise<UsageContext> {
  const { id, datahub } = sourceView.source;

  const wanted = days.flatMap(({ day, topQueries, operations }) =>
    [...topQueries, ...operations].flatMap(({ query }) => (query === null ? [] : { day, query })),
  );
  const queries = await withTexts(sourceView, await readQueryDays(sourceView.view, id, wanted));
  const found = new Map(queries.map((each) => [`${each.day} ${each.query}`, each]));

  return {
    audience: new CountedUsers(datahub.user_email_pattern),
    longestQuery: Math.floor(datahub.queries_character_limit / Math.max(settings.topQueries, 1)),
    findQuery: (day, fingerprint) => found.get(`${day} ${fingerprint}`),
  };
}

function recordsOf(
  urn: string,
  active: TableDay[],
  idleDays: Day[],
  context: UsageContext,
): SinkRecord<EntityAspects>[] {
  const days = new Map([...idleDays.map(idleDay), ...active].map((usage) => [usage.day, usage]));

  return [...days.values()].flatMap((usage) => {
    const reads = readsEvent(usage, context, idleDays.includes(usage.day));
    const events = [...(reads ? [reads] : []), ...operationEvents(urn, usage, context)];

    return events.length === 0 ? [] : dayRecord({ urn, type: 'dataset' }, usage.day, events);
  });
}
