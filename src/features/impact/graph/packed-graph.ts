import type { Consumer } from '../../../model/consumers.js';
import type { LineageNode } from '../../../model/lineage.js';
import { DAY_MS } from '../../../model/time.js';

// One hop of the walk from every table, worked out in advance. Reading half a million edges one by
// one takes twenty seconds, and loading these arrays takes a tenth of one.

/** Rows of integers, with an array for each column. Node `n` has those from `starts[n]` to `starts[n + 1]`. */
export type Rows<Column extends string> = Record<Column | 'starts', Int32Array>;

export type NodeTraits = Pick<LineageNode, 'kind' | 'type'> & { owner: string | null };

/** Nodes, traits, consumers and users are given by their positions in the lists. */
export interface PackedGraph {
  lists: { names: string[]; traits: NodeTraits[]; consumers: Consumer[]; users: string[] };
  nodes: Rows<'traits'>;
  edges: Rows<'target' | 'isSure' | 'relation'>;
  uses: Rows<'consumer' | 'isSure' | 'target' | 'user' | 'day' | 'time'>;
  copies: Rows<'target' | 'day' | 'time'>;
}

/** Stands for null. */
export const NONE = -1;

/** A time does not fit in 32 bits, but its day and its time of day do. */
export function splitTime(time: number | null): { day: number; time: number } {
  return time === null
    ? { day: NONE, time: 0 }
    : { day: Math.floor(time / DAY_MS), time: time % DAY_MS };
}

export function timeAt({ day, time }: Rows<'day' | 'time'>, row: number): number | null {
  return day[row] === NONE ? null : cell(day, row) * DAY_MS + cell(time, row);
}

export function cell(column: Int32Array, row: number): number {
  return column[row] ?? NONE;
}

/** Gathers rows in any order of their nodes. */
export class RowsBuilder<Column extends string> {
  readonly #columns: Column[];
  readonly #nodes: number[] = [];
  readonly #cells: number[] = [];

  constructor(...columns: Column[]) {
    this.#columns = columns;
  }

  add(node: number, row: Record<Column, number>): void {
    this.#nodes.push(node);
    for (const column of this.#columns) this.#cells.push(row[column]);
  }

  pack(nodeCount: number): Rows<Column> {
    const nodes = Int32Array.from(this.#nodes);
    const order = nodes
      .map((_, row) => row)
      .sort((a, b) => cell(nodes, a) - cell(nodes, b) || a - b);
    const starts = new Int32Array(nodeCount + 1);

    for (const node of nodes) starts[node + 1] = cell(starts, node + 1) + 1;
    for (let node = 1; node <= nodeCount; node += 1)
      starts[node] = cell(starts, node) + cell(starts, node - 1);

    const columns = this.#columns.map((column, index) => [
      column,
      order.map((row) => this.#cells[row * this.#columns.length + index] ?? NONE),
    ]);

    return { starts, ...Object.fromEntries(columns) };
  }
}
