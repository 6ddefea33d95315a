// Rows stay in a table long after the write that brought them has left the lineage window.

import { appendTo } from '../../model/collections.js';
import { onlyLooksAlike, type RedundantCopy } from '../../model/duplicates.js';
import { type ColumnPair, nameOfEnd, tableKeyOf } from '../../model/lineage.js';
import { isCopying } from '../../model/origins.js';
import type { ColumnFlow } from '../../model/treatments.js';
import type { View } from '../../store/schema.js';
import { listGroups } from '../duplicates/store/groups.js';
import { listRecords } from '../inventory/store/records.js';
import { readOrigins } from '../origins/store.js';
import { loadValidChecks } from '../verify/row-checks.js';

export interface PastWrite {
  /** The keys of the two tables. */
  source: string;
  target: string;
  via: 'origin' | 'copy';
  /** A copy takes every column under its own name, except for those in `flows`. */
  isCopy: boolean;
  flows: ColumnFlow[];
}

/** The origins of tables, and the copies that the clean-up plan has other evidence for. */
export class PastWrites {
  /** The keys of the plan's copies. */
  readonly copies = new Set<string>();
  readonly #view: View;
  readonly #madeFrom = new Map<string, string[]>();
  readonly #planned = new Map<string, PastWrite[]>();
  readonly #lookAlikes = new Map<string, string[]>();

  private constructor(view: View) {
    this.#view = view;
  }

  static async load(view: View): Promise<PastWrites> {
    const writes = new PastWrites(view);
    const checkOf = await loadValidChecks(view);

    for await (const { items } of listRecords(view, { kind: 'origins' })) {
      for (const { key, content } of items)
        for (const end of content.from)
          appendTo(writes.#madeFrom, tableKeyOf(end) ?? nameOfEnd(end), key);
    }

    for await (const groups of listGroups(view)) {
      for (const copy of groups.flatMap(({ copies }) => copies)) {
        const result = checkOf(copy)?.result ?? 'unknown';

        if (result === 'unknown' && onlyLooksAlike(copy)) writes.#addLookAlike(copy);
        else if (result !== 'different') writes.#addCopy(copy);
      }
    }

    return writes;
  }

  async from(sources: string[]): Promise<PastWrite[]> {
    const pairs = sources.flatMap((source) =>
      (this.#madeFrom.get(source) ?? []).map((target) => ({ source, target })),
    );
    const origins = await readOrigins(
      this.#view,
      pairs.map(({ target }) => target),
    );

    const remembered = pairs.flatMap(({ source, target }): PastWrite | [] => {
      const origin = origins.get(target);
      if (origin === undefined) return [];

      const own = (origin.flows ?? []).filter(({ table }) => table === null || table === source);
      const flows = [...origin.renames, ...own.flatMap(({ columns }) => columns)];

      return { source, target, via: 'origin', isCopy: isCopying(origin), flows };
    });

    return [...remembered, ...sources.flatMap((source) => this.#planned.get(source) ?? [])];
  }

  /** The names of the tables that look like this one, with no evidence of having its rows. */
  lookAlikesOf(key: string): string[] {
    return this.#lookAlikes.get(key) ?? [];
  }

  #addLookAlike({ table, keeper }: RedundantCopy): void {
    appendTo(this.#lookAlikes, keeper.toLowerCase(), table);
    appendTo(this.#lookAlikes, table.toLowerCase(), keeper);
  }

  #addCopy({ table, keeper, renames, evidence, copied_at }: RedundantCopy): void {
    const [ofCopy, ofKeeper] = [table.toLowerCase(), keeper.toLowerCase()];

    const add = (source: string, target: string, flows: ColumnPair[]): void =>
      appendTo(this.#planned, source, { source, target, via: 'copy', isCopy: true, flows });

    this.copies.add(ofCopy);

    // A write that was seen gives the true path, which can lead through other copies.
    if (copied_at === null || evidence.some(({ kind }) => kind === 'replaced'))
      add(ofKeeper, ofCopy, renames);
  }
}
