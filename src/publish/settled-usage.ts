import { isEqual } from 'es-toolkit/predicate';
import { VERSION } from '../config/version.js';
import { isOvertaken, listRuns } from '../engine/runs.js';
import { daysChangedSince, readUsageOf } from '../features/usage/store.js';
import { addDays, daysFrom } from '../model/time.js';
import type { Db } from '../store/schema.js';
import { digest } from '../text/digest.js';
import { listPublications, type Publication } from './ledger/publications.js';
import type { PublicationScope } from './scope.js';
import { NOTHING_SETTLED, type SettledUsage } from './sink.js';
import type { SourceView } from './source-view.js';

// Most of what a sink lists is past days of usage. A day that the last publication delivered, and
// that has not changed since, is settled: its records are not made again just to be compared.

/** Stands for all that a day's records depend on, besides the day's own rows and its tables. */
export function settingsDigest({ sourceViews }: PublicationScope): string {
  const settings = sourceViews.map(({ source: { id, urns, datahub }, sources, masking }) => {
    const naming = [...sources.values()].map(({ urns, metastore }) => ({ urns, metastore }));

    return { id, urns, datahub, masking, naming };
  });

  return digest(JSON.stringify([VERSION, settings]));
}

/** The run of the publication before this one, if that left nothing unsent and had the same settings. */
export async function lastRunSent(db: Db, current: Publication): Promise<number | undefined> {
  const all = await listPublications(db, { sink: current.sink });
  const last = all.findLast(({ id }) => id < current.id);
  if (last === undefined || current.isFull || !current.settings) return undefined;

  const isWhole = last.status === 'complete' && last.counts.refused === 0;
  const isComparable =
    last.settings === current.settings && !isOvertaken(last.run, await listRuns(db));

  return isWhole && isComparable ? last.run : undefined;
}

export async function settledSince(
  run: number,
  { view, source }: SourceView,
): Promise<SettledUsage> {
  const [[earlier], [now]] = [
    await readUsageOf({ ...view, run }, 'coverage', [source.id]),
    await readUsageOf(view, 'coverage', [source.id]),
  ];
  if (!earlier || !now || !isEqual(earlier.content.settings, now.content.settings))
    return NOTHING_SETTLED;

  // The last day of a window may be covered only in part.
  const [before, after] = [earlier, now].map(({ content: { firstDay, lastDay } }) =>
    daysFrom(firstDay, addDays(lastDay, -1)),
  );
  const changed = await daysChangedSince(view, source.id, run);

  return { run, days: new Set(after?.filter((day) => before?.includes(day) && !changed.has(day))) };
}
