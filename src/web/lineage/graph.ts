// The graph's nodes and edges: those that the server stores, and the consumers at their ends.
import type {
  ConsumerGraph,
  GraphEdge,
  GraphNode,
  Neighbours,
  ReportedConsumer,
} from '../../server/api-types.js';
import { inWords } from '../text/format.js';

export type Direction = 'upstream' | 'downstream';

export interface ConsumerNode {
  kind: 'consumer';
  key: string;
  name: string;
  consumer: ReportedConsumer;
}

export type LineageNode = GraphNode | ConsumerNode;

export interface LineageEdge extends Omit<GraphEdge, 'source' | 'target' | 'kind'> {
  source: LineageNode;
  target: LineageNode;
  kind: GraphEdge['kind'] | 'READ' | 'FEED' | 'WRITE';
}

export interface Graph {
  nodes: LineageNode[];
  edges: LineageEdge[];
}

export const DIRECTIONS: Direction[] = ['upstream', 'downstream'];

const KIND_OF_ROLE = { read: 'READ', feed: 'FEED', write: 'WRITE' } as const;

const NO_DETAILS = {
  columns: [],
  sql: null,
  entity_types: [],
  jobs: [],
  origins: [],
  consumers: [],
  cadence: null,
};

export function consumerNode(consumer: ReportedConsumer): ConsumerNode {
  const { kind, id, workspace, name } = consumer;

  return { kind: 'consumer', key: `${kind} ${id} ${workspace ?? ''}`, name: name ?? id, consumer };
}

export function edgeId({ source, target, kind }: LineageEdge): string {
  return JSON.stringify([source.key, target.key, kind]);
}

/** A table's full name, or a consumer's kind and name. */
export function labelOf(node: LineageNode): string {
  return node.kind === 'consumer' ? `${inWords(node.consumer.kind)} ${node.name}` : node.name;
}

/** How the address names a node that was opened. A job may have the name of the table it writes. */
export function handleOf(node: LineageNode): string {
  return node.kind === 'consumer' ? node.key : node.name;
}

export function hasConsumerEnd({ source, target }: LineageEdge): boolean {
  return source.kind === 'consumer' || target.kind === 'consumer';
}

/** What a consumer reads leads into it, and what it writes leads out. */
export function edgesOfConsumer({ consumer, tables }: ConsumerGraph): LineageEdge[] {
  const own = consumerNode(consumer);

  return tables.map(({ node, role, last_seen }) => ({
    ...NO_DETAILS,
    ...(role === 'write' ? { source: own, target: node } : { source: node, target: own }),
    kind: KIND_OF_ROLE[role],
    last_seen,
  }));
}

/** Adds the server's answers to some edges, with an edge for each reader. Each edge is listed once. */
export function mergeEdges(
  focus: LineageNode,
  own: LineageEdge[],
  answers: Neighbours[],
): LineageEdge[] {
  const edges = [...own, ...answers.flatMap((answer) => answer.edges)];
  const ends = [focus, ...edges.flatMap(({ source, target }) => [source, target])];
  const nodes = new Map(ends.map((node) => [node.key, node]));

  const reads = answers
    .flatMap(({ readers }) => readers)
    .flatMap((reader): LineageEdge | [] => {
      const { table_key, last_seen, certainty } = reader;
      const source = nodes.get(table_key);

      return source
        ? {
            ...NO_DETAILS,
            source,
            target: consumerNode(reader),
            kind: 'READ',
            last_seen,
            certainty,
          }
        : [];
    });

  return [...new Map([...edges, ...reads].map((edge) => [edgeId(edge), edge])).values()];
}

/** The columns of a table that the edges of a trace pass through. */
export function tracedColumns(node: LineageNode, edges: LineageEdge[]): string[] {
  const names = edges.flatMap(({ source, target, columns }) => [
    ...(source.key === node.key ? columns.map((pair) => pair.source) : []),
    ...(target.key === node.key ? columns.map((pair) => pair.target) : []),
  ]);

  return [...new Set(names)];
}
