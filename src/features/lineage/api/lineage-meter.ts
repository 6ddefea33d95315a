import type { Step } from '../../../engine/step.js';
import {
  callsLeft,
  type LineageApiLimits,
  type Meter,
  type Quota,
  type Spending,
  spend,
  whenLeft,
} from '../../../model/lineage-quota.js';
import { readMeta, writeMeta } from '../../../store/meta.js';

/** Keeps a workspace's lineage calls within their quota, across attempts, runs and workers. */
export class LineageMeter {
  readonly #step: Step;
  readonly #quota: Quota;
  readonly #host: string;

  constructor(step: Step, { host, quota }: LineageApiLimits) {
    this.#step = step;
    this.#quota = quota;
    this.#host = host;
  }

  async left(meter: Meter): Promise<number> {
    return callsLeft(await this.#spending(meter), this.#quota[meter], Date.now());
  }

  async whenLeft(meter: Meter, calls: number): Promise<number> {
    return whenLeft(await this.#spending(meter), this.#quota[meter], calls, Date.now());
  }

  /**
   * Spends quota on as many items from the front of a list as it allows, and returns those. The
   * spending is stored before any call is made, so that a crash cannot hide one.
   */
  take<Item>(meter: Meter, items: Item[], costOf: (item: Item) => number): Promise<Item[]> {
    return this.#step.prepare(async ({ db }) => {
      const spending = await this.#spending(meter, db);
      const left = callsLeft(spending, this.#quota[meter], Date.now());

      const taken: Item[] = [];
      let cost = 0;

      for (const item of items) {
        if (cost + costOf(item) > left) break;

        cost += costOf(item);
        taken.push(item);
      }

      if (cost > 0)
        await writeMeta(db, this.#nameOf(meter), JSON.stringify(spend(spending, cost, Date.now())));

      return taken;
    });
  }

  /** Rolling a run back does not give its calls back, so spending is not versioned. */
  async #spending(meter: Meter, db = this.#step.view.db): Promise<Spending> {
    return JSON.parse((await readMeta(db, this.#nameOf(meter))) ?? '[]') as Spending;
  }

  #nameOf(meter: Meter): string {
    return `lineage calls: ${this.#host} ${meter}`;
  }
}
