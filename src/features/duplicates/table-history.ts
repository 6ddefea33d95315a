import { readLineageWindow } from '../../engine/increments.js';
import { ANONYMOUS, isScheduled, type Use } from '../../model/consumers.js';
import { daysIn } from '../../model/day-sets.js';
import type { Table } from '../../model/inventory.js';
import { tableKeyOf } from '../../model/lineage.js';
import { ONE_WRITE_MS, type TableOrigin } from '../../model/origins.js';
import { DAY_MS, startOfDay } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { UseReader } from '../consumers/use-reader.js';
import { combineUses } from '../consumers/uses.js';
import { isStillRecurring } from '../impact/repetition.js';
import { readCloneParents } from '../inventory/sizes.js';
import { mayRunAgain, OneOffCopies } from '../origins/one-off-copies.js';
import { readLaterWrites, readOrigins } from '../origins/store.js';

export interface Making extends Omit<TableOrigin, 'at' | 'from' | 'createdAt'> {
  at: number | null;
  /** The key of the table that it was made from, if it was made from just one. */
  source: string | undefined;
}

/** How a table was made, and what has been done with it since. */
export interface TableHistory {
  origin: Making | undefined;
  /**
   * Its writes since it was made.
   * - `occasional`: too few to be a schedule, or too long ago to tell.
   * - `stopped`: regular, but no longer.
   */
  writing: 'none' | 'occasional' | 'regular' | 'stopped';
  /** Whether any of those writes came from something other than a job or a pipeline. */
  isWrittenByHand: boolean;
  /** It was altered before the lineage window, so that may have been a write. */
  mayBeRewritten: boolean;
  lastWrite: number | null;
  /** Leaves out reads that only copied it. */
  lastRead: number | null;
  /** The jobs, dashboards and so on that read it. */
  consumers: number;
  /** Those of them that did more than copy it. */
  regularConsumers: number;
}

export const NO_HISTORY: TableHistory = {
  origin: undefined,
  writing: 'none',
  isWrittenByHand: false,
  mayBeRewritten: false,
  lastWrite: null,
  lastRead: null,
  consumers: 0,
  regularConsumers: 0,
};

/** On how many days a table must be written for that to be a routine. */
const DAYS_OF_A_ROUTINE = { byJobs: 2, byOneWriter: 3, byAnyone: 4 };

export class HistoryReader {
  readonly #view: View;
  readonly #now: number;
  readonly #uses: UseReader;
  readonly #copies: OneOffCopies;
  readonly #cloneParents: Map<string, string>;

  private constructor(view: View, now: number, copies: OneOffCopies, parents: Map<string, string>) {
    this.#view = view;
    this.#now = now;
    this.#uses = new UseReader(view);
    this.#copies = copies;
    this.#cloneParents = parents;
  }

  static async open(view: View, now: number): Promise<HistoryReader> {
    const copies = await OneOffCopies.load(view, now);

    return new HistoryReader(view, now, copies, await readCloneParents(view));
  }

  /** Reads the history of many tables at once. Call the result with one of them. */
  async read(keys: string[]): Promise<(key: string, table: Table) => TableHistory> {
    const useOf = await this.#uses.read(keys);
    const withoutCopying = await this.#copies.filterFor(keys.map(useOf));
    const origins = await readOrigins(this.#view, keys);
    const laterWrites = await readLaterWrites(this.#view, keys);

    const window = await readLineageWindow(this.#view);
    const seenSince = window ? startOfDay(window.firstDay) : Number.POSITIVE_INFINITY;

    return (key, { createdAt, updatedAt }) => {
      const use = useOf(key);
      const origin = toMaking(origins.get(key), this.#cloneParents.get(key), createdAt);

      // A write with no origin to explain it is a later one, however soon it came.
      const filledAt = origin?.at ? origin.at + ONE_WRITE_MS : (createdAt ?? 0) - DAY_MS;
      const later = use.writes.filter(({ lastSeen }) => lastSeen > filledAt);
      const wasWrittenBefore = (laterWrites.get(key)?.at ?? Number.NEGATIVE_INFINITY) > filledAt;

      return {
        origin,
        writing:
          this.#routineOf(use.writes, later) ??
          (later.length > 0 || wasWrittenBefore ? 'occasional' : 'none'),
        isWrittenByHand: !later.every(isScheduled),
        mayBeRewritten:
          updatedAt !== null && updatedAt < seenSince && updatedAt > (createdAt ?? 0) + DAY_MS,
        lastWrite: use.lastWrite,
        lastRead: withoutCopying(use).lastRead,
        consumers: use.consumers,
        regularConsumers: withoutCopying(use).consumers,
      };
    };
  }

  /** Writes from before its creation count too, since a load may drop the table and make it again. */
  #routineOf(writes: Use[], later: Use[]): 'regular' | 'stopped' | undefined {
    if (later.some((by) => mayRunAgain({ by, at: by.lastSeen }, this.#now))) return 'regular';
    if (writes.length === 0) return undefined;

    const all = combineUses(writes);
    const { byJobs, byOneWriter, byAnyone } = DAYS_OF_A_ROUTINE;

    const isRoutine =
      daysIn(all.days).length >= (writes.every(isScheduled) ? byJobs : byAnyone) ||
      writes.some(({ days }) => daysIn(days).length >= byOneWriter);
    if (!isRoutine) return undefined;

    return isStillRecurring(all, this.#now) ? 'regular' : 'stopped';
  }
}

/** Databricks' table metrics name the parent of a clone that is older than any lineage. */
function toMaking(
  origin: TableOrigin | undefined,
  cloneParent: string | undefined,
  createdAt: number | null,
): Making | undefined {
  if (origin === undefined && cloneParent === undefined) return undefined;

  const { from = [], kind = null, at = createdAt, by = ANONYMOUS, user = null } = origin ?? {};
  const { isShallow = false, isRepeatable = false, isFiltered = null, renames = [] } = origin ?? {};

  return {
    kind: cloneParent ? 'clone' : kind,
    source: cloneParent ?? (from.length === 1 ? tableKeyOf(from[0]) : undefined),
    at,
    by,
    user,
    isShallow,
    isRepeatable,
    isFiltered: cloneParent ? false : isFiltered,
    renames,
  };
}
