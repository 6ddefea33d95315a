import { remembered } from '../../model/collections.js';
import { type ColumnPair, nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { type Direction, edgeKey, edgesAround, type StoredEdge } from './store/edges.js';

const MOST_EDGES = 100;

/** Follows a column up to where it comes from and down to where it goes, nearest edges first. */
export async function traceColumn(
  view: View,
  node: string,
  column: string,
): Promise<{ edges: StoredEdge[]; isTruncated: boolean }> {
  const ways = [
    await follow(view, node, column, 'upstream'),
    await follow(view, node, column, 'downstream'),
  ];
  const edges = new Map<string, StoredEdge>();

  // An edge can be met again: for another of its columns, or on a cycle.
  for (const edge of ways.flatMap((way) => way.slice(0, MOST_EDGES))) {
    const columns = [...(edges.get(edgeKey(edge))?.columns ?? []), ...edge.columns];

    edges.set(edgeKey(edge), {
      ...edge,
      columns: [...new Map(columns.map((pair) => [JSON.stringify(pair), pair])).values()],
    });
  }

  return { edges: [...edges.values()], isTruncated: ways.some((way) => way.length > MOST_EDGES) };
}

async function follow(
  view: View,
  node: string,
  column: string,
  direction: Direction,
): Promise<StoredEdge[]> {
  const [near, far]: [keyof ColumnPair, keyof ColumnPair] =
    direction === 'upstream' ? ['target', 'source'] : ['source', 'target'];

  const visited = new Map([[node, new Set([column.toLowerCase()])]]);
  const found: StoredEdge[] = [];

  for (let frontier = structuredClone(visited); frontier.size > 0 && found.length <= MOST_EDGES; ) {
    const next = new Map<string, Set<string>>();

    for (const edge of await edgesAround(view, frontier.keys(), direction)) {
      const columns = edge.columns.filter((pair) =>
        frontier.get(nodeKey(edge[near]))?.has(pair[near].toLowerCase()),
      );
      if (columns.length > 0) found.push({ ...edge, columns });

      for (const name of columns.map((pair) => pair[far].toLowerCase())) {
        const seen = remembered(visited, nodeKey(edge[far]), () => new Set<string>());

        if (!seen.has(name))
          remembered(next, nodeKey(edge[far]), () => new Set<string>()).add(name);
        seen.add(name);
      }
    }

    frontier = next;
  }

  return found;
}
