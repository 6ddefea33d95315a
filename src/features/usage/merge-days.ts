import { chunk } from 'es-toolkit/array';
import { sumBy } from 'es-toolkit/math';
import type { NamedPass } from '../../engine/checkpoint-loop.js';
import { Spool } from '../../engine/spool.js';
import { groupBy } from '../../model/collections.js';
import type { Observation } from '../../model/lineage.js';
import { unresolvedNodes } from '../../model/observation-key.js';
import type { Day } from '../../model/time.js';
import type { Source } from '../../sources/source.js';
import type { View } from '../../store/schema.js';
import type { DayReplacement } from '../lineage/day-replacement.js';
import { usesIn } from '../lineage/observations.js';
import { type OriginRecord, putOrigins } from '../origins/store.js';
import type { UsageReading } from './attribute-statements.js';

// Most tables are used on many days. So each day leaves its observations in the spool, and many days
// are merged before any is stored. It also means that the shards of days write no row in common.

const OBSERVATIONS_PER_ROW = 1000;
const TARGETS_PER_PAGE = 500;

/** Days are merged until they have this many uses, which take about 100 MB. */
const USES_IN_MEMORY = 200_000;

export async function spoolForMerging(
  view: View,
  source: Source,
  day: Day,
  { observations, origins }: { observations: Observation[]; origins: OriginRecord[] },
): Promise<void> {
  const rows = chunk(observations, OBSERVATIONS_PER_ROW);

  await observationsOn(source, day).put(view, new Map(rows.map((row, at) => [`${at}`, row])));
  await originsByDay(source).put(view, new Map([[day, origins]]));
}

/** The cursor is the first day of those that are being merged, and the last target that was stored. */
export function mergePass(
  { step, source }: UsageReading,
  days: Day[],
  replacement: DayReplacement,
): NamedPass<Observation> {
  return {
    name: 'merging',
    source: source.id,
    isHousekeeping: true,

    async *read([resumedDay = '', lastStored = ''] = []) {
      const remaining = days.filter((day) => day >= resumedDay);

      while (remaining[0] !== undefined) {
        const firstDay = remaining[0];
        const rows: Observation[][] = [];

        for (let uses = 0; uses < USES_IN_MEMORY && remaining.length > 0; ) {
          const ofDay = await observationsOn(source, remaining.shift() ?? '').readAll(step.view);

          rows.push(...ofDay);
          uses += sumBy(ofDay.flat(), (observation) => 1 + usesIn(observation).length);
          await step.yieldIfDue();
        }

        const byTarget = groupBy(rows.flat(), (observation) => unresolvedNodes(observation).to);
        const after = firstDay === resumedDay ? lastStored : '';
        const targets = [...byTarget.keys()].filter((target) => target > after).sort();

        for (const page of chunk(targets, TARGETS_PER_PAGE)) {
          const items = page.flatMap((target) => byTarget.get(target) ?? []);

          yield { items, cursor: [firstDay, ...page.slice(-1)] };
        }
      }
    },

    save: (transaction, observations) => replacement.add(transaction, observations),

    async finish(transaction) {
      const origins = await originsByDay(source).readAll(transaction);

      await putOrigins(transaction, source.id, origins.flat());
      for (const day of days) await observationsOn(source, day).clear(transaction);
    },
  };
}

function observationsOn({ id }: Source, day: Day): Spool<Observation[]> {
  return new Spool('observations', id, day);
}

function originsByDay({ id }: Source): Spool<OriginRecord[]> {
  return new Spool('origins', id);
}
