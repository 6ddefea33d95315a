import { chunk } from 'es-toolkit/array';
import type { Consumer } from '../../../model/consumers.js';
import type { LineageNode } from '../../../model/lineage.js';
import type { View } from '../../../store/schema.js';
import { closeUnseen, putVersions } from '../../../store/versions.js';
import { contentOf, visible } from '../../../store/visible.js';

// One hop of the walk from every table, worked out in advance and packed into a few rows. Reading
// half a million edges one by one takes twenty seconds, and reading these takes a fraction of one.

/** Nodes, consumers and users are given by their positions in the graph's lists. */
export interface PackedNode extends LineageNode {
  owner: string | null;
  /** For each edge that breaks: its target, whether that is sure, and its place in `RELATIONS`. */
  edges: number[];
  /** For each consumer that breaks: it, whether that is sure, what it writes, when, and its user. */
  consumers: number[];
  /** For each one-off copy: its target, and when it was written. */
  copies: number[];
}

export const WIDTHS = { edges: 3, consumers: 5, copies: 2 };

/** Stands for null in a list of numbers. */
export const NONE = -1;

export interface PackedGraph {
  nodes: PackedNode[];
  consumers: Consumer[];
  users: string[];
}

const NODES_PER_ROW = 5000;
const GRAPH = { table: 'impact_graph' } as const;

export async function replaceGraph(view: View, graph: PackedGraph | undefined): Promise<void> {
  for (const [index, nodes] of chunk(graph?.nodes ?? [], NODES_PER_ROW).entries()) {
    const content = { consumers: [], users: [], ...(index === 0 && graph), nodes };

    await putVersions(view, GRAPH, [{ key: String(index).padStart(6, '0'), content }]);
  }

  await closeUnseen(view, GRAPH);
}

/** Undefined if the estate is too small to need one. */
export async function readGraph(view: View): Promise<PackedGraph | undefined> {
  const rows = await visible(view, GRAPH.table).select(['key', 'body']).execute();
  const parts = rows.sort((a, b) => Number(a.key) - Number(b.key)).map(contentOf<PackedGraph>);

  return parts[0] && { ...parts[0], nodes: parts.flatMap(({ nodes }) => nodes) };
}

export async function hasGraph(view: View): Promise<boolean> {
  return (await visible(view, GRAPH.table).select('id').limit(1).execute()).length > 0;
}
