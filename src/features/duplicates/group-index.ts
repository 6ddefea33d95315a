import { getOrCreate } from '../../model/collections.js';
import {
  DESIGN_TAGS,
  type Dismissal,
  GROUP_TAGS,
  type GroupSummary,
  type GroupTag,
} from '../../model/duplicates.js';
import { keyOf, searchable, splitName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { compareText } from '../../text/phrases.js';
import { Dismissals } from './dismissals.js';
import { listSummaries } from './store/groups.js';

export const GROUP_ORDERS = ['copies', 'score', 'label'] as const;

export interface GroupFilter {
  hide: readonly GroupTag[];
  /** Matches a group if any member's full name starts with it. */
  catalog?: string;
  q?: string;
  dismissed?: boolean;
  sort?: (typeof GROUP_ORDERS)[number];
}

export interface GroupSelection {
  groups: GroupSummary[];
  tagCounts: Record<GroupTag, number>;
  dismissedCount: number;
}

interface Entry extends GroupSummary {
  /** Its label, then a line for each member, in lower case. */
  text: string;
}

const COMPARISONS: Record<(typeof GROUP_ORDERS)[number], (a: Entry, b: Entry) => number> = {
  copies: (a, b) => b.copy_count - a.copy_count || b.best_score - a.best_score,
  score: (a, b) => b.best_score - a.best_score,
  label: (a, b) => compareText(a.label, b.label),
};

/** The summaries of one run's groups, kept in memory to be filtered, counted and sorted. */
export class GroupIndex {
  readonly #byTable = new Map<string, Entry>();
  readonly #sorted = new Map<GroupFilter['sort'], Entry[]>();

  static async build(view: View): Promise<GroupIndex> {
    const index = new GroupIndex();
    const entries: Entry[] = [];

    for await (const summaries of listSummaries(view)) {
      for (const summary of summaries) {
        const entry = Object.assign(summary, {
          text: searchable([summary.label, ...summary.tables].join('\n')),
        });

        entries.push(entry);
        for (const table of entry.tables) index.#byTable.set(table.toLowerCase(), entry);
      }

      await takeTurn();
    }

    for (const order of GROUP_ORDERS) {
      index.#sorted.set(order, entries.toSorted(COMPARISONS[order]));
      await takeTurn();
    }

    return index;
  }

  groupOf(table: string): GroupSummary | undefined {
    return this.#byTable.get(table.toLowerCase());
  }

  select(
    { hide, catalog, q, dismissed, sort = 'copies' }: GroupFilter,
    dismissals: Dismissal[],
  ): GroupSelection {
    const isDismissed = this.#dismissedBy(dismissals);

    const needles = [
      ...searchable(q ?? '')
        .split(/\s+/)
        .filter(Boolean),
      ...(catalog?.trim() ? [`\n${searchable(catalog.trim())}`] : []),
    ];

    const tagCounts = Object.fromEntries(
      GROUP_TAGS.map((tag) => [tag, 0]),
    ) as GroupSelection['tagCounts'];
    const selection: GroupSelection = { groups: [], tagCounts, dismissedCount: 0 };

    for (const entry of this.#sorted.get(sort) ?? []) {
      if (!needles.every((needle) => entry.text.includes(needle))) continue;

      let isShown = true;

      for (const tag of entry.tags) {
        tagCounts[tag] += 1;
        if (hide.includes(tag)) isShown = false;
      }

      if (isDismissed.size > 0 && isDismissed.has(entry)) {
        selection.dismissedCount += 1;
        isShown &&= dismissed === true;
      }

      if (isShown) selection.groups.push(entry);
    }

    return selection;
  }

  shownByDefault(dismissals: Dismissal[]): GroupSummary[] {
    return this.select({ hide: DESIGN_TAGS }, dismissals).groups;
  }

  /** For each catalog's key, how many of its tables are in a group that is shown by default. */
  countByCatalog(dismissals: Dismissal[]): Map<string, number> {
    const keys = new Map<string, string>();
    const counts = new Map<string, number>();

    for (const { tables } of this.shownByDefault(dismissals)) {
      for (const table of tables) {
        const start = table.startsWith('`') ? table : table.slice(0, table.indexOf('.'));
        const key = getOrCreate(keys, start, () => keyOf({ catalog: splitName(start)?.[0] ?? '' }));

        counts.set(key, (counts.get(key) ?? 0) + 1);
      }
    }

    return counts;
  }

  #dismissedBy(list: Dismissal[]): Set<GroupSummary> {
    const dismissals = new Dismissals(list);
    const touched = new Set(
      list.flatMap(({ members }) => members.flatMap((name) => this.groupOf(name) ?? [])),
    );

    return new Set([...touched].filter(({ tables }) => dismissals.noteOn(tables) !== null));
  }
}
