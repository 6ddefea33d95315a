import type { GraphEdge, GraphNode } from '../../server/api-types.js';

export type GraphDirection = 'upstream' | 'downstream';

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export function edgeId({ source, target, kind }: GraphEdge): string {
  return JSON.stringify([source.key, target.key, kind]);
}

/** Collapsing a table can disconnect others from the focus, so only connected tables are kept. */
export function graphAround(focus: GraphNode, found: GraphEdge[]): Graph {
  const edges = [...new Map(found.map((edge) => [edgeId(edge), edge])).values()];
  const nodes = new Map([[focus.key, focus]]);

  // A Map's iterator also visits entries that are added during the loop.
  for (const key of nodes.keys()) {
    for (const { source, target } of edges) {
      if (source.key === key && !nodes.has(target.key)) nodes.set(target.key, target);
      if (target.key === key && !nodes.has(source.key)) nodes.set(source.key, source);
    }
  }

  return { nodes: [...nodes.values()], edges: edges.filter(({ source }) => nodes.has(source.key)) };
}

export function undrawnCounts(node: GraphNode, edges: GraphEdge[]): Record<GraphDirection, number> {
  const drawnWith = (end: 'source' | 'target'): number =>
    edges.filter((edge) => edge[end].key === node.key).length;

  return {
    upstream: Math.max(0, node.upstream_count - drawnWith('target')),
    downstream: Math.max(0, node.downstream_count - drawnWith('source')),
  };
}

/** The columns of a table that the edges of a trace pass through. */
export function tracedColumns(node: GraphNode, edges: GraphEdge[]): string[] {
  const names = edges.flatMap(({ source, target, columns }) => [
    ...(source.key === node.key ? columns.map((pair) => pair.source) : []),
    ...(target.key === node.key ? columns.map((pair) => pair.target) : []),
  ]);

  return [...new Set(names)];
}
