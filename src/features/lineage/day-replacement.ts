import { isDeepStrictEqual } from 'node:util';
import { completePass } from '../../engine/checkpoint-loop.js';
import { before } from '../../engine/runs.js';
import { Spool } from '../../engine/spool.js';
import type { Step } from '../../engine/step.js';
import type { SqlPolicy } from '../../model/definitions.js';
import type { Observation } from '../../model/lineage.js';
import type { IdSet } from '../../store/id-set.js';
import type { View } from '../../store/schema.js';
import { reopenVersions } from '../../store/versions.js';
import { hasLostFacts, withdraw, withHiddenStatement, withUnreadColumns } from './corrections.js';
import { type FactFilter, withoutUsesBefore } from './observations.js';
import { prepareReports, withReport } from './passes/observations.js';
import {
  listObservations,
  putObservations,
  type Reporter,
  readObservations,
  replaceObservations,
  type StoredObservation,
  seenObservations,
} from './store/observations.js';

export interface ReplacedDays {
  reporter: Reporter;
  /** How much of the reports' SQL is kept. */
  policy: SqlPolicy;
  reread: FactFilter;
  /** No fact from before this time is read again. */
  since: number;
  /** Earlier days of use are about to expire. */
  usesExpireAt: number;
}

/**
 * Replaces what a reporter said of some days. An observation keeps only the last time at which each
 * of its facts was seen. So the facts last seen on those days are withdrawn, the new reports are
 * added, and the other days are searched for any fact that has not come back.
 *
 * Facts are withdrawn as the first new report arrives, so that a nightly job's edge is written once.
 */
export class DayReplacement {
  readonly #step: Step;
  readonly #days: ReplacedDays;
  /** The ids of the earlier observations whose facts have been withdrawn. */
  readonly #withdrawn: IdSet;
  /** The keys of the observations that lacked a fact after their first report. */
  readonly #lacking: Spool<string>;

  private constructor(step: Step, days: ReplacedDays, withdrawn: IdSet) {
    this.#step = step;
    this.#days = days;
    this.#withdrawn = withdrawn;
    this.#lacking = new Spool('lacking facts', days.reporter.source, days.reporter.origin);
  }

  static async open(step: Step, days: ReplacedDays): Promise<DayReplacement> {
    return new DayReplacement(step, days, await seenObservations(step.view, days.reporter));
  }

  async add(transaction: View, reported: Observation[]): Promise<void> {
    const { reporter, policy } = this.#days;

    const reports = await prepareReports(transaction, reporter, reported, policy);
    const stored = await readObservations(transaction, reports.keys());

    await this.#replace(transaction, stored, reports);
  }

  /**
   * Call it once every report has been added. It passes on each observation with a fact that did not
   * come back, since a day that was not read again may also have that fact.
   */
  async findLostFacts(
    onLost: (transaction: View, observations: Observation[]) => Promise<void>,
  ): Promise<void> {
    const { view } = this.#step;
    const { reporter, since } = this.#days;
    const task = { source: reporter.source, isHousekeeping: true };

    await completePass<StoredObservation>(this.#step, {
      ...task,
      name: `unreported ${reporter.origin}`,
      read: (after) => listObservations(view, { ...reporter, holdingSince: since }, after),

      save: (transaction, page) => {
        const unreported = page.filter(({ id }) => !this.#withdrawn.has(id));

        return this.#replace(transaction, new Map(unreported.map((row) => [row.key, row])));
      },
    });

    await completePass<string>(this.#step, {
      ...task,
      name: `lost facts of ${reporter.origin}`,
      read: (after) => this.#lacking.pages(view, after),

      save: async (transaction, keys) => {
        const lost = await this.#settle(transaction, keys);

        if (lost.length > 0) await onLost(transaction, lost);
      },
    });
  }

  async #replace(
    transaction: View,
    stored: ReadonlyMap<string, StoredObservation>,
    reports: ReadonlyMap<string, Observation> = new Map(),
  ): Promise<void> {
    const { reporter, policy, reread, usesExpireAt } = this.#days;
    const successors = new Map<string, Observation>();
    const lacking = new Map<string, string>();

    for (const key of new Set([...reports.keys(), ...stored.keys()])) {
      const [row, report] = [stored.get(key), reports.get(key)];
      const isFirstReport = row && row.opened_run < transaction.run && !this.#withdrawn.has(row.id);

      const known = isFirstReport ? withdraw(row.observation, reread) : row?.observation;
      const successor = report ? withReport(known, report, policy) : known;

      if (isFirstReport) this.#withdrawn.add(row.id);
      if (isFirstReport && hasLostFacts(row.observation, successor)) lacking.set(key, key);

      // Each night, a day of a nightly job expires. That must not cost a second write.
      if (successor)
        successors.set(
          key,
          isFirstReport && !lacking.has(key)
            ? withoutUsesBefore(successor, usesExpireAt)
            : successor,
        );
    }

    await replaceObservations(transaction, reporter, [...stored.values()], successors);
    await this.#lacking.put(transaction, lacking);
  }

  /** Restores what was only hidden or unread. Returns the earlier observations that still lack a fact. */
  async #settle(transaction: View, keys: string[]): Promise<Observation[]> {
    const { reporter, reread } = this.#days;
    const current = await readObservations(transaction, keys);

    const unchanged: StoredObservation[] = [];
    const restored: Observation[] = [];
    const lost: Observation[] = [];

    for (const [key, row] of await readObservations(before(transaction), keys)) {
      const [earlier, read] = [row.observation, current.get(key)?.observation];
      const whole = read && withUnreadColumns(earlier, withHiddenStatement(earlier, read), reread);

      if (isDeepStrictEqual(whole, earlier)) unchanged.push(row);
      else if (whole && !isDeepStrictEqual(whole, read)) restored.push(whole);

      if (hasLostFacts(earlier, whole)) lost.push(earlier);
    }

    await reopenVersions(transaction, 'observation', unchanged);
    await putObservations(transaction, reporter, restored);

    return lost;
  }
}
