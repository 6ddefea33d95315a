// The reports from which the web app grows its lineage graph, hop by hop.
import { uniq, uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { type Feature, LINEAGE_FEATURES } from '../../model/features.js';
import { ColumnPair, EdgeKind, EdgeOrigin, LineageNode, nodeKey } from '../../model/lineage.js';
import { normaliseLocation } from '../../model/locations.js';
import { fullName } from '../../model/names.js';
import type { Paged, PageRequest } from '../../model/paging.js';
import type { Scope } from '../../model/run.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { readTables } from '../inventory/store/tables.js';
import { tableKey } from '../inventory/table-key.js';
import { explainGap, isMissed } from '../runs/run-report.js';
import {
  countEdges,
  type Direction,
  edgeKey,
  pageOfEdges,
  type StoredEdge,
} from './store/edges.js';
import { followEdges, type GraphPosition, walkLineage } from './walk.js';

const GraphNode = LineageNode.extend({
  key: z.string().describe('The same for every spelling of its name.'),
  upstream_count: z.int(),
  downstream_count: z.int(),
}).meta({ id: 'Node' });

export type GraphNode = z.infer<typeof GraphNode>;

export const GraphEdge = z
  .object({
    source: GraphNode,
    target: GraphNode,
    kind: EdgeKind,
    columns: z.array(ColumnPair),
    sql: z.string().nullable(),
    entity_types: z.array(z.string()),
    jobs: z.array(z.string()),
    origins: z.array(EdgeOrigin),
    last_seen: z.string().nullable(),
  })
  .meta({ id: 'Edge' });

export type GraphEdge = z.infer<typeof GraphEdge>;

export const NodeDetails = z.object({
  ...GraphNode.shape,
  columns: z.array(z.string()),
  gaps: z.array(z.string()).describe('Why some edges may be missing, in sentences.'),
});

export type NodeDetails = z.infer<typeof NodeDetails>;

export const Trace = z.object({
  edges: z.array(GraphEdge).describe("Each has only the mappings on the column's path."),
  is_truncated: z.boolean(),
});

export type Trace = z.infer<typeof Trace>;

export interface FoundNode {
  node: LineageNode;
  columns: string[];
}

/** The features that edges are made from. */
export const EDGE_FEATURES: Feature[] = [...LINEAGE_FEATURES, 'jobs', 'foreign_catalogs'];

const MOST_GAPS = 5;
const MOST_TRACED_EDGES = 100;

/** A node that is not a table of the map is known only from the edges that touch it. */
export async function findNode(view: View, name: string): Promise<FoundNode | undefined> {
  const key = tableKey(name);
  const table = (await readTables(view, [key])).get(key);

  if (table) {
    const columns = table.columns?.map((column) => column.name) ?? [];

    return { node: { name: fullName(table.name), kind: 'table', type: table.type }, columns };
  }

  for (const candidate of uniq([normaliseLocation(name), key])) {
    for (const end of ['source', 'target'] as const) {
      const direction = end === 'source' ? 'downstream' : 'upstream';
      const [edge] = await pageOfEdges(view, candidate, direction, { offset: 0, limit: 1 });

      if (edge) return { node: edge[end], columns: uniq(edge.columns.map((pair) => pair[end])) };
    }
  }

  return undefined;
}

export async function reportNode(
  view: View,
  { node, columns }: FoundNode,
  scopes: Scope[],
): Promise<NodeDetails> {
  const withCounts = await edgeCounter(view, [node]);

  const missed = scopes.filter((scope) => isMissed(scope) && EDGE_FEATURES.includes(scope.feature));
  const lacking = scopes
    .filter(
      ({ feature, state }) => feature === 'table_lineage' && ['absent', 'off'].includes(state),
    )
    .map(
      ({ source, state }) =>
        `Lineage is ${state === 'off' ? 'switched off for' : 'not provided by'} ${source}.`,
    );
  const gaps = [...missed.map(explainGap), ...lacking].slice(0, MOST_GAPS);

  return { ...withCounts(node), columns, gaps };
}

export async function reportEdges(
  view: View,
  { node }: FoundNode,
  direction: Direction,
  { offset, limit }: PageRequest,
): Promise<Paged<GraphEdge>> {
  const key = nodeKey(node);
  const edges = await pageOfEdges(view, key, direction, { offset, limit });
  const total = (await countEdges(view, [key], direction)).get(key) ?? 0;

  return { items: await toGraphEdges(view, edges), total, offset, limit };
}

/** Follows a column up to where it comes from and down to where it goes, nearest edges first. */
export async function reportTrace(view: View, { node }: FoundNode, column: string): Promise<Trace> {
  const start = { node: nodeKey(node), column: column.toLowerCase() };
  const sides = [await trace(view, start, 'upstream'), await trace(view, start, 'downstream')];
  const edges = new Map<string, StoredEdge>();

  // An edge can be found again, for another of its columns or on a cycle.
  for (const edge of sides.flatMap((side) => side.slice(0, MOST_TRACED_EDGES))) {
    const columns = [...(edges.get(edgeKey(edge))?.columns ?? []), ...edge.columns];

    edges.set(edgeKey(edge), { ...edge, columns: uniqBy(columns, (pair) => JSON.stringify(pair)) });
  }

  return {
    edges: await toGraphEdges(view, [...edges.values()]),
    is_truncated: sides.some((side) => side.length > MOST_TRACED_EDGES),
  };
}

async function trace(
  view: View,
  start: GraphPosition,
  direction: Direction,
): Promise<StoredEdge[]> {
  const found: StoredEdge[] = [];

  for await (const { steps } of walkLineage([start], followEdges(view, direction))) {
    for (const [edge, along] of groupBy(steps, (step) => step.edge))
      found.push({ ...edge, columns: along.flatMap(({ pair }) => pair ?? []) });

    if (found.length > MOST_TRACED_EDGES) break;
  }

  return found;
}

/** Counts the edges of many nodes at once. The result adds the counts to any one of them. */
async function edgeCounter(
  view: View,
  nodes: LineageNode[],
): Promise<(node: LineageNode) => GraphNode> {
  const keys = new Set(nodes.map(nodeKey));
  const upstream = await countEdges(view, keys, 'upstream');
  const downstream = await countEdges(view, keys, 'downstream');

  return (node) => ({
    ...node,
    key: nodeKey(node),
    upstream_count: upstream.get(nodeKey(node)) ?? 0,
    downstream_count: downstream.get(nodeKey(node)) ?? 0,
  });
}

async function toGraphEdges(view: View, edges: StoredEdge[]): Promise<GraphEdge[]> {
  const nodes = edges.flatMap(({ source, target }) => [source, target]);
  const withCounts = await edgeCounter(view, nodes);

  return edges.map((edge) => ({
    source: withCounts(edge.source),
    target: withCounts(edge.target),
    kind: edge.kind,
    columns: edge.columns,
    sql: edge.sql,
    entity_types: edge.entityTypes,
    jobs: edge.jobs ?? [],
    origins: edge.origins,
    last_seen: isoTime(edge.lastSeen),
  }));
}
