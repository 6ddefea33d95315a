// The reports from which the web app grows its lineage graph, hop by hop.
import { z } from 'zod';
import type { Certainty } from '../../model/consumers.js';
import { type Feature, LINEAGE_FEATURES } from '../../model/features.js';
import { ColumnPair, EdgeKind, EdgeOrigin, nodeKey } from '../../model/lineage.js';
import type { Paged, PageRequest } from '../../model/paging.js';
import type { Scope } from '../../model/run.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import { readConsumerNames } from '../consumers/names.js';
import { hasTablePage } from '../inventory/table-page-report.js';
import { explainGap, isMissed } from '../runs/run-report.js';
import { consumersOf, EdgeEntry } from './edge-report.js';
import type { FoundNode } from './find-node.js';
import { describeNodes, GraphNode } from './graph-nodes.js';
import { GraphReader, reportReaders, toGraphReaders } from './graph-readers.js';
import {
  countEdges,
  type Direction,
  edgesAround,
  pageOfEdges,
  type StoredEdge,
  withSql,
} from './store/edges.js';
import { traceColumn } from './trace.js';
import { DIRECTIONS, ENDS_OF } from './walk.js';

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
  has_page: z.boolean().describe('Whether `/table` knows it.'),
  gaps: z.array(z.string()).describe('Why some edges may be missing, in sentences.'),
});

export type NodeDetails = z.infer<typeof NodeDetails>;

export const Neighbours = z.object({ edges: z.array(GraphEdge), readers: z.array(GraphReader) });

export type Neighbours = z.infer<typeof Neighbours>;

export const Trace = z.object({
  edges: z
    .array(GraphEdge)
    .describe("Each has only the mappings on the column's path. A sure one with none is a filter."),
  readers: z.array(GraphReader),
  is_truncated: z.boolean().describe('It was stopped by `enough_edges`, and may go further.'),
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
  const describe = await describeNodes(view, [node]);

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

  return { ...describe(node), columns, has_page: await hasTablePage(view, node), gaps };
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

/** Every edge on one side of a node. Its readers count as downstream. */
export async function reportNeighbours(
  view: View,
  { node }: FoundNode,
  direction: Direction,
): Promise<Neighbours> {
  const { far } = ENDS_OF[direction];
  const edges = await toGraphEdges(view, await edgesAround(view, [nodeKey(node)], direction));

  return {
    edges: edges.sort((a, b) => compareText(a[far].key, b[far].key)),
    readers: direction === 'downstream' ? await reportReaders(view, node) : [],
  };
}

/** Follows a column up to where it comes from and down to where it goes, nearest edges first. */
export async function reportTrace(
  view: View,
  { node }: FoundNode,
  column: string,
  enoughEdges?: number,
): Promise<Trace> {
  const { edges, readers, isTruncated } = await traceColumn(view, node, column, {
    directions: DIRECTIONS,
    enoughEdges,
  });

  return {
    edges: await toGraphEdges(view, await withSql(view, edges)),
    readers: await toGraphReaders(view, readers),
    is_truncated: isTruncated,
  };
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
  const describe = await describeNodes(view, nodes);

  return edges.map((edge) => ({
    source: describe(edge.source),
    target: describe(edge.target),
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
