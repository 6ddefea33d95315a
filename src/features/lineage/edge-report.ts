import { uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { collect, groupBy } from '../../model/collections.js';
import { Certainty, type Consumer, consumerKey, isNamed, type Use } from '../../model/consumers.js';
import { isOneDay } from '../../model/day-sets.js';
import { ColumnPair, EdgeKind, EdgeOrigin, LineageNode, nodeKey } from '../../model/lineage.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import { Cadence, ReportedConsumer, toReportedConsumer } from '../consumers/consumer-report.js';
import type { FoundConsumer } from '../consumers/find-consumers.js';
import { type ConsumerNames, readConsumerNames } from '../consumers/names.js';
import { combineUses } from '../consumers/uses.js';
import {
  type ActiveEdge,
  type Direction,
  edgeKey,
  edgesMentioning,
  listEdges,
  type StoredEdge,
  withSql,
} from './store/edges.js';
import { traceColumn } from './trace.js';
import { followEdges, walkLineage } from './walk.js';

const EndKind = z.enum([...LineageNode.shape.kind.options, 'consumer']);

export const EdgeEntry = z.object({
  source: z.string(),
  target: z.string(),
  kind: z
    .enum([...EdgeKind.options, 'READ', 'WRITE'])
    .describe('The last two have a consumer at one end.'),
  sql: z.string().nullable(),
  columns: z.array(ColumnPair),
  source_kind: EndKind,
  target_kind: EndKind,
  source_type: z.string().nullable(),
  target_type: z.string().nullable(),
  last_seen: z.string().nullable(),
  entity_types: z.array(z.string()),
  origins: z.array(EdgeOrigin),
  jobs: z.array(z.string()),
  consumers: z
    .array(ReportedConsumer)
    .describe('Those that write along it, or the one at its end.'),
  cadence: Cadence.nullable(),
  certainty: Certainty.optional().describe("Set on a column's path."),
});

export type EdgeEntry = z.infer<typeof EdgeEntry>;

export interface Reach {
  directions: Direction[];
  depth?: number | undefined;
}

/** A consumer's read or write of a node. */
interface Touch {
  node: LineageNode;
  use: Use;
  certainty?: Certainty;
}

export async function* listEdgeEntries(view: View): AsyncGenerator<EdgeEntry[]> {
  for await (const page of listEdges(view)) yield toEntries(view, page);
}

/** The edges within some hops of a node. */
export async function reportNeighbourhood(
  view: View,
  node: string,
  reach: Reach,
): Promise<EdgeEntry[]> {
  const edges = await edgesFrom(view, { upstream: [node], downstream: [node] }, reach);

  return toEntries(view, await withSql(view, sorted(edges)));
}

/** The edges on a column's path, and who reads it along the way. */
export async function reportColumnPath(
  view: View,
  node: LineageNode,
  column: string,
  reach: Reach,
): Promise<EdgeEntry[]> {
  const { edges, readers } = await traceColumn(view, node, column, reach);

  return toEntries(view, await withSql(view, edges), readers);
}

/** What a consumer reads and writes, which is its first hop, and the edges within more hops of that. */
export async function reportConsumerEdges(
  view: View,
  { consumer, uses }: FoundConsumer,
  { directions, depth = 1 }: Reach,
): Promise<EdgeEntry[]> {
  const directionOf = ({ use }: Touch): Direction =>
    use.role === 'write' ? 'downstream' : 'upstream';
  const direct = uses.filter(({ use }) => use.role !== 'indirect');

  const touches = [
    ...groupBy(direct, (each) => `${directionOf(each)} ${nodeKey(each.node)}`).values(),
  ]
    .map((alike) => combineUses(alike.map(({ use, node }) => ({ ...use, node }))))
    .map(({ node, ...use }) => ({ node, use }))
    .filter((touch) => directions.includes(directionOf(touch)))
    .sort((a, b) => compareText(a.node.name, b.node.name) || compareText(a.use.role, b.use.role));

  const nodesTo = (direction: Direction): string[] =>
    touches.filter((touch) => directionOf(touch) === direction).map(({ node }) => nodeKey(node));

  const starts = { upstream: nodesTo('upstream'), downstream: nodesTo('downstream') };
  const edges = await edgesWrittenBy(view, consumer);
  const further = await edgesFrom(view, starts, { directions, depth: depth - 1 });

  return toEntries(view, await withSql(view, sorted([...edges, ...further])), touches);
}

export function consumerNodeName({ kind, id }: Pick<Use, 'kind' | 'id'>): string {
  return `${kind}:${id}`;
}

async function edgesWrittenBy(view: View, consumer: Consumer): Promise<ActiveEdge[]> {
  const isOwn = (writer: Consumer): boolean =>
    consumerKey({ ...writer, workspace: writer.workspace ?? consumer.workspace }) ===
    consumerKey(consumer);

  return (await edgesMentioning(view, consumer.id)).filter(({ writers }) => writers.some(isOwn));
}

async function edgesFrom(
  view: View,
  starts: Record<Direction, string[]>,
  { directions, depth }: Reach,
): Promise<ActiveEdge[]> {
  const edges: ActiveEdge[][] = [];

  for (const direction of directions) {
    const start = starts[direction].map((node) => ({ node }));
    const hops = await collect(walkLineage(start, followEdges(view, direction), depth));

    edges.push(hops.flatMap(({ steps }) => steps.map(({ edge }) => edge)));
  }

  return edges.flat();
}

/** An edge on a cycle is found in both directions. */
function sorted(edges: ActiveEdge[]): ActiveEdge[] {
  return uniqBy(edges, edgeKey).sort(
    (a, b) =>
      compareText(nodeKey(a.target), nodeKey(b.target)) ||
      compareText(nodeKey(a.source), nodeKey(b.source)),
  );
}

async function toEntries(
  view: View,
  edges: (StoredEdge & { certainty?: Certainty })[],
  touches: Touch[] = [],
): Promise<EdgeEntry[]> {
  const uses = [...edges.flatMap(({ writers }) => writers), ...touches.map(({ use }) => use)];
  const names = await readConsumerNames(view, uses);

  return [
    ...edges.map(({ source, target, ...edge }) => ({
      source: source.name,
      target: target.name,
      kind: edge.kind,
      sql: edge.sql,
      columns: edge.columns,
      source_kind: source.kind,
      target_kind: target.kind,
      source_type: source.type,
      target_type: target.type,
      last_seen: isoTime(edge.lastSeen),
      entity_types: edge.entityTypes,
      origins: edge.origins,
      jobs: edge.jobs ?? [],
      ...consumersOf(edge.writers, names),
      certainty: edge.certainty,
    })),
    ...touches.map((touch) => toTouchEntry(touch, names)),
  ];
}

function toTouchEntry({ node, use, certainty }: Touch, names: ConsumerNames): EdgeEntry {
  const consumer = { name: consumerNodeName(use), kind: 'consumer', type: null } as const;
  const [source, target] = use.role === 'write' ? [consumer, node] : [node, consumer];

  return {
    source: source.name,
    target: target.name,
    kind: use.role === 'write' ? 'WRITE' : 'READ',
    sql: null,
    columns: [],
    source_kind: source.kind,
    target_kind: target.kind,
    source_type: source.type,
    target_type: target.type,
    last_seen: isoTime(use.lastSeen),
    entity_types: [],
    origins: [],
    jobs: [],
    ...consumersOf([use], names),
    certainty,
  };
}

export function consumersOf(
  uses: Use[],
  names: ConsumerNames,
): Pick<EdgeEntry, 'consumers' | 'cadence'> {
  return {
    consumers: uses.filter(isNamed).map((use) => toReportedConsumer(use, names)),
    cadence: uses.length === 0 ? null : isOneDay(combineUses(uses).days) ? 'once' : 'recurring',
  };
}
