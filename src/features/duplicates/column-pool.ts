import { remembered } from '../../model/collections.js';
import type { Column } from '../../model/inventory.js';

/** A name with a type. They count from 0, so anything about one can be kept in a flat array. */
export type ColumnId = number;

/** Keeps each distinct column once. An object for each of 3 million would cost more than scoring. */
export class ColumnPool {
  readonly names: string[] = [];
  readonly types: (string | null)[] = [];
  readonly #ids = new Map<string | null, Map<string, ColumnId>>();

  idOf({ name, type }: Column): ColumnId {
    const ofType = remembered(this.#ids, type, newIds);
    let id = ofType.get(name);

    if (id === undefined) {
      id = this.names.length;

      this.names.push(name);
      this.types.push(type);
      ofType.set(name, id);
    }

    return id;
  }

  /** For when no column is left to add. The lookup is most of the pool's weight. */
  seal(): void {
    this.#ids.clear();
  }

  get(id: ColumnId): { name: string; type: string | null } {
    return { name: this.names[id] ?? '', type: this.types[id] ?? null };
  }
}

function newIds(): Map<string, ColumnId> {
  return new Map();
}
