import { sum } from 'es-toolkit/math';
import { z } from 'zod';
import { readUsageOf } from '../../../features/usage/store.js';
import { groupBy } from '../../../model/collections.js';
import { addDays, type Day, dayOf } from '../../../model/time.js';
import { byName, identity } from '../api.js';
import { mapOrRefuse } from '../map-or-refuse.js';
import { type RecordKind, waitingFor } from '../record-kind.js';

interface DailyCount {
  date: Day;
  count: number;
}

const RETENTION_DAYS = 30;

const summarised = identity.extend({
  usageSummary: z
    .object({ date: z.string(), dailyStats: z.object({ count: z.number() }) })
    .nullish(),
});

/**
 * A table's reads on each completed day, oldest first. The server adds each count to the schema's
 * and the database's totals, so a count that it already has is never resent, whatever the ledger
 * says.
 */
export const usage: RecordKind<{ fqn: string; days: DailyCount[] }, DailyCount | null> = {
  name: 'usage',

  async *read(sourceView, naming, after) {
    const today = dayOf(sourceView.run.startedAt);
    const oldest = addDays(today, -RETENTION_DAYS);

    for await (const { items, cursor } of sourceView.tableNames(after, 500)) {
      const keys = items.map(({ key }) => key);

      const rows = (await readUsageOf(sourceView.view, 'table', keys)).filter(
        ({ content: { day, reads } }) => reads > 0 && day >= oldest && day < today,
      );
      const byTable = groupBy(rows, ({ subject }) => subject);

      const records = items.flatMap(({ key, name }) => {
        // Each workspace reports its own reads.
        const days = [...groupBy(byTable.get(key) ?? [], ({ content }) => content.day)].map(
          ([date, alike]) => ({ date, count: sum(alike.map(({ content }) => content.reads)) }),
        );
        const fqn = naming.fqn(name);

        return days.length === 0
          ? []
          : { key: `usage ${fqn}`, body: { fqn, days }, essence: days.at(-1) };
      });

      yield { items: records, cursor };
    }
  },

  send: ({ api }, changes) =>
    mapOrRefuse(changes, async ({ body: { fqn, days }, earlier = null, isFull }) => {
      const table = await api.find(byName('tables', fqn, 'fields=usageSummary'), summarised);
      if (table === undefined) return { accepted: earlier, waiting: waitingFor('usage record') };

      const { date = '', dailyStats: { count = 0 } = {} } = table.usageSummary ?? {};
      const known = [count > 0 ? { date, count } : null, isFull ? null : earlier];

      for (const day of days.filter((next) => known.every((last) => isAfter(next, last)))) {
        await api.write('POST', byName('usage/table', fqn), day);
      }

      return { accepted: days.at(-1) ?? null };
    }),
};

/** A higher count for the same day is newer too: an export can end in the middle of a day. */
function isAfter(day: DailyCount, last: DailyCount | null): boolean {
  return (
    last === null || day.date > last.date || (day.date === last.date && day.count > last.count)
  );
}
