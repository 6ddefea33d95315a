import { chunk } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import type { ColumnPair } from '../../model/lineage.js';

const SEPARATOR = '\0';

/** A compact summary of the column lineage on one edge. */
export class TracedColumns {
  /** How many of the target table's columns are fed by this edge. */
  readonly tracedColumns: number;
  readonly renamedColumns: number;
  /**
   * Packed in one string, because all edges are in memory at once, few are ever inspected, and a
   * map would be five times the size.
   */
  readonly #renames: string;

  /** Only a one-to-one mapping counts as a rename. */
  constructor(mappings: ColumnPair[]) {
    const pairs = mappings.map(
      ({ source, target }) => [target.toLowerCase(), source.toLowerCase()] as const,
    );
    const byTarget = groupBy(pairs, ([target]) => target);
    const bySource = groupBy(pairs, ([, source]) => source);

    const renames = pairs.filter(
      ([target, source]) =>
        target !== source &&
        byTarget.get(target)?.length === 1 &&
        bySource.get(source)?.length === 1,
    );

    this.tracedColumns = byTarget.size;
    this.renamedColumns = renames.length;
    this.#renames = renames.flat().join(SEPARATOR);
  }

  /** Maps each renamed column to its name in the source table, both in lower case. */
  get renames(): ReadonlyMap<string, string> {
    const names = this.renamedColumns > 0 ? this.#renames.split(SEPARATOR) : [];

    return new Map(chunk(names, 2) as Iterable<[string, string]>);
  }
}
