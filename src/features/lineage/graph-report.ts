// The reports from which the web app grows its lineage graph, hop by hop.
import { z } from 'zod';
import { Certainty } from '../../model/consumers.js';
import { type Feature, LINEAGE_FEATURES } from '../../model/features.js';
import { ColumnPair, EdgeKind, EdgeOrigin, LineageNode, nodeKey } from '../../model/lineage.js';
import type { Paged, PageRequest } from '../../model/paging.js';
import type { Scope } from '../../model/run.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { ReportedConsumer, toReportedConsumer } from '../consumers/consumer-report.js';
import { readConsumerNames } from '../consumers/names.js';
import { explainGap, isMissed } from '../runs/run-report.js';
import { consumersOf, EdgeEntry } from './edge-report.js';
import type { FoundNode } from './find-node.js';
import {
  countEdges,
  type Direction,
  pageOfEdges,
  type StoredEdge,
  withSql,
} from './store/edges.js';
import { traceColumn } from './trace.js';
import { DIRECTIONS } from './walk.js';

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
    ...EdgeEntry.pick({ consumers: true, cadence: true, certainty: true }).shape,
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
  readers: z.array(
    z.object({ ...ReportedConsumer.shape, table: z.string(), certainty: Certainty }),
  ),
  is_truncated: z.boolean(),
});

export type Trace = z.infer<typeof Trace>;

/** The features that edges are made from. */
export const EDGE_FEATURES: Feature[] = [...LINEAGE_FEATURES, 'jobs', 'foreign_catalogs'];

const MOST_GAPS = 5;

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
  const { edges, readers } = await traceColumn(view, node, column, { directions: DIRECTIONS });
  const names = await readConsumerNames(
    view,
    readers.map(({ use }) => use),
  );

  return {
    edges: await toGraphEdges(view, await withSql(view, edges)),
    readers: readers.map(({ node, use, certainty }) => ({
      ...toReportedConsumer(use, names),
      table: node.name,
      certainty,
    })),
    is_truncated: false,
  };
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

async function toGraphEdges(
  view: View,
  edges: (StoredEdge & { certainty?: Certainty })[],
): Promise<GraphEdge[]> {
  const names = await readConsumerNames(
    view,
    edges.flatMap(({ writers }) => writers),
  );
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
    ...consumersOf(edge.writers, names),
    certainty: edge.certainty,
  }));
}
