import { getOrCreate, interning } from '../../model/collections.js';
import type { Column } from '../../model/inventory.js';

/** Identifies a pair of name and type. Ids count from 0, so they can index flat arrays. */
export type ColumnId = number;

/**
 * Interns columns: each distinct name and type is stored once. With 3 million columns, an object
 * for each would cost more time than the scoring does.
 */
export class ColumnPool {
  readonly names: string[] = [];
  readonly types: (string | null)[] = [];
  readonly #ids = new Map<string | null, Map<string, ColumnId>>();
  readonly #internType = interning();

  idOf({ name, type }: Column): ColumnId {
    const ofType = getOrCreate(this.#ids, type, () => new Map<string, ColumnId>());
    let id = ofType.get(name);

    if (id === undefined) {
      id = this.names.length;

      this.names.push(name);
      this.types.push(this.#internType(type));
      ofType.set(name, id);
    }

    return id;
  }

  /** Call this after the last `idOf`. It frees the lookup maps, which are most of the pool's memory. */
  seal(): void {
    this.#ids.clear();
  }

  get(id: ColumnId): { name: string; type: string | null } {
    return { name: this.names[id] ?? '', type: this.types[id] ?? null };
  }
}
