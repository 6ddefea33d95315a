import { uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { collect } from '../../model/collections.js';
import { ColumnPair, EdgeKind, EdgeOrigin, LineageNode, nodeKey } from '../../model/lineage.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import { edgeKey, listEdges, type StoredEdge } from './store/edges.js';
import { followEdges, walkLineage } from './walk.js';

export const EdgeEntry = z.object({
  source: z.string(),
  target: z.string(),
  kind: EdgeKind,
  sql: z.string().nullable(),
  columns: z.array(ColumnPair),
  source_kind: LineageNode.shape.kind,
  target_kind: LineageNode.shape.kind,
  source_type: z.string().nullable(),
  target_type: z.string().nullable(),
  last_seen: z.string().nullable(),
  entity_types: z.array(z.string()),
  origins: z.array(EdgeOrigin),
  jobs: z.array(z.string()),
});

export type EdgeEntry = z.infer<typeof EdgeEntry>;

export async function* listEdgeEntries(view: View): AsyncGenerator<EdgeEntry[]> {
  for await (const page of listEdges(view)) yield page.map(toEdgeEntry);
}

/** The edges within `depth` hops upstream of a node, and within as many downstream. */
export async function reportNeighbourhood(
  view: View,
  node: string,
  depth: number,
): Promise<EdgeEntry[]> {
  const hops = [
    ...(await collect(walkLineage([{ node }], followEdges(view, 'upstream'), depth))),
    ...(await collect(walkLineage([{ node }], followEdges(view, 'downstream'), depth))),
  ];
  const edges = hops.flatMap(({ steps }) => steps.map(({ edge }) => edge));

  // An edge on a cycle is found in both directions.
  return uniqBy(edges, edgeKey)
    .sort(
      (a, b) =>
        compareText(nodeKey(a.target), nodeKey(b.target)) ||
        compareText(nodeKey(a.source), nodeKey(b.source)),
    )
    .map(toEdgeEntry);
}

function toEdgeEntry({ source, target, ...edge }: StoredEdge): EdgeEntry {
  return {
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
  };
}
