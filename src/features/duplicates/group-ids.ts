import { sortBy } from 'es-toolkit/array';
import { appendTo, collect, groupBy } from '../../model/collections.js';
import type { GroupSummary } from '../../model/duplicates.js';
import type { View } from '../../store/schema.js';
import { highestGroupId, listFormerGroups, listSummaries } from './store/groups.js';

type EarlierGroup = Pick<GroupSummary, 'group_id' | 'tables'>;

/** Keeps ids stable: a group inherits the id of the most alike earlier group, even one that had gone. */
export class GroupIds {
  readonly #earlierByTable = new Map<string, EarlierGroup[]>();
  readonly #taken: Set<number>;
  #highest: number;

  constructor(earlier: EarlierGroup[], taken: Iterable<number>, highest: number) {
    for (const group of earlier)
      for (const table of group.tables) appendTo(this.#earlierByTable, table, group);

    this.#taken = new Set(taken);
    this.#highest = highest;
  }

  /** `taken` lists the earlier ids that an interrupted attempt has already assigned. */
  static async load(earlierView: View, currentView: View, taken: number[]): Promise<GroupIds> {
    const earlier = [
      await collect(listSummaries(earlierView)),
      await listFormerGroups(earlierView),
    ];

    return new GroupIds(earlier.flat(2), taken, await highestGroupId(currentView));
  }

  assign(tables: string[]): number {
    const overlapping = tables.flatMap((table) => this.#earlierByTable.get(table) ?? []);

    const candidates = [...groupBy(overlapping, (group) => group)]
      .filter(([{ group_id }]) => !this.#taken.has(group_id))
      .map(([group, { length: shared }]) => ({
        id: group.group_id,
        likeness: shared / (group.tables.length + tables.length - shared),
      }));

    const [best] = sortBy(candidates, [({ likeness }) => -likeness, 'id']);
    if (best) this.#taken.add(best.id);
    else this.#highest += 1;

    return best?.id ?? this.#highest;
  }
}
