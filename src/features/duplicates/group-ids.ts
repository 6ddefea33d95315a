import { groupBy } from '../../model/collections.js';
import type { View } from '../../store/schema.js';
import { highestGroupId, listGroups } from './store/groups.js';

/** Keeps ids stable: a group inherits the id of the earlier group that it overlaps most. */
export class GroupIds {
  readonly #earlier: ReadonlyMap<string, number>;
  readonly #taken: Set<number>;
  #highest: number;

  constructor(earlier: ReadonlyMap<string, number>, taken: Iterable<number>, highest: number) {
    this.#earlier = earlier;
    this.#taken = new Set(taken);
    this.#highest = highest;
  }

  /** `taken` lists the earlier ids that an interrupted attempt has already assigned. */
  static async load(earlierView: View, currentView: View, taken: number[]): Promise<GroupIds> {
    const earlier = new Map<string, number>();

    for await (const groups of listGroups(earlierView)) {
      for (const { group_id, tables } of groups) {
        for (const table of tables) earlier.set(table, group_id);
      }
    }

    return new GroupIds(earlier, taken, await highestGroupId(currentView));
  }

  assign(tables: string[]): number {
    const earlierIds = tables
      .map((table) => this.#earlier.get(table))
      .filter((id) => id !== undefined);

    const [inherited] = [...groupBy(earlierIds, (id) => id)]
      .filter(([id]) => !this.#taken.has(id))
      .sort(([idA, sharedA], [idB, sharedB]) => sharedB.length - sharedA.length || idA - idB);

    if (inherited === undefined) {
      this.#highest += 1;

      return this.#highest;
    }

    this.#taken.add(inherited[0]);

    return inherited[0];
  }
}
