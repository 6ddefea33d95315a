import { memoize } from 'es-toolkit/function';
import { getOrCreate, groupBy } from '../../model/collections.js';
import { type Consumer, consumerKey, isScheduled } from '../../model/consumers.js';
import { dayNumber, daysIn } from '../../model/day-sets.js';
import { type Edge, nodeKey, tableKeyOf } from '../../model/lineage.js';
import { isCopying } from '../../model/origins.js';
import { DAY_MS } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { type PlacedUse, summarise, type TableUse } from '../consumers/use-reader.js';
import { listRecords } from '../inventory/store/records.js';
import { type ActiveEdge, activeEdgesAround } from '../lineage/store/edges.js';

/** Long enough for a daily, a monthly and a quarterly schedule to have run a second time. */
const DAYS_TO_WAIT = { daily: 7, monthly: 35, quarterly: 95 };

/** Whether a write that was seen only once may yet turn out to be somebody's regular work. */
export function mayRunAgain(
  { by, at, isRepeatable }: { by: Consumer; at: number | null; isRepeatable?: boolean },
  now: number,
): boolean {
  const daysAgo = (now - (at ?? 0)) / DAY_MS;

  // A tool such as dbt can be scheduled outside Databricks, and then shows only as a user.
  if (!isScheduled(by)) return isRepeatable === true && daysAgo < DAYS_TO_WAIT.daily;

  return daysAgo < (isRepeatable ? DAYS_TO_WAIT.quarterly : DAYS_TO_WAIT.monthly);
}

/** Tells the reads that only made a copy from the rest, since being copied is no use of a table. */
export class OneOffCopies {
  readonly #view: View;
  /** For each table that was copied, the day on which each of its copies was made. */
  readonly #days = new Map<string, Map<string, number>>();

  private constructor(view: View) {
    this.#view = view;
  }

  static async load(view: View, now: number): Promise<OneOffCopies> {
    const copies = new OneOffCopies(view);

    for await (const { items } of listRecords(view, { kind: 'origins' })) {
      for (const { key, content: origin } of items) {
        const source = tableKeyOf(origin.from[0]);
        if (!source || !isCopying(origin) || mayRunAgain(origin, now)) continue;

        getOrCreate(copies.#days, source, () => new Map()).set(key, dayNumber(origin.at));
      }

      await takeTurn();
    }

    return copies;
  }

  /** Whether all that ever went along an edge is the write that made a copy. */
  includes(edge: ActiveEdge): boolean {
    const day = this.#dayOf(edge);

    return day !== undefined && edge.writers.every(({ days }) => isWithin(days, new Set([day])));
  }

  /** Prepares for the use of many tables at once. The result takes the copying out of one of them. */
  async filterFor(uses: TableUse[]): Promise<(use: TableUse) => TableUse> {
    // Aliases share one use, and there can be thousands of them.
    const nodes = [...new Set(uses)].flatMap(({ reads }) => reads.map(({ node }) => node));
    const copied = new Set(nodes.filter((node) => this.#days.has(node)));

    const edges = await activeEdgesAround(this.#view, copied, 'downstream');
    const tests = new Map(
      [...groupBy(edges, ({ source }) => nodeKey(source))].map(([node, outflows]) => [
        node,
        this.#copyingAlong(outflows),
      ]),
    );

    return memoize((use: TableUse) => {
      const reads = use.reads.filter((read) => !tests.get(read.node)?.(read));

      return reads.length === use.reads.length ? use : summarise(reads, use.writes);
    });
  }

  /** A read only copied if it fell on the day of a copy, and its consumer fed nothing else. */
  #copyingAlong(outflows: ActiveEdge[]): (read: PlacedUse) => boolean {
    const copyDays = new Set<number | undefined>();
    const feeders = new Set<string>();
    const nameOf = (consumer: Consumer): string => consumerKey({ ...consumer, workspace: null });

    for (const edge of outflows) {
      if (this.includes(edge)) copyDays.add(this.#dayOf(edge));
      else for (const writer of edge.writers) feeders.add(nameOf(writer));
    }

    return (read) =>
      read.role !== 'read' && !feeders.has(nameOf(read)) && isWithin(read.days, copyDays);
  }

  #dayOf({ source, target }: Edge): number | undefined {
    return this.#days.get(nodeKey(source))?.get(nodeKey(target));
  }
}

function isWithin(days: PlacedUse['days'], allowed: ReadonlySet<number | undefined>): boolean {
  return daysIn(days).every((day) => allowed.has(day));
}
