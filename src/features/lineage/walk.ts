import { uniqBy } from 'es-toolkit/array';
import { nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import { type ActiveEdge, activeEdgesAround, type Direction, linksAround } from './store/edges.js';

export const DIRECTIONS: Direction[] = ['upstream', 'downstream'];

/** For each direction, the end of an edge that a walk comes from, and the end that it goes to. */
export const ENDS_OF = {
  upstream: { near: 'target', far: 'source' },
  downstream: { near: 'source', far: 'target' },
} as const;

/** The key of a node, and the lower-case name of a column if only that column is followed. */
export interface GraphPosition {
  node: string;
  column?: string | undefined;
  /** A place is followed again if it is reached in another variant, such as with more certainty. */
  variant?: string;
}

/** Lists the steps that lead away from some positions. A step is the position that it reaches. */
export type Follow<Step, Start = GraphPosition> = (frontier: (Start | Step)[]) => Promise<Step[]>;

export interface Hop<Step> {
  depth: number;
  /** All the steps taken at this depth, even those to a position that was already visited. */
  steps: Step[];
  /** The first step to each new position. */
  arrivals: Step[];
}

export interface EdgeStep extends GraphPosition {
  edge: ActiveEdge;
}

export interface TableStep extends GraphPosition {
  from: string;
}

/** Walks breadth first. Each position is followed only once, so a cycle ends. */
export async function* walkLineage<Step extends GraphPosition, Start extends GraphPosition>(
  start: Start[],
  follow: Follow<Step, Start>,
  maxDepth = Number.POSITIVE_INFINITY,
): AsyncGenerator<Hop<Step>> {
  const idOf = ({ node, column = '', variant }: GraphPosition): string =>
    `${node}\0${column}\0${variant}`;
  const visited = new Set(start.map(idOf));
  let frontier: (Start | Step)[] = start;

  for (let depth = 1; depth <= maxDepth && frontier.length > 0; depth += 1) {
    const steps = await follow(frontier);
    const arrivals = uniqBy(steps, idOf).filter((step) => !visited.has(idOf(step)));

    for (const arrival of arrivals) visited.add(idOf(arrival));
    frontier = arrivals;

    yield { depth, steps, arrivals };
  }
}

/** Follows every edge of a node. */
export function followEdges(view: View, direction: Direction): Follow<EdgeStep> {
  return async (frontier) => {
    const edges = await activeEdgesAround(
      view,
      frontier.map(({ node }) => node),
      direction,
    );

    return edges.map((edge) => ({ node: nodeKey(edge[ENDS_OF[direction].far]), edge }));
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
