import { z } from 'zod';
import { readWatermark } from '../../engine/increments.js';
import { listSourceWideScopes } from '../../engine/scopes.js';
import { listSources } from '../../engine/source-records.js';
import type { Step } from '../../engine/step.js';
import { isNamed, isScheduled, type Use } from '../../model/consumers.js';
import { DAY_MS, isoTime, startOfDay } from '../../model/time.js';
import { batchesOf } from '../../store/batches.js';
import { Precomputed } from '../../store/precomputed.js';
import type { View } from '../../store/schema.js';
import { ReportedConsumer, toReportedConsumer } from '../consumers/consumer-report.js';
import { readConsumerNames } from '../consumers/names.js';
import type { StoredActivity } from '../consumers/store.js';
import { UseReader } from '../consumers/use-reader.js';
import { combineUses, mergeUses } from '../consumers/uses.js';
import { readSummaries } from '../inventory/store/tables.js';
import { cadenceOf } from './cadence.js';

/** A table, or one of the jobs that write it, that has missed its usual cadence. */
export const StalledFeed = z.object({
  table: z.string(),
  by: ReportedConsumer.or(z.null()).describe('Who wrote it last.'),
  last_written: z.string(),
  usual_days: z.int().describe('The usual pause between two writes.'),
  silent_days: z.int(),
  has_other_writers: z.boolean().describe('Only this job has stopped.'),
  is_still_read: z.boolean().describe('The table has been read since.'),
});

export type StalledFeed = z.infer<typeof StalledFeed>;

const STALLED = new Precomputed<StalledFeed[]>('stalled feeds');

/** Undefined for a run that is older than the last two, whose uses are no longer kept. */
export function readStalledFeeds(view: View): Promise<StalledFeed[] | undefined> {
  return STALLED.read(view);
}

export function putStalledFeeds(transaction: View, feeds: StalledFeed[]): Promise<void> {
  return STALLED.put(transaction, feeds);
}

/** Picks out the few tables that may have stalled, while every use passes by. */
export class StallSearch {
  readonly #seenUntil: Map<string, number>;
  /** Each table's key, with the time up to which its writes would have been seen. */
  readonly #suspects = new Map<string, number>();

  private constructor(seenUntil: Map<string, number>) {
    this.#seenUntil = seenUntil;
  }

  static async open(view: View): Promise<StallSearch> {
    return new StallSearch(await readEndsOfEvents(view));
  }

  add({ node, source, uses }: StoredActivity): void {
    const now = this.#seenUntil.get(source);
    const writes = uses.filter(({ role }) => role === 'write');

    if (now !== undefined && overdueAmong(writes, now).length > 0) this.#suspects.set(node, now);
  }

  /** Looks at the suspects again, with all that every source knows of them and their aliases. */
  async finish(step: Step): Promise<StalledFeed[]> {
    const { view } = step;
    const reader = new UseReader(view);
    const feeds: StalledFeed[] = [];

    for (const keys of batchesOf([...this.#suspects.keys()].sort())) {
      const tables = await readSummaries(view, keys);
      const useOf = await reader.read([...tables.keys()]);
      const names = await readConsumerNames(
        view,
        [...tables.keys()].flatMap((key) => useOf(key).writes),
      );

      for (const { key, fullName, type } of tables.values()) {
        const now = this.#suspects.get(key) as number;
        const { writes, lastRead, lastWrite } = useOf(key);

        for (const write of type === 'VIEW' ? [] : overdueAmong(mergeUses(writes), now)) {
          feeds.push({
            table: fullName,
            by: isNamed(write) ? toReportedConsumer(write, names) : null,
            last_written: isoTime(write.lastSeen),
            usual_days: cadenceOf(write)?.usualDays ?? 0,
            silent_days: Math.floor((now - write.lastSeen) / DAY_MS),
            has_other_writers: (lastWrite ?? 0) > write.lastSeen,
            is_still_read: (lastRead ?? 0) > write.lastSeen,
          });
        }
      }

      await step.yieldIfDue();
    }

    return feeds;
  }
}

/** All of a table's writes as one, if they are overdue together. Otherwise each job that is overdue alone. */
function overdueAmong(writes: Use[], now: number): Use[] {
  if (writes.length === 0) return [];

  const isOverdue = (use: Use): boolean => (cadenceOf(use)?.overdueAt ?? now) < now;
  const together = combineUses(writes.map((write) => ({ ...write, columns: [] })));

  return isOverdue(together) ? [together] : writes.filter(isScheduled).filter(isOverdue);
}

/** For each source, the time up to which it has shown every write. Silence after that means nothing. */
async function readEndsOfEvents(view: View): Promise<Map<string, number>> {
  const scopes = await listSourceWideScopes(view);
  const ends = new Map<string, number>();

  for (const { id } of await listSources(view)) {
    const has = (feature: string): boolean =>
      scopes.some(
        (scope) => scope.source === id && scope.feature === feature && scope.lastGoodRead,
      );

    const lineage = has('table_lineage') ? await readWatermark(view, id, 'lineage') : undefined;
    const usage = has('usage') ? await readWatermark(view, id, 'usage') : undefined;

    // The lineage of an export can end earlier than its other files.
    const lastDay = Object.keys(lineage?.signatures?.lineage ?? {})
      .sort()
      .at(-1);
    const times = [
      lineage?.end,
      usage?.end,
      lastDay ? startOfDay(lastDay) + DAY_MS : undefined,
    ].filter((time) => time !== undefined);

    if (times.length > 0) ends.set(id, Math.min(...times));
  }

  return ends;
}
