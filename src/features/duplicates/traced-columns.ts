import { chunk } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import type { ColumnPair } from '../../model/lineage.js';

const SEPARATOR = '\0';

/** What column lineage says of one edge. */
export class TracedColumns {
  /** How many of the table's columns come along this edge. */
  readonly tracedColumns: number;
  readonly renamedColumns: number;
  /** As one text: every edge is held at once, few are looked into, and a map for each is five times the size. */
  readonly #renames: string;

  /** A column that merges several, or that is one of several made from one, was not just renamed. */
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

  /** Each column that came from a single column of another name, with that name. In lower case. */
  get renames(): ReadonlyMap<string, string> {
    const names = this.renamedColumns > 0 ? this.#renames.split(SEPARATOR) : [];

    return new Map(chunk(names, 2) as Iterable<[string, string]>);
  }
}
