import { nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import { type Direction, edgeKey, edgesAround, type StoredEdge } from './store/edges.js';

/** The edges within `depth` hops upstream of a node, and within as many downstream. */
export async function neighbourhood(
  view: View,
  node: string,
  depth: number,
): Promise<StoredEdge[]> {
  const edges = [
    ...(await follow(view, node, 'upstream', depth)),
    ...(await follow(view, node, 'downstream', depth)),
  ];

  // An edge on a cycle is met in both directions.
  return [...new Map(edges.map((edge) => [edgeKey(edge), edge])).values()].sort(
    (a, b) =>
      compareText(nodeKey(a.target), nodeKey(b.target)) ||
      compareText(nodeKey(a.source), nodeKey(b.source)),
  );
}

async function follow(
  view: View,
  start: string,
  direction: Direction,
  depth: number,
): Promise<StoredEdge[]> {
  const visited = new Set([start]);
  const hops: StoredEdge[][] = [];
  let frontier = [start];

  while (hops.length < depth && frontier.length > 0) {
    const edges = await edgesAround(view, frontier, direction);
    const reached = edges.map((edge) =>
      nodeKey(direction === 'upstream' ? edge.source : edge.target),
    );

    hops.push(edges);
    frontier = [...new Set(reached)].filter((key) => !visited.has(key));
    for (const key of frontier) visited.add(key);
  }

  return hops.flat();
}
