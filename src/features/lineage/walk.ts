import { uniqBy } from 'es-toolkit/array';
import { groupBy } from '../../model/collections.js';
import { type ColumnPair, nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import { type Direction, edgesAround, linksAround, type StoredEdge } from './store/edges.js';

/** The key of a node, and the lower-case name of a column if only that column is followed. */
export interface GraphPosition {
  node: string;
  column?: string;
}

/** Lists the steps that lead away from some positions. A step is the position that it reaches. */
export type Follow<Step extends GraphPosition> = (frontier: GraphPosition[]) => Promise<Step[]>;

export interface Hop<Step> {
  depth: number;
  /** All the steps taken at this depth, even those to a position that was already visited. */
  steps: Step[];
  /** The first step to each new position. */
  arrivals: Step[];
}

export interface EdgeStep extends GraphPosition {
  edge: StoredEdge;
  /** The column mapping that was followed, if the step began at a column. */
  pair?: ColumnPair;
}

export interface TableStep extends GraphPosition {
  from: string;
}

/** Walks breadth first. Each position is followed only once, so a cycle ends. */
export async function* walkLineage<Step extends GraphPosition>(
  start: GraphPosition[],
  follow: Follow<Step>,
  maxDepth = Number.POSITIVE_INFINITY,
): AsyncGenerator<Hop<Step>> {
  const idOf = ({ node, column }: GraphPosition): string => JSON.stringify([node, column]);
  const visited = new Set(start.map(idOf));

  for (let depth = 1, frontier = start; depth <= maxDepth && frontier.length > 0; depth += 1) {
    const steps = await follow(frontier);
    const arrivals = uniqBy(steps, idOf).filter((step) => !visited.has(idOf(step)));

    for (const arrival of arrivals) visited.add(idOf(arrival));
    frontier = arrivals;

    yield { depth, steps, arrivals };
  }
}

/** Follows every edge of a node, and every mapping of a column. */
export function followEdges(view: View, direction: Direction): Follow<EdgeStep> {
  const [near, far]: [keyof ColumnPair, keyof ColumnPair] =
    direction === 'upstream' ? ['target', 'source'] : ['source', 'target'];

  return async (frontier) => {
    const byNode = groupBy(frontier, ({ node }) => node);

    return (await edgesAround(view, byNode.keys(), direction)).flatMap((edge): EdgeStep[] => {
      const columns = new Set(byNode.get(nodeKey(edge[near]))?.map(({ column }) => column));
      const node = nodeKey(edge[far]);

      const byColumn = edge.columns
        .filter((pair) => columns.has(pair[near].toLowerCase()))
        .map((pair) => ({ node, column: pair[far].toLowerCase(), edge, pair }));

      return columns.has(undefined) ? [{ node, edge }, ...byColumn] : byColumn;
    });
  };
}

/** Follows only the edges that move data between tables. It is faster, since it reads just keys. */
export function followTables(view: View, direction: Direction): Follow<TableStep> {
  return async (frontier) => {
    const keys = frontier.map(({ node }) => node);

    return (await linksAround(view, keys, direction))
      .sort((a, b) => compareText(a.from + a.to, b.from + b.to))
      .map(({ from, to }) =>
        direction === 'upstream' ? { node: from, from: to } : { node: to, from },
      );
  };
}
