import { appendTo } from '../../../model/collections.js';
import type { Hold } from '../../../model/duplicates.js';
import { holdsOwnFiles } from '../table-facts.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { isMadeAfter } from './differences.js';
import { tagByType } from './table-types.js';

/** Finds the shallow clones that would break if a table's files were deleted. */
export class ShallowClones {
  readonly #groupOf: (table: IndexedTable) => number;
  /** By the key of the source. One whose source is unknown is listed by its columns and by its group. */
  readonly #clones = new Map<unknown, IndexedTable[]>();

  constructor(tables: IndexedTable[], groupOf: (table: IndexedTable) => number) {
    this.#groupOf = groupOf;

    for (const clone of tables.filter(({ table }) => !holdsOwnFiles(table) && !tagByType(table))) {
      const source = clone.table.history.origin?.source;

      for (const key of source ? [source] : this.#likenessOf(clone))
        appendTo(this.#clones, key, clone);
    }
  }

  holdsOn(member: IndexedTable): Hold[] {
    const { table } = member;
    const clonesAt = (keys: unknown[]): IndexedTable[] =>
      keys.flatMap((key) => this.#clones.get(key) ?? []);

    const [known] = clonesAt([table.key, ...table.aliases.map((alias) => alias.toLowerCase())]);
    const possible = holdsOwnFiles(table) ? clonesAt(this.#likenessOf(member)) : [];

    const clone = known ?? possible.find((each) => !isMadeAfter(table, each.table));
    const verb = known ? 'reads' : 'may read';

    return clone
      ? [
          {
            kind: 'shallow_clone',
            message: `The shallow clone ${clone.table.fullName} ${verb} its files.`,
          },
        ]
      : [];
  }

  #likenessOf(member: IndexedTable): unknown[] {
    return [member.columnSet, this.#groupOf(member)];
  }
}
